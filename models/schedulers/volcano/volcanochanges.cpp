#include "models/schedulers/volcano/volcanochanges.h"

#include "models/admission/amounts.h"
#include "models/cluster/jobrules.h"
#include "models/schedulers/volcano/volcanonames.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace batchscope::volcano {

std::vector<QueueEntry> podGroupsFor(const Submission &submission)
{
    const JsonValue spec = submission.object["spec"];
    const JsonValue policy = spec["runPolicy"]["schedulingPolicy"];
    const bool isOwnKind = submission.job.framework->group == u"batch.volcano.sh";
    const auto namesVolcano = [](const JsonValue &pod) {
        return pod["spec"]["schedulerName"].text() == "volcano";
    };
    if (!isOwnKind && std::ranges::none_of(submission.pods, namesVolcano))
        return {};

    QStringList queues{submission.job.ownQueue, policy["queue"].string()};
    for (const JsonValue &pod : submission.pods)
        queues.append(pod["metadata"]["annotations"]["scheduling.volcano.sh/queue-name"].string());
    queues.removeAll(QString());
    const QString ownClass = (isOwnKind ? spec["priorityClassName"] : policy["priorityClass"]).string();
    QueueEntry group{.scheduler = info.id,
                     .queueName = queues.value(0, u"default"_s),
                     .state = EntryState::Waiting,
                     .priorityClass = ownClass.isEmpty() ? submission.priorityClass : ownClass};

    // Volcano makes a PodGroup of one pod for a kind whose operator makes none.
    const qint64 pods = podCountOf(submission.demand);
    const qint64 unstated = submission.job.framework->builtIn ? 1 : pods;
    group.gang.leastPods = smallCount((isOwnKind ? spec : policy)["minAvailable"]).value_or(unstated);
    if (group.gang.leastPods >= pods)
        group.gang.leastResources = JobSize::of(submission.demand).requests.value_or(ResourceList());
    return {group};
}

QStringList quotaPatch(const QueueRecord &queue, const Quota &quota, Quantity nominal)
{
    const QJsonObject amount{{quota.resource, asManifestQuantity(ResourceName(quota.resource), nominal)}};
    QJsonObject spec;
    if (!quota.nominalIsCeiling)
        spec.insert(u"deserved", amount);
    if (quota.ceilingFollows(nominal))
        spec.insert(u"capability", amount);
    return {
        info.queueSource, queue.name, u"--type=merge"_s,
        u"--patch="_s +
            QString::fromUtf8(QJsonDocument(QJsonObject{{u"spec"_s, spec}}).toJson(QJsonDocument::Compact))};
}

} // namespace batchscope::volcano
