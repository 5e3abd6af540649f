#include "app/commands/jobjson.h"

#include "app/commands/jsonvalues.h"
#include "models/admission/wording.h"
#include "models/analysis/checklist.h"
#include "models/cluster/requests.h"

#include <QJsonArray>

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

QJsonObject waitingAsJson(const Waiting &waiting)
{
    return {{u"laterReasons"_s, reasonsAsJson(waiting.later)},
            {u"message"_s, describe(waiting)},
            {u"position"_s, orNull(waiting.position)},
            {u"reasons"_s, reasonsAsJson(waiting.reasons)},
            {u"since"_s, orNull(waiting.since)},
            {u"stage"_s, keyOf(waiting.stage)},
            {u"unread"_s, QJsonArray::fromStringList(waiting.unread)}};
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

QJsonObject jobAsJson(const JobRow &job)
{
    return {{u"createdAt"_s, orNull(job.record->created)},
            {u"gpus"_s, orNull(job.gpusAsked)},
            {u"name"_s, job.record->name},
            {u"namespace"_s, job.record->namespaceName},
            {u"problem"_s, orNull(job.problem())},
            {u"queue"_s, orNull(job.queue)},
            {u"requests"_s, job.requests ? amountsAsJson(*job.requests) : QJsonValue()},
            {u"resource"_s, job.record->framework->resourceName()},
            {u"state"_s, keyOf(job.state)},
            {u"waiting"_s, job.waiting ? waitingAsJson(*job.waiting) : QJsonValue()}};
}

QJsonObject jobAsJson(const JobRow &job, const JobDetail &detail)
{
    QJsonArray pods;
    for (const auto &pod : detail.pods) {
        pods.append(QJsonObject{{u"name"_s, pod->name},
                                {u"node"_s, orNull(pod->node)},
                                {u"status"_s, statusOf(*pod)},
                                {u"startedAt"_s, orNull(pod->started)}});
    }
    QJsonArray timeline;
    for (const JobDetail::Moment &moment : detail.timeline)
        timeline.append(QJsonObject{
            {u"at"_s, orNull(moment.at)}, {u"event"_s, moment.title}, {u"detail"_s, orNull(moment.detail)}});
    QJsonArray obstacles;
    for (const Obstacle &one : detail.obstacles)
        obstacles.append(
            QJsonObject{{u"kind"_s, keyOf(one.kind)}, {u"name"_s, one.name}, {u"role"_s, one.role}});

    QJsonObject entry = jobAsJson(job);
    entry.insert(u"podSets", podSetsAsJson(detail.demand));
    entry.insert(u"pods", detail.knowsPods ? pods : QJsonValue());
    entry.insert(u"timeline", timeline);
    entry.insert(u"inItsWay", obstacles);
    entry.insert(u"nextSteps", QJsonArray::fromStringList(nextStepsFor(job)));
    return entry;
}

} // namespace batchscope
