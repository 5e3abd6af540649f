#include "models/schedulers/kueue/kueuedecoders.h"

#include "models/cluster/jobrules.h"

namespace batchscope::kueue {
namespace {

using namespace std::string_view_literals;

constexpr auto queueLabel = "kueue.x-k8s.io/queue-name"sv;
constexpr auto multiKueue = "kueue.x-k8s.io/multikueue"sv;

void readActivity(QueueRecord &queue, const JsonValue &object)
{
    const JsonValue active = conditionOf(object, "Active");
    const std::string_view policy = object["spec"]["stopPolicy"].text();
    if (active["status"].text() == "False")
        queue.inactivity = (active["message"].text().empty() ? active["reason"] : active["message"]).string();
    queue.isStopped =
        policy.starts_with("Hold") || (!queue.inactivity.isEmpty() && active["reason"].text() == "Stopped");
    if (queue.isStopped && queue.inactivity.isEmpty())
        queue.inactivity = tr("its stopPolicy is %1").arg(fromUtf8(policy));
}

QStringList admissionChecksOf(const JsonValue &spec)
{
    QStringList names;
    for (const JsonValue &check : spec["admissionChecks"].items())
        names.append(check.string());
    for (const JsonValue &check : spec["admissionChecksStrategy"]["admissionChecks"].items())
        names.append(check["name"].string());
    return names;
}

QueuePolicy policyOf(const JsonValue &queue)
{
    const JsonValue spec = queue["spec"];
    const JsonValue fungibility = spec["flavorFungibility"];
    const std::string_view within = spec["preemption"]["withinClusterQueue"].text();
    const std::string_view whenCanPreempt = fungibility["whenCanPreempt"].text();
    using OwnVictims = QueuePolicy::OwnVictims;
    QueuePolicy policy{
        .ownVictims = within == "LowerPriority"               ? OwnVictims::LowerPriority
                      : within == "LowerOrNewerEqualPriority" ? OwnVictims::LowerOrNewerEqualPriority
                                                              : OwnVictims::None,
        .triesNextFlavorToBorrow = fungibility["whenCanBorrow"].text() == "TryNextFlavor",
        .triesNextFlavorToPreempt = whenCanPreempt.empty() || whenCanPreempt == "TryNextFlavor",
        .prefersPreempting = fungibility["preference"].text() == "PreemptionOverBorrowing",
        .weight = spec["fairSharing"]["weight"].quantity().value_or(Quantity::fromUnits(1)).approximately(),
        .reportsShare = queue["status"]["fairSharing"].exists(),
        .ordersByPastUse =
            spec["admissionScope"]["admissionMode"].text() == "UsageBasedAdmissionFairSharing"};
    if (const JsonValue borrowing = spec["preemption"]["borrowWithinCohort"];
        borrowing["policy"].text() == "LowerPriority")
        policy.borrowersVictimsUpTo =
            borrowing["maxPriorityThreshold"].integer().value_or(std::numeric_limits<qint64>::max());
    return policy;
}

std::vector<Quota> quotasOf(const JsonValue &object)
{
    std::vector<Quota> quotas;
    for (int index = 0; const JsonValue &group : object["spec"]["resourceGroups"].items()) {
        for (const JsonValue &flavor : group["flavors"].items()) {
            for (const JsonValue &resource : flavor["resources"].items()) {
                quotas.push_back({.flavor = flavor["name"].string(),
                                  .resource = resource["name"].string(),
                                  .nominal = resource["nominalQuota"].quantity(),
                                  .borrowingLimit = resource["borrowingLimit"].quantity(),
                                  .lendingLimit = resource["lendingLimit"].quantity(),
                                  .group = index});
            }
        }
        ++index;
    }
    // A reservation covers every holder of quota, admitted or not yet.
    const JsonValue status = object["status"];
    for (const JsonValue &flavor :
         (status["flavorsReservation"].exists() ? status["flavorsReservation"] : status["flavorsUsage"])
             .items()) {
        for (const JsonValue &resource : flavor["resources"].items()) {
            Quota *quota = findQuota(quotas, flavor["name"].string(), resource["name"].string());
            if (!quota)
                continue;
            quota->used = resource["total"].exists() ? resource["total"].quantity() : Quantity();
            quota->borrowed = resource["borrowed"].exists() ? resource["borrowed"].quantity() : Quantity();
        }
    }
    return quotas;
}

} // namespace

QueueRecord decodeQueue(Decoder &decoder, const JsonValue &object)
{
    QueueRecord queue;
    const JsonValue checked = decoder.identify(object, queue);
    // A LocalQueue's ClusterQueue, a ClusterQueue's cohort or a Cohort's parent, in any API version.
    for (const std::string_view field : {"clusterQueue", "cohortName", "cohort", "parentName", "parent"}) {
        if (queue.parent.isEmpty())
            queue.parent = checked["spec"][field].string();
    }
    const JsonValue spec = checked["spec"];
    readActivity(queue, checked);
    queue.isStrictFifo = spec["queueingStrategy"].text() == "StrictFIFO";
    const std::string_view reclaim = spec["preemption"]["reclaimWithinCohort"].text();
    queue.reclaim = reclaim == "Any"             ? Reclaim::FromAny
                    : reclaim == "LowerPriority" ? Reclaim::FromLowerPriority
                                                 : Reclaim::Never;
    queue.policy = policyOf(checked);
    if (spec["namespaceSelector"].exists())
        queue.namespaceSelector = LabelSelector::read(spec["namespaceSelector"]);
    queue.admissionChecks = admissionChecksOf(spec);
    queue.quotas = quotasOf(checked);
    if (const JsonValue status = checked["status"]; status.exists()) {
        queue.pending = status["pendingWorkloads"].integer().value_or(0);
        queue.admitted = status["admittedWorkloads"].integer().value_or(0);
    }
    return queue;
}

QString queueLabelOf(const JsonValue &job)
{
    // Up to Kueue 0.14 an annotation worked too. Such a job has a Workload, which tells its queue.
    return job["metadata"]["labels"][queueLabel].string();
}

MultiKueueRole roleOf(const JsonValue &job)
{
    if (job["metadata"]["labels"]["kueue.x-k8s.io/multikueue-origin"].exists())
        return MultiKueueRole::Copy;
    const bool isHandedOn = job["spec"]["managedBy"].text() == multiKueue ||
                            job["spec"]["runPolicy"]["managedBy"].text() == multiKueue;
    return isHandedOn ? MultiKueueRole::Original : MultiKueueRole::None;
}

std::shared_ptr<const PodQueueing> queueingOf(const JsonValue &pod)
{
    const JsonValue labels = pod["metadata"]["labels"];
    if (!labels[queueLabel].exists() && !labels["kueue.x-k8s.io/managed"].exists())
        return nullptr;
    const JsonValue annotations = pod["metadata"]["annotations"];
    constexpr auto groupKey = "kueue.x-k8s.io/pod-group-name"sv;
    const auto isKueues = [](const JsonValue &gate) {
        return gate["name"].text() == "kueue.x-k8s.io/admission";
    };
    return std::make_shared<const PodQueueing>(PodQueueing{
        labels[queueLabel].string(), (labels[groupKey].exists() ? labels : annotations)[groupKey].string(),
        std::max(annotations["kueue.x-k8s.io/pod-group-total-count"].string().toLongLong(), qint64(1)),
        std::ranges::any_of(pod["spec"]["schedulingGates"].items(), isKueues)});
}

FlavorRecord decodeFlavor(Decoder &decoder, const JsonValue &object)
{
    FlavorRecord flavor;
    const JsonValue spec = decoder.identify(object, flavor)["spec"];
    flavor.placement = Placement::read(spec);
    flavor.placement.selector = readLabels(spec["nodeLabels"]);
    for (const JsonValue &taint : spec["nodeTaints"].items())
        flavor.taints.append(Taint::read(taint));
    flavor.hasTopology = !spec["topologyName"].text().empty();
    return flavor;
}

AdmissionCheckRecord decodeAdmissionCheck(Decoder &decoder, const JsonValue &object)
{
    AdmissionCheckRecord check;
    check.sendsJobsElsewhere = decoder.identify(object, check)["spec"]["controllerName"].text() == multiKueue;
    return check;
}

} // namespace batchscope::kueue
