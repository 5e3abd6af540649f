#include "models/schedulers/kueue/kueuedecoders.h"

#include "models/cluster/jobrules.h"
#include "models/cluster/requests.h"
#include "models/schedulers/kueue/kueuenames.h"

namespace batchscope::kueue {
namespace {

using namespace std::string_view_literals;

constexpr auto queueLabel = "kueue.x-k8s.io/queue-name"sv;

EntryState stateOf(const JsonValue &workload)
{
    // A finished Workload goes on saying Admitted, so the order matters.
    if (trueCondition(workload, "Finished").exists())
        return EntryState::Finished;
    if (workload["spec"]["active"].boolean() == false)
        return EntryState::Deactivated;
    return trueCondition(workload, "Admitted").exists() ? EntryState::Admitted : EntryState::Waiting;
}

/// Why the queue takes no work, if it takes none.
QString inactivityOf(const JsonValue &queue)
{
    const JsonValue active = conditionOf(queue, "Active");
    return active["status"].text() == "False"
               ? (active["message"].exists() ? active["message"] : active["reason"]).string()
               : QString();
}

std::vector<Quota> quotasOf(const JsonValue &object)
{
    std::vector<Quota> quotas;
    for (const JsonValue &flavor : FieldPath(u"spec.resourceGroups[].flavors[]"_s).all(object)) {
        for (const JsonValue &resource : flavor["resources"].items()) {
            quotas.push_back({flavor["name"].string(), resource["name"].string(),
                              resource["nominalQuota"].quantity(), resource["borrowingLimit"].quantity(),
                              resource["lendingLimit"].quantity()});
        }
    }
    // A reservation covers every holder of quota, admitted or not yet.
    const JsonValue status = object["status"];
    for (const JsonValue &flavor :
         (status["flavorsReservation"].exists() ? status["flavorsReservation"] : status["flavorsUsage"])
             .items()) {
        for (const JsonValue &resource : flavor["resources"].items()) {
            const auto quota = std::ranges::find_if(quotas, [&](const Quota &one) {
                return one.flavor == flavor["name"].string() && one.resource == resource["name"].string();
            });
            if (quota == quotas.end())
                continue;
            quota->used = resource["total"].exists() ? resource["total"].quantity() : Quantity();
            quota->borrowed = resource["borrowed"].exists() ? resource["borrowed"].quantity() : Quantity();
        }
    }
    return quotas;
}

void readWait(QueueEntry &workload, const JsonValue &object)
{
    const JsonValue reservation = conditionOf(object, "QuotaReserved");
    workload.holdsQuota = reservation["status"].text() == "True" || workload.state == EntryState::Admitted;
    workload.reservedAt = workload.holdsQuota ? reservation["lastTransitionTime"].time() : std::nullopt;
    workload.isInadmissible =
        reservation["reason"].text() == "Inadmissible" || reservation["reason"].text() == "Misconfigured";
    if (!workload.holdsQuota)
        workload.message = reservation["message"].string();
    for (const JsonValue &check : object["status"]["admissionChecks"].items()) {
        if (workload.holdsQuota && check["state"].text() != "Ready")
            workload.message +=
                tr("%1 is %2 (%3) ")
                    .arg(check["name"].string(), check["state"].string(), check["message"].string());
    }
    workload.message = workload.message.remove(u" ()"_s).trimmed();

    for (const JsonValue &podSet : object["status"]["resourceRequests"].items())
        workload.requests += resourcesIn(podSet["resources"]);
}

QuotaUse reservationOf(Decoder &decoder, const JsonValue &workload)
{
    QuotaUse use;
    for (const JsonValue &assignment : workload["status"]["admission"]["podSetAssignments"].items()) {
        for (const JsonValue &amount : assignment["resourceUsage"].members()) {
            const ResourceName name(amount.key());
            use[decoder.shared(assignment["flavors"][amount.key()])].add(
                name, amountOf(name, amount).value_or(Quantity()));
        }
    }
    for (ResourceList &amounts : use)
        amounts = decoder.shared(amounts);
    return use;
}

} // namespace

QueueEntry decodeWorkload(Decoder &decoder, const JsonValue &object)
{
    static const std::vector<PodSetRule> podSets{
        {FieldPath(u"spec.podSets[]"_s), FieldPath(u"template"_s), {{FieldPath(u"count"_s)}}}};

    QueueEntry workload;
    workload.scheduler = info.id;
    const JsonValue checked = decoder.identify(object, workload);
    for (const JsonValue &reference : checked["metadata"]["ownerReferences"].items())
        workload.owners.append(reference["uid"].string().toUtf8());
    workload.queueName = decoder.shared(checked["spec"]["queueName"]);
    workload.admittingQueue = decoder.shared(checked["status"]["admission"]["clusterQueue"]);
    workload.priority = checked["spec"]["priority"].integer().value_or(0);
    const EntryState state = stateOf(checked);
    workload.state = workload.problem.isEmpty() ? state : EntryState::Unknown;
    Demand sets = demandByRules(checked, podSets);
    workload.gpus = workload.problem.isEmpty() ? gpusOf(sets) : std::nullopt;
    if (state != EntryState::Finished && workload.problem.isEmpty())
        workload.demand = decoder.shared(std::move(sets));
    if (state != EntryState::Finished)
        readWait(workload, checked);
    workload.reserved = reservationOf(decoder, checked);
    workload.requests = decoder.shared(workload.requests);

    // Before Kueue 0.13, only the admission check's message tells.
    const auto namesWorker = [](const JsonValue &check) {
        return check["message"].text().starts_with("The workload got reservation on");
    };
    workload.runsElsewhere = object["status"]["clusterName"].exists() ||
                             std::ranges::any_of(object["status"]["admissionChecks"].items(), namesWorker);
    workload.admittedAt = trueSince(checked, "Admitted");
    workload.evictedAt = trueSince(checked, "Evicted");
    workload.evictionReason = decoder.shared(trueCondition(checked, "Evicted")["reason"]);
    workload.queuedAt = std::max(workload.created, trueSince(checked, "Requeued"));
    return workload;
}

QueueRecord decodeQueue(Decoder &decoder, const JsonValue &object)
{
    QueueRecord queue;
    const JsonValue checked = decoder.identify(object, queue);
    // A LocalQueue's ClusterQueue, a ClusterQueue's cohort or a Cohort's parent, in any API version.
    for (const std::string_view field : {"clusterQueue", "cohortName", "cohort", "parentName", "parent"}) {
        if (queue.parent.isEmpty())
            queue.parent = checked["spec"][field].string();
    }
    queue.inactivity = inactivityOf(checked);
    queue.quotas = quotasOf(checked);
    if (const JsonValue status = checked["status"]; status.exists()) {
        queue.pending = status["pendingWorkloads"].integer().value_or(0);
        queue.admitted = status["admittedWorkloads"].integer().value_or(0);
    }
    return queue;
}

QString queueLabelOf(const JsonValue &job)
{
    const JsonValue label = job["metadata"]["labels"][queueLabel];
    return (label.exists() ? label : job["metadata"]["annotations"][queueLabel]).string();
}

MultiKueueRole roleOf(const JsonValue &job)
{
    constexpr auto controller = "kueue.x-k8s.io/multikueue"sv;
    if (job["metadata"]["labels"]["kueue.x-k8s.io/multikueue-origin"].exists())
        return MultiKueueRole::Copy;
    const bool isHandedOn = job["spec"]["managedBy"].text() == controller ||
                            job["spec"]["runPolicy"]["managedBy"].text() == controller;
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
    flavor.placement.selector = readLabels(decoder.identify(object, flavor)["spec"]["nodeLabels"]);
    flavor.placement.key = u"flavor "_s + flavor.name;
    return flavor;
}

} // namespace batchscope::kueue
