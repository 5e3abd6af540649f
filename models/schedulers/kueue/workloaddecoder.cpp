// Reads a Workload, and what Kueue says of it.

#include "models/cluster/jobrules.h"
#include "models/cluster/requests.h"
#include "models/schedulers/kueue/kueuedecoders.h"
#include "models/schedulers/kueue/kueuenames.h"

#include <QRegularExpression>

namespace batchscope::kueue {
namespace {

Hold holdOf(const JsonValue &workload)
{
    const JsonValue reservation = conditionOf(workload, "QuotaReserved");
    if (workload["spec"]["active"].boolean() == false)
        return Hold::Deactivated;
    if (reservation["status"].text() == "True")
        return Hold::None;
    if (reservation["reason"].text() == "OnHold")
        return Hold::OnHold;
    const bool isGated =
        reservation["reason"].text() == "AdmissionGated" ||
        !workload["metadata"]["annotations"]["kueue.x-k8s.io/admission-gated-by"].text().empty();
    return isGated ? Hold::Gated : Hold::None;
}

EntryState stateOf(const JsonValue &workload, Hold hold)
{
    // A finished Workload goes on saying Admitted, so the order matters.
    if (trueCondition(workload, "Finished").exists())
        return EntryState::Finished;
    if (hold != Hold::None)
        return EntryState::Held;
    return trueCondition(workload, "Admitted").exists() ? EntryState::Admitted : EntryState::Waiting;
}

/// The word that follows `lead` in the message. Empty if `lead` is not there.
QString wordAfter(const QString &message, QStringView lead)
{
    const qsizetype found = message.indexOf(lead);
    return found < 0 ? QString() : message.sliced(found + lead.size()).section(u' ', 0, 0);
}

Uid preemptorIn(const QString &message)
{
    static const QRegularExpression form(uR"(\(UID: ([^,)]+)(?:, JobUID: ([^,)]+))?\))"_s);
    if (message.isEmpty())
        return {};
    const QRegularExpressionMatch match = form.match(message);
    const QString job = match.captured(2);
    return (job.isEmpty() || job == u"UNKNOWN" ? match.captured(1) : job).toUtf8();
}

/// Most of Kueue's refusals have the one reason Pending, so only the message tells them apart.
void readVerdict(QueueEntry &workload, std::string_view reason)
{
    const QString &message = workload.message;
    const auto says = [&](std::initializer_list<QStringView> phrases) {
        return std::ranges::any_of(phrases, [&](QStringView phrase) { return message.contains(phrase); });
    };
    const auto verdict = [&] {
        if (says({u"doesn't match ClusterQueue selector"}))
            return EntryVerdict::NamespaceRefused;
        // Kueue refuses some claims and unmapped classes, and names the field of the claim.
        if (reason == "DRAResourcesUnresolved" ||
            says({u".spec.resourceClaims[", u"devices.requests[", u" DRA "}))
            return EntryVerdict::Misconfigured;
        if (reason == "Inadmissible" || reason == "Suspended")
            return EntryVerdict::QueueUnusable;
        if (reason == "Misconfigured" || says({u"didn't satisfy LimitRange", u"resources validation failed"}))
            return EntryVerdict::Misconfigured;
        if (reason == "Waiting" || reason == "WaitingForPodsReady")
            return EntryVerdict::WaitsForOtherPods;
        if (reason == "WaitingForPreemptedWorkloads" || says({u"Pending the preemption of"}))
            return EntryVerdict::Preempting;
        if (says({u" unavailable in ClusterQueue"}))
            return EntryVerdict::ResourceUncovered;
        if (reason == "TopologyPlacementFailed" ||
            says({u"topology \"", u"topology domains", u"requested topology"}))
            return EntryVerdict::Topology;
        if (says({u"insufficient unused quota for "}))
            return EntryVerdict::LacksQuota;
        if (says({u"TopologyAwareScheduling", u"requested level"}))
            return EntryVerdict::Topology;
        const bool neverFits =
            says({u"> maximum capacity", u"untolerated taint", u"doesn't match node affinity"});
        return neverFits ? EntryVerdict::NeverFits : EntryVerdict::None;
    };
    workload.verdict = verdict();
    if (workload.verdict == EntryVerdict::LacksQuota)
        workload.blamedResource = wordAfter(message, u"insufficient unused quota for ");
    if (workload.verdict == EntryVerdict::ResourceUncovered)
        workload.blamedResource = message.section(u" unavailable in"_s, 0, 0).section(u' ', -1);
}

void readWait(QueueEntry &workload, const JsonValue &object)
{
    const JsonValue reservation = conditionOf(object, "QuotaReserved");
    workload.holdsQuota = reservation["status"].text() == "True" || workload.state == EntryState::Admitted;
    if (!workload.holdsQuota) {
        workload.message = reservation["message"].string();
        workload.retryAt = object["status"]["requeueState"]["requeueAt"].time();
        readVerdict(workload, reservation["reason"].text());
        return;
    }

    workload.reservedAt = reservation["lastTransitionTime"].time();
    QStringList states;
    for (const JsonValue &check : object["status"]["admissionChecks"].items()) {
        if (check["state"].text() == "Ready")
            continue;
        const QString state = tr("%1 is %2").arg(check["name"].string(), check["state"].string());
        workload.pendingChecks.append(check["name"].string());
        states.append(check["message"].text().empty() ? state
                                                      : u"%1 (%2)"_s.arg(state, check["message"].string()));
    }
    workload.message = states.join(u", ");
}

std::vector<Charge> chargesOf(Decoder &decoder, const JsonValue &workload)
{
    const auto ofPodSet = [](const JsonValue &list, const JsonValue &podSet) {
        const std::vector<JsonValue> items = list.items();
        const auto found = std::ranges::find(items, podSet["name"].text(),
                                             [](const JsonValue &one) { return one["name"].text(); });
        return found == items.end() ? JsonValue() : *found;
    };
    std::vector<Charge> charges;
    for (const JsonValue &podSet : workload["spec"]["podSets"].items()) {
        const qint64 givenBack =
            smallCount(ofPodSet(workload["status"]["reclaimablePods"], podSet)["count"]).value_or(0);
        const qint64 pods = std::max(smallCount(podSet["count"]).value_or(1) - givenBack, qint64(0));
        Charge &charge =
            charges.emplace_back(Charge{pods, std::min(smallCount(podSet["minCount"]).value_or(pods), pods)});
        const JsonValue totals = ofPodSet(workload["status"]["resourceRequests"], podSet);
        if (!totals.exists() || pods == 0)
            continue;
        ResourceList each;
        for (const auto &[name, total] : resourcesIn(totals["resources"]))
            each.set(name, total.dividedBy(pods));
        charge.perPod = decoder.shared(each);
    }
    return charges;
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
    workload.replaces =
        checked["metadata"]["annotations"]["kueue.x-k8s.io/workload-slice-replacement-for"].string().section(
            u'/', -1);
    workload.hold = holdOf(checked);
    const EntryState state = stateOf(checked, workload.hold);
    workload.state = workload.problem.isEmpty() ? state : EntryState::Unknown;
    if (state != EntryState::Finished)
        readWait(workload, checked);
    workload.message = decoder.shared(workload.message);
    workload.reserved = reservationOf(decoder, checked);

    JobSize size = JobSize::of(demandByRules(checked, podSets));
    std::vector<Charge> charges =
        workload.waitsInLine() ? chargesOf(decoder, checked) : std::vector<Charge>();
    if (workload.problem.isEmpty() && size.gpus) {
        workload.size = decoder.shared(std::move(size), state == EntryState::Finished);
        workload.charges = std::move(charges);
    }

    // Before Kueue 0.13, only the admission check's message tells.
    const auto namesWorker = [](const JsonValue &check) {
        return check["message"].text().starts_with("The workload got reservation on");
    };
    workload.runsElsewhere = object["status"]["clusterName"].exists() ||
                             std::ranges::any_of(object["status"]["admissionChecks"].items(), namesWorker);
    workload.admittedAt = trueSince(checked, "Admitted");
    workload.evictedAt = trueSince(checked, "Evicted");
    workload.evictionReason = decoder.shared(trueCondition(checked, "Evicted")["reason"]);
    workload.evictionMessage = decoder.shared(trueCondition(checked, "Evicted")["message"]);
    workload.preemptor = preemptorIn(workload.evictionMessage);
    workload.queuedAt = std::max(workload.created, trueSince(checked, "Requeued"));
    // A preempted Workload keeps its place. These two evictions send it to the back of the line.
    const bool losesPlace =
        workload.evictionReason == u"PodsReadyTimeout" || workload.evictionReason == u"AdmissionCheck";
    workload.orderedAt = losesPlace ? workload.evictedAt : workload.created;
    return workload;
}

} // namespace batchscope::kueue
