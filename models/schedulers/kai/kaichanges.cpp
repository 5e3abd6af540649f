#include "models/schedulers/kai/kaichanges.h"

#include "models/schedulers/kai/kaidecoders.h"
#include "models/schedulers/kai/kaimeasures.h"
#include "models/schedulers/kai/kainames.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace batchscope::kai {

std::vector<QueueEntry> podGroupsFor(const Submission &submission)
{
    const auto pod =
        std::ranges::find_if(submission.pods, [](const JsonValue &one) { return gangOf(one) != nullptr; });
    if (pod == submission.pods.end())
        return {};
    QStringList queues{queueLabelOf(submission.object), queueLabelOf(*pod), u"default-queue"_s};
    queues.removeAll(QString());
    const Framework &kind = *submission.job.framework;
    QStringList classes{submission.object["metadata"]["labels"]["priorityClassName"].string(),
                        submission.priorityClass, kind.kind == "Deployment" ? u"inference"_s : u"train"_s};
    classes.removeAll(QString());
    // KAI places the pods of Kubernetes' own kinds one by one.
    return {{.scheduler = info.id,
             .queueName = queues.first(),
             .state = EntryState::Waiting,
             .priority = priorityWithoutClass,
             .priorityClass = classes.first(),
             .gang = {.leastPods = kind.builtIn ? 1 : podCountOf(submission.demand)}}};
}

QStringList quotaPatch(const QueueRecord &queue, const Quota &quota, Quantity nominal)
{
    const Measure &measure = *std::ranges::find(measures, quota.resource, &Measure::resource);
    const double amount = nominal.approximately() / measure.baseUnits;
    QJsonObject bounds{{u"quota"_s, amount}};
    if (quota.ceilingFollows(nominal))
        bounds.insert(u"limit", amount);
    const QJsonObject patch{
        {u"spec"_s, QJsonObject{{u"resources"_s, QJsonObject{{fromUtf8(measure.field), bounds}}}}}};
    return {info.queueSource, queue.name, u"--type=merge"_s,
            u"--patch="_s + QString::fromUtf8(QJsonDocument(patch).toJson(QJsonDocument::Compact))};
}

} // namespace batchscope::kai
