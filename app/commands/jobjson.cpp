#include "app/commands/jobjson.h"

#include "app/commands/jsonvalues.h"
#include "models/admission/wording.h"
#include "models/analysis/checklist.h"
#include "models/analysis/usewording.h"
#include "models/cluster/requests.h"
#include "models/failures/failurewording.h"
#include "models/simulation/forecastwording.h"

#include <QJsonArray>

#include <cmath>
#include <ranges>

namespace batchscope {
namespace {

QJsonObject amountsAsJson(const ResourceList &amounts)
{
    QJsonObject object;
    for (const auto &[resource, amount] : amounts) {
        if (amount != Quantity())
            object.insert(resource.text(), orNull(inBaseUnit(resource.text(), amount)));
    }
    return object;
}

QJsonArray reasonsAsJson(const std::vector<Reason> &reasons)
{
    QJsonArray array;
    for (const Reason &reason : reasons) {
        const QString resource = reason.resource ? reason.resource->text() : QString();
        array.append(QJsonObject{{u"asked"_s, orNull(inBaseUnit(resource, reason.asked))},
                                 {u"available"_s, orNull(inBaseUnit(resource, reason.available))},
                                 {u"code"_s, keyOf(reason.code())},
                                 {u"resource"_s, orNull(resource)}});
    }
    return array;
}

QJsonObject prospectAsJson(const NodeProspect &prospect)
{
    using Outlook = NodeProspect::Outlook;
    return {{u"message"_s, describe(prospect)},
            {u"nodeComing"_s, prospect.outlook == Outlook::Unknown
                                  ? QJsonValue()
                                  : QJsonValue(prospect.outlook == Outlook::Coming)},
            {u"since"_s, orNull(prospect.since)}};
}

QJsonObject forecastAsJson(const Forecast &forecast)
{
    QJsonArray after;
    for (const Forecast::Predecessor &one : forecast.after)
        after.append(one.name);
    return {{u"after"_s, after},
            {u"basis"_s, describeBasis(forecast)},
            {u"earliest"_s, orNull(forecast.earliest)},
            {u"latest"_s, orNull(forecast.latest)},
            {u"likely"_s, orNull(forecast.likely)},
            {u"madeAt"_s, toRfc3339(forecast.madeAt)}};
}

QJsonArray remediesAsJson(const std::vector<Remedy> &remedies)
{
    QJsonArray array;
    for (const Remedy &remedy : remedies)
        array.append(QJsonObject{{u"kind"_s, keyOf(remedy.kind)},
                                 {u"message"_s, remedy.description},
                                 {u"whatif"_s, QJsonArray::fromStringList(asArguments(remedy.changes))}});
    return array;
}

QJsonObject failureAsJson(const Failure &failure)
{
    return {{u"at"_s, orNull(failure.at)},
            {u"blame"_s, keyOf(failure.blame)},
            {u"cause"_s, keyOf(failure.cause)},
            {u"container"_s, orNull(failure.container)},
            {u"exitCode"_s, orNull(failure.exitCode)},
            {u"message"_s, describe(failure)},
            {u"nextStep"_s, adviceFor(failure)},
            {u"node"_s, orNull(failure.node)},
            {u"otherPods"_s, failure.otherPods},
            {u"pod"_s, orNull(failure.pod)},
            {u"preemptedBy"_s, orNull(failure.preemptor)}};
}

QJsonValue failureAsJson(const FailureLog &log)
{
    if (!log.failure)
        return {};
    QJsonObject failure = failureAsJson(*log.failure);
    failure.insert(u"logLine", orNull(log.failure->logLine));
    failure.insert(u"logTail", log.tail ? QJsonValue(*log.tail) : QJsonValue());
    failure.insert(u"logProblem", log.tail ? QJsonValue() : QJsonValue(log.tail.error().message));
    return failure;
}

QJsonValue useAsJson(const JobUse *use, JobState state, std::optional<Timestamp> ended)
{
    if (!use)
        return {};
    QJsonObject object{{u"since"_s, toRfc3339(use->life.from)},
                       {u"until"_s, toRfc3339(use->life.to)},
                       {u"stepSeconds"_s, toSeconds(use->step)},
                       {u"gpu"_s, QJsonValue()},
                       {u"cpu"_s, QJsonValue()},
                       {u"memory"_s, QJsonValue()},
                       {u"laggingGpu"_s, QJsonValue()},
                       {u"advice"_s, QJsonArray::fromStringList(adviceOnRequests(*use, state, ended))}};
    for (const UseLine &line : linesOf(*use)) {
        QJsonArray means;
        for (const float mean : line.use->means | std::views::take(use->slotsInUse()))
            means.append(std::isnan(mean) ? QJsonValue() : QJsonValue(mean));
        object.insert(
            line.key,
            QJsonObject{{u"requested"_s, line.use->requested},
                        {u"mean"_s, orNull(line.use->mean())},
                        {u"means"_s, means},
                        {u"highestPercent"_s,
                         line.use->requested > 0 ? QJsonValue(100 * line.use->highestShare) : QJsonValue()}});
    }
    if (const std::optional<LaggingGpu> &lag = use->longestLag)
        object.insert(u"laggingGpu", QJsonObject{{u"node"_s, lag->node},
                                                 {u"device"_s, lag->device},
                                                 {u"message"_s, describeLag(*use, state)}});
    return object;
}

QJsonArray timelineAsJson(const JobDetail &detail)
{
    QJsonArray timeline;
    for (const JobDetail::Moment &moment : detail.timeline)
        timeline.append(
            QJsonObject{{u"at"_s, orNull(moment.at)},
                        {u"event"_s, moment.title},
                        {u"until"_s, orNull(moment.until)},
                        {u"reason"_s, moment.reason ? QJsonValue(keyOf(*moment.reason)) : QJsonValue()},
                        {u"detail"_s, orNull(moment.detail)}});
    return timeline;
}

QJsonValue podSetsAsJson(const Demand &demand)
{
    QJsonArray array;
    for (const PodSet &set : demand) {
        const bool isComplete = !set.requests.lists(ResourceName::anyGpu());
        array.append(QJsonObject{{u"name"_s, orNull(set.name)},
                                 {u"count"_s, set.count},
                                 {u"requests"_s, isComplete ? amountsAsJson(set.requests) : QJsonValue()}});
    }
    return demand.empty() ? QJsonValue() : array;
}

} // namespace

QJsonObject waitingAsJson(const Waiting &waiting)
{
    return {{u"autoscaler"_s, waiting.prospect ? prospectAsJson(*waiting.prospect) : QJsonValue()},
            {u"forecast"_s, waiting.forecast ? forecastAsJson(*waiting.forecast) : QJsonValue()},
            {u"laterReasons"_s, reasonsAsJson(waiting.later)},
            {u"message"_s, describe(waiting)},
            {u"position"_s, orNull(waiting.position)},
            {u"reasons"_s, reasonsAsJson(waiting.reasons)},
            {u"since"_s, orNull(waiting.since)},
            {u"stage"_s, keyOf(waiting.stage)},
            {u"unread"_s, QJsonArray::fromStringList(waiting.unread)}};
}

QJsonObject jobAsJson(const JobRow &job)
{
    return {{u"createdAt"_s, orNull(job.record->created)},
            {u"failure"_s, job.failure ? failureAsJson(*job.failure) : QJsonValue()},
            {u"gpuShare"_s, cardsAsJson(job.cardsHeld)},
            {u"gpus"_s, orNull(job.gpusAsked)},
            {u"name"_s, job.record->name},
            {u"namespace"_s, job.record->namespaceName},
            {u"owner"_s, orNull(job.owner)},
            {u"problem"_s, orNull(job.problem())},
            {u"queue"_s, orNull(job.queue)},
            {u"requests"_s, job.requests ? amountsAsJson(*job.requests) : QJsonValue()},
            {u"resource"_s, job.record->framework->resourceName},
            {u"state"_s, keyOf(job.state)},
            {u"team"_s, orNull(job.team)},
            {u"waiting"_s, job.waiting ? waitingAsJson(*job.waiting) : QJsonValue()}};
}

QJsonObject jobAsJson(const JobRow &job, const JobDetail &detail, const FailureLog &log)
{
    QJsonArray pods;
    for (const auto &pod : detail.pods) {
        pods.append(QJsonObject{{u"name"_s, pod->name},
                                {u"node"_s, orNull(pod->node)},
                                {u"status"_s, statusOf(*pod)},
                                {u"startedAt"_s, orNull(pod->started)}});
    }
    QJsonArray obstacles;
    for (const Obstacle &one : detail.obstacles)
        obstacles.append(
            QJsonObject{{u"kind"_s, keyOf(one.kind)}, {u"name"_s, one.name}, {u"role"_s, one.role}});

    QJsonObject entry = jobAsJson(job);
    entry.insert(u"podSets", podSetsAsJson(detail.demand));
    entry.insert(u"pods", detail.knowsPods ? pods : QJsonValue());
    entry.insert(u"timeline", timelineAsJson(detail));
    entry.insert(u"failure", failureAsJson(log));
    entry.insert(u"use", useAsJson(detail.use.get(), job.state, job.record->stateSince));
    entry.insert(u"nodeWarning", orNull(detail.nodeWarning));
    entry.insert(u"fromHistory", false);
    entry.insert(u"inItsWay", obstacles);
    entry.insert(u"remedies", remediesAsJson(detail.remedies));
    entry.insert(u"nextSteps", QJsonArray::fromStringList(nextStepsFor(job)));
    return entry;
}

QJsonObject jobAsJson(const PastJob &job, const JobDetail &detail, const FailureLog &log)
{
    const JobRun &run = job.run;
    QJsonObject entry{
        {u"createdAt"_s, orNull(run.created)},
        {u"failure"_s, failureAsJson(log)},
        {u"fromHistory"_s, true},
        {u"inItsWay"_s, QJsonArray()},
        {u"name"_s, run.name},
        {u"namespace"_s, run.namespaceName},
        {u"nextSteps"_s, job.state == JobState::Failed ? QJsonArray{adviceFor(*job.failure)} : QJsonArray()},
        {u"remedies"_s, QJsonArray()},
        {u"owner"_s, orNull(run.owner.value_or(QString()))},
        {u"gpus"_s, orNull(job.gpus)},
        {u"requests"_s, job.requests ? amountsAsJson(*job.requests) : QJsonValue()},
        {u"admittingQueue"_s, orNull(run.queue)},
        {u"nodes"_s, job.story.steps.empty() ? QJsonValue() : QJsonArray::fromStringList(detail.nodes)},
        {u"resource"_s, run.resource},
        {u"state"_s, keyOf(job.state)},
        {u"timeline"_s, timelineAsJson(detail)},
        {u"use"_s, useAsJson(job.use.get(), job.state, run.ended)}};
    for (const QString &unknown : u"gpuShare nodeWarning podSets pods problem queue waiting"_s.split(u' '))
        entry.insert(unknown, QJsonValue());
    return entry;
}

} // namespace batchscope
