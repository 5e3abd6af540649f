// How a Decoder reads jobs.

#include "models/cluster/decoders.h"
#include "models/cluster/jobrules.h"
#include "models/cluster/jobsizing.h"

namespace batchscope {
namespace {

std::optional<Timestamp> stateSinceOf(const JsonValue &object, const JobRecord &job, const StateRule *rule)
{
    if (job.ownState == JobState::Suspended)
        return trueSince(object, "Suspended");
    if (!isFinished(job.ownState) && job.ownState != JobState::Restarting)
        return std::nullopt;
    const std::optional<Timestamp> finished =
        isFinished(job.ownState) ? job.framework->finished.first(object).time() : std::nullopt;
    return finished || !rule || rule->condition.empty() ? finished : trueSince(object, rule->condition);
}

JobVerdict verdictOf(const JsonValue &object, const JobRecord &job, const StateRule *rule,
                     const LogPatterns &patterns)
{
    const Framework &framework = *job.framework;
    const JsonValue condition =
        rule && !rule->condition.empty() ? trueCondition(object, rule->condition) : JsonValue();
    const JsonValue reason = condition.exists() ? condition["reason"] : framework.failureReason.first(object);
    const JsonValue message =
        condition.exists() ? condition["message"] : framework.failureMessage.first(object);
    const std::optional<Timestamp> targeted = trueSince(object, "FailureTarget");
    // Kubeflow's operators have one reason for every failure, and name a deadline only in the message.
    return {plainLine(reason.string(), 100),
            reason.text() == "DeadlineExceeded" ||
                message.text().ends_with("active longer than specified deadline"),
            targeted ? targeted : job.stateSince, QuotedOutput::of(message.text(), patterns)};
}

QString runtimeOf(const JsonValue &object, const Framework &framework)
{
    for (const JsonValue &member : framework.runtimeMap.first(object).members()) {
        if (framework.runtimeKeys.contains(fromUtf8(member.key())))
            return fromUtf8(member.key());
    }
    return framework.runtime.first(object).string();
}

} // namespace

JobRecord Decoder::job(const JsonValue &object, const Framework &framework)
{
    JobRecord job;
    const JsonValue checked = identify(object, job);
    const JsonValue metadata = checked["metadata"];
    job.framework = &framework;
    job.owner = ownerOf(metadata);
    job.labels = describingLabels(object["metadata"]);
    job.submitter = submitterIn(object["metadata"]);
    for (const MarkReader *reader : m_markReaders)
        reader->readMarks(checked, job);
    job.queueLabel = shared(job.queueLabel);
    job.ownQueue = job.hasGangQueueLabel ? shared(job.ownQueue) : shared(framework.queue.first(checked));
    job.podLabelValue =
        framework.podLabelValue.isEmpty() ? job.name : framework.podLabelValue.first(checked).string();

    // Collect the two kinds of problem separately, so that a bad template leaves the state known, and a bad
    // status leaves the size known.
    QString stateProblem;
    QString sizeProblem;
    const StateRule *rule = ruleFor(object.reportingTo(&stateProblem), framework);
    const JobState state = rule ? rule->state : framework.stateWithoutRule;
    const JsonValue sized = object.reportingTo(&sizeProblem);
    JobSize size = JobSize::of(demandOf(sized, framework, m_catalogue, sizeProblem));
    if (framework.sizing == Sizing::TrainJob)
        job.runtimeUse = std::make_shared<const RuntimeUse>(RuntimeUse::read(sized));
    job.ownState = stateProblem.isEmpty() ? state : JobState::Unknown;
    if (sizeProblem.isEmpty())
        job.size = shared(std::move(size), isFinished(job.ownState));
    job.runtime = runtimeOf(checked, framework);
    if (job.problem.isEmpty())
        job.problem = stateProblem.isEmpty() ? sizeProblem : stateProblem;
    job.started = believableStart(framework.started.first(checked).time(), job.created);
    job.stateSince = stateSinceOf(checked, job, rule);
    job.timeLimit = timeLimitIn(framework.timeLimit.first(object));
    if (job.ownState == JobState::Failed)
        job.verdict = std::make_shared<const JobVerdict>(verdictOf(object, job, rule, m_logPatterns));
    job.restarts = restartsOf(checked, framework, job.ownState);
    job.mayRestart = hasRetryLeft(checked, framework, job.restarts);
    return job;
}

} // namespace batchscope
