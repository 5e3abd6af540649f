#include "models/cluster/decoders.h"
#include "models/cluster/jobrules.h"
#include "models/cluster/requests.h"

namespace batchscope {
namespace {

Admission admissionOf(const JsonValue &workload)
{
    // A finished Workload goes on saying Admitted, so the order matters.
    if (trueCondition(workload, "Finished").exists())
        return Admission::Finished;
    if (workload["spec"]["active"].boolean() == false)
        return Admission::Deactivated;
    return trueCondition(workload, "Admitted").exists() ? Admission::Admitted : Admission::Waiting;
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

void readWait(WorkloadRecord &workload, const JsonValue &object)
{
    const JsonValue reservation = conditionOf(object, "QuotaReserved");
    workload.holdsQuota = reservation["status"].text() == "True" || workload.admission == Admission::Admitted;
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

    for (const JsonValue &amount : FieldPath(u"status.resourceRequests[].resources.*"_s).all(object))
        workload.requests[fromUtf8(amount.key())] += amount.quantity().value_or(Quantity());
    for (const JsonValue &assignment : object["status"]["admission"]["podSetAssignments"].items()) {
        for (const JsonValue &amount : assignment["resourceUsage"].members()) {
            if (isGpuResource(amount.key()))
                workload.gpusByFlavor[assignment["flavors"][amount.key()].string()] +=
                    amount.deviceCount().value_or(Quantity());
        }
    }
}

} // namespace

WorkloadRecord Decoder::workload(const JsonValue &object)
{
    static const std::vector<PodSetRule> podSets{
        {FieldPath(u"spec.podSets[]"_s), FieldPath(u"template"_s), {{FieldPath(u"count"_s)}}}};

    WorkloadRecord workload;
    const JsonValue checked = identify(object, workload);
    for (const JsonValue &reference : checked["metadata"]["ownerReferences"].items())
        workload.owners.append(reference["uid"].string().toUtf8());
    workload.queue = shared(checked["spec"]["queueName"]);
    workload.clusterQueue = shared(checked["status"]["admission"]["clusterQueue"]);
    workload.priority = checked["spec"]["priority"].integer().value_or(0);
    const Admission admission = admissionOf(checked);
    workload.admission = workload.problem.isEmpty() ? admission : Admission::Unknown;
    std::vector<PodSet> sets = podSetsByRules(checked, podSets);
    workload.gpus = workload.problem.isEmpty() ? gpusOf(sets) : std::nullopt;
    if (admission == Admission::Waiting && workload.problem.isEmpty())
        workload.podSets = std::move(sets);
    if (admission != Admission::Finished)
        readWait(workload, checked);

    // Before Kueue 0.13, only the admission check's message tells.
    const auto namesWorker = [](const JsonValue &check) {
        return check["message"].text().starts_with("The workload got reservation on");
    };
    workload.runsElsewhere = object["status"]["clusterName"].exists() ||
                             std::ranges::any_of(object["status"]["admissionChecks"].items(), namesWorker);
    workload.admittedAt = trueSince(checked, "Admitted");
    workload.evictedAt = trueSince(checked, "Evicted");
    workload.evictionReason = shared(trueCondition(checked, "Evicted")["reason"]);
    workload.queuedAt = std::max(workload.created, trueSince(checked, "Requeued"));
    return workload;
}

PodGroupRecord Decoder::podGroup(const JsonValue &object)
{
    PodGroupRecord group;
    const JsonValue checked = identify(object, group);
    group.owner = ownerOf(checked["metadata"]);
    const std::string_view phase = checked["status"]["phase"].text();
    group.waitsInQueue = group.problem.isEmpty() && (phase.empty() || phase == "Pending");
    group.hasEnded = phase == "Completed";
    group.queue = checked["spec"]["queue"].exists() ? shared(checked["spec"]["queue"]) : u"default"_s;
    if (phase != "Running")
        group.message = trueCondition(checked, "Unschedulable")["message"].string();
    for (const JsonValue &amount : checked["spec"]["minResources"].members())
        group.requests.insert(fromUtf8(amount.key()), amount.quantity().value_or(Quantity()));
    return group;
}

QueueRecord Decoder::kueueQueue(const JsonValue &object)
{
    QueueRecord queue;
    const JsonValue checked = identify(object, queue);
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

QueueRecord Decoder::volcanoQueue(const JsonValue &object)
{
    QueueRecord queue;
    const JsonValue checked = identify(object, queue);
    const JsonValue spec = checked["spec"];
    const JsonValue allocated = checked["status"]["allocated"];
    queue.parent = spec["parent"].string();
    if (const QString state = checked["status"]["state"].string(); state.startsWith(u"Clos"))
        queue.inactivity = tr("it is %1").arg(state);

    for (const JsonValue &list : {spec["deserved"], spec["capability"], allocated}) {
        for (const JsonValue &amount : list.members()) {
            const std::string_view name = amount.key();
            if (std::ranges::count(queue.quotas, fromUtf8(name), &Quota::resource) > 0)
                continue;
            Quota quota{.resource = fromUtf8(name), .ceiling = spec["capability"][name].quantity()};
            quota.nominal =
                spec["deserved"][name].exists() ? spec["deserved"][name].quantity() : quota.ceiling;
            if (checked["status"].exists())
                quota.used = allocated[name].exists() ? allocated[name].quantity() : Quantity();
            if (quota.nominal && quota.used)
                quota.borrowed = std::max(*quota.used - *quota.nominal, Quantity());
            queue.quotas.push_back(quota);
        }
    }
    return queue;
}

FlavorRecord Decoder::flavor(const JsonValue &object)
{
    FlavorRecord flavor;
    flavor.placement.selector = readLabels(identify(object, flavor)["spec"]["nodeLabels"]);
    flavor.placement.key = u"flavor "_s + flavor.name;
    return flavor;
}

} // namespace batchscope
