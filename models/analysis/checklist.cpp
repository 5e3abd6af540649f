#include "models/analysis/checklist.h"

#include "models/admission/advice.h"
#include "models/admission/amounts.h"
#include "models/admission/wording.h"
#include "models/failures/failurewording.h"
#include "models/support/format.h"

namespace batchscope {
namespace {

using Standing = StageCheck::Standing;

/// A note for the causes whose ReasonCode is Other, since that label explains nothing.
QString noteOnOther(Cause cause)
{
    switch (cause) {
    case Cause::Refused:
        return tr("Refused by its scheduler");
    case Cause::NotAdmitted:
        return tr("Not admitted yet");
    case Cause::Nominated:
        return tr("Preempting other pods");
    case Cause::NotTried:
        return tr("No word from its scheduler");
    case Cause::NoPodsYet:
        return tr("No pods yet");
    case Cause::NodeLost:
        return tr("Node not ready");
    case Cause::NodeGone:
        return tr("No such node");
    case Cause::StartFailed:
        return tr("Pod cannot start");
    default:
        return tr("Not placed by its scheduler");
    }
}

QString noteOn(const Reason &reason)
{
    if (reason.resource && reason.asked && reason.available) {
        const bool isLasting =
            reason.code() == ReasonCode::ExceedsQuota || reason.cause == Cause::PodTooLarge;
        return (isLasting ? tr("%1 requested, %2 at most") : tr("%1 requested, %2 available"))
            .arg(describeAmount(*reason.resource, *reason.asked),
                 formatAmount(*reason.resource, *reason.available));
    }
    if ((reason.cause == Cause::GangDoesNotFit || reason.cause == Cause::GangTooLarge) && reason.count)
        return tr("%1 pods requested, room for %2").arg(formatCount(reason.pods), formatCount(reason.count));
    if (reason.cause == Cause::GangLacksPods)
        return tr("%1 needed, %2 made").arg(countOf(reason.pods, "pod", "pods"), formatCount(reason.count));
    return reason.code() == ReasonCode::Other ? noteOnOther(reason.cause) : labelOf(reason.code());
}

Standing standingBefore(Stage stage, const JobRow &job)
{
    const bool isQueued =
        !job.waiting->queue.scheduler.name.isEmpty() && job.waiting->queue.scheduler.hasQueues;
    // A pod group comes to its queue only once all of its pods exist.
    if (stage > Stage::Configuration && job.managed == false &&
        job.waiting->queue.scheduler.gate == Gate::Job && isQueued)
        return Standing::NotReached;
    if (stage < Stage::AdmissionCheck && job.waiting->mayBeQueued)
        return Standing::Unknown;
    // A job whose queue cannot be read may well have one.
    const bool isUnqueued = !isQueued && job.managed == false;
    if ((stage == Stage::Quota && isUnqueued) || (stage == Stage::AdmissionCheck && job.managed == false))
        return Standing::NotNeeded;
    return Standing::Passed;
}

} // namespace

QString labelOf(Standing standing)
{
    constexpr std::array labels{QT_TR_NOOP("Passed"),      QT_TR_NOOP("Not needed"),
                                QT_TR_NOOP("Waits here"),  QT_TR_NOOP("Will wait here"),
                                QT_TR_NOOP("Not reached"), QT_TR_NOOP("Not known")};
    return tr(labels.at(size_t(standing)));
}

std::vector<StageCheck> checklistOf(const JobRow &job)
{
    if (!job.waiting)
        return {};
    const Waiting &waiting = *job.waiting;
    std::vector<StageCheck> checks;
    for (const Stage stage : allStages) {
        const Standing standing = stage < waiting.stage    ? standingBefore(stage, job)
                                  : stage == waiting.stage ? Standing::Blocked
                                                           : Standing::NotReached;
        checks.push_back({stage, standing});
    }
    for (const Reason &reason : waiting.reasons)
        checks.at(size_t(waiting.stage)).notes.append(noteOn(reason));
    for (const Reason &reason : waiting.later) {
        StageCheck &check = checks.at(size_t(stageOf(reason.cause)));
        check.notes.append(noteOn(reason));
        if (reason.cause != Cause::NodeMayBeComing)
            check.standing = Standing::WillBlock;
    }
    if (waiting.prospect && waiting.prospect->outlook == NodeProspect::Outlook::NotComing)
        checks.at(size_t(std::max(waiting.stage, Stage::AdmissionCheck))).notes.append(tr("No node coming"));
    for (StageCheck &check : checks)
        check.notes.removeDuplicates();
    return checks;
}

QString describeStanding(const JobRow &job)
{
    if (job.waiting)
        return describe(*job.waiting);
    if (job.state == JobState::Unknown && !job.managed && !job.isDeleted)
        return tr("Whether a queue holds it is unknown, because the objects that queue jobs cannot be read.");
    if (job.state != JobState::Suspended || job.managed != false)
        return {};
    const QString &queue = job.record->queueLabel;
    return queue.isEmpty() ? tr("It is suspended, and no queue holds it.")
                           : tr("It names the queue %1, but it has no Workload. If this lasts, read its "
                                "events and Kueue's log.")
                                 .arg(plainLine(queue));
}

QStringList nextStepsFor(const JobRow &job)
{
    QStringList steps;
    if (job.failure && (job.state == JobState::Failed || job.state == JobState::Restarting))
        steps.append(plainLine(adviceFor(*job.failure)));
    // A pod with a nominated node needs only for the preempted pods to go.
    const Reason *first = job.waiting ? &job.waiting->reasons.front() : nullptr;
    // The diagnosis of a crash says more than the wait for its next start.
    if (first && (first->cause != Cause::CrashLoop || steps.isEmpty()) &&
        (first->cause != Cause::NoRoom || !job.waiting->has(Cause::Nominated)))
        steps.append(plainLine(adviceFor(*first, *job.waiting)));
    for (const Finding &finding : job.findings) {
        if (finding.kind == FindingKind::CrashLoop && job.failure)
            continue;
        // For a finding that is caused by the wait, give only the next step. Its message would repeat the
        // job's own.
        const bool isOfWait = job.waiting && finding.kind != FindingKind::IdleGpus &&
                              finding.kind != FindingKind::BypassesQueue;
        const QString opening = job.waiting ? tr("This is not why it waits: ") : QString();
        steps.append(
            plainLine(isOfWait ? finding.nextStep : opening + finding.message + u' ' + finding.nextStep));
    }
    steps.removeAll(QString());
    steps.removeDuplicates();
    return steps;
}

} // namespace batchscope
