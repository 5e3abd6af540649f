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
        if (const std::optional<Timestamp> retryAt = object["status"]["requeueState"]["requeueAt"].time())
            workload.rare.edit().retryAt = retryAt;
        readVerdict(workload, reservation["reason"].text());
        return;
    }

    workload.reservedAt = reservation["lastTransitionTime"].time();
    QStringList states;
    for (const JsonValue &check : object["status"]["admissionChecks"].items()) {
        if (check["state"].text() == "Ready")
            continue;
        const QString state = tr("%1 is %2").arg(check["name"].string(), check["state"].string());
        workload.rare.edit().pendingChecks.append(check["name"].string());
        states.append(check["message"].text().empty() ? state
                                                      : u"%1 (%2)"_s.arg(state, check["message"].string()));
    }
    workload.message = states.join(u", ");
}

/// The item of the list that has the pod set's name.
JsonValue itemFor(const JsonValue &podSet, const JsonValue &list)
{
    const std::vector<JsonValue> items = list.items();
    const auto found = std::ranges::find(items, podSet["name"].text(),
                                         [](const JsonValue &one) { return one["name"].text(); });
    return found == items.end() ? JsonValue() : *found;
}

/// The pod set's count, less the pods that the job has given back as reclaimable.
qint64 podsLeftOf(const JsonValue &podSet, const JsonValue &workload)
{
    const qint64 givenBack =
        smallCount(itemFor(podSet, workload["status"]["reclaimablePods"])["count"]).value_or(0);
    return std::max(smallCount(podSet["count"]).value_or(1) - givenBack, qint64(0));
}

qint64 podsIn(const JsonValue &assignment, const JsonValue &podSet)
{
    return smallCount(assignment["count"]).value_or(smallCount(podSet["count"]).value_or(1));
}

std::vector<Charge> chargesOf(Decoder &decoder, const JsonValue &workload)
{
    const JsonValue status = workload["status"];
    std::vector<Charge> charges;
    for (const JsonValue &podSet : workload["spec"]["podSets"].items()) {
        const qint64 pods = podsLeftOf(podSet, workload);
        Charge &charge =
            charges.emplace_back(Charge{pods, std::min(smallCount(podSet["minCount"]).value_or(pods), pods)});
        const JsonValue assignment = itemFor(podSet, status["admission"]["podSetAssignments"]);
        const JsonValue totals = assignment.exists()
                                     ? assignment["resourceUsage"]
                                     : itemFor(podSet, status["resourceRequests"])["resources"];
        const qint64 counted = assignment.exists() ? podsIn(assignment, podSet) : pods;
        if (!totals.exists() || counted == 0)
            continue;
        ResourceList each;
        for (const auto &[name, total] : resourcesIn(totals))
            each.set(name, total.dividedBy(counted));
        charge.perPod = decoder.shared(each);
    }
    return charges;
}

/// The quota that the Workload holds. Reclaimable pods are taken off, since the admission goes on listing
/// them.
QuotaUse reservationOf(Decoder &decoder, const JsonValue &workload, bool isFinished)
{
    QuotaUse use;
    for (const JsonValue &assignment : workload["status"]["admission"]["podSetAssignments"].items()) {
        const JsonValue podSet = itemFor(assignment, workload["spec"]["podSets"]);
        const qint64 admitted = podsIn(assignment, podSet);
        const qint64 held = isFinished || !podSet.exists() ? admitted : podsLeftOf(podSet, workload);
        for (const JsonValue &amount : assignment["resourceUsage"].members()) {
            const ResourceName name(amount.key());
            const Quantity all = amountOf(name, amount).value_or(Quantity());
            use[decoder.shared(assignment["flavors"][amount.key()])].add(
                name, held < admitted ? all.times(held).dividedBy(admitted) : all);
        }
    }
    return use.isEmpty() ? QuotaUse() : decoder.shared(use);
}

std::optional<Duration> timeLeftTo(const JsonValue &workload)
{
    const std::optional<Duration> limit = timeLimitIn(workload["spec"]["maximumExecutionTimeSeconds"]);
    // Kueue's v1beta1 misspells the field's name.
    const JsonValue status = workload["status"];
    const Duration spent = 1s * std::max(smallCount(status["accumulatedPastExecutionTimeSeconds"]),
                                         smallCount(status["accumulatedPastExexcutionTimeSeconds"]))
                                    .value_or(0);
    return limit ? std::optional(std::max(*limit - spent, Duration(0))) : std::nullopt;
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
    const QString replaced =
        checked["metadata"]["annotations"]["kueue.x-k8s.io/workload-slice-replacement-for"].string();
    if (!replaced.isEmpty())
        workload.rare.edit().replaces = replaced.section(u'/', -1);
    workload.hold = holdOf(checked);
    const EntryState state = stateOf(checked, workload.hold);
    workload.state = workload.problem.isEmpty() ? state : EntryState::Unknown;
    if (state != EntryState::Finished)
        readWait(workload, checked);
    workload.message = decoder.shared(workload.message);
    workload.blamedResource = decoder.shared(workload.blamedResource);
    workload.reserved = reservationOf(decoder, checked, state == EntryState::Finished);
    workload.timeLimit = timeLeftTo(object);

    JobSize size = JobSize::of(demandByRules(checked, podSets));
    std::vector<Charge> charges =
        state == EntryState::Finished ? std::vector<Charge>() : chargesOf(decoder, checked);
    if (workload.problem.isEmpty() && size.gpus) {
        workload.size = decoder.shared(std::move(size), state == EntryState::Finished);
        workload.charges = std::move(charges);
    }

    // Before Kueue 0.13, only the admission check's message shows that another cluster runs the job.
    const auto namesWorker = [](const JsonValue &check) {
        return check["message"].text().starts_with("The workload got reservation on");
    };
    workload.runsElsewhere = object["status"]["clusterName"].exists() ||
                             std::ranges::any_of(object["status"]["admissionChecks"].items(), namesWorker);
    workload.admittedAt = trueSince(checked, "Admitted");
    if (const JsonValue eviction = trueCondition(checked, "Evicted"); eviction.exists()) {
        EntryRarities &rare = workload.rare.edit();
        rare.evictedAt = trueSince(checked, "Evicted");
        rare.evictionReason = decoder.shared(eviction["reason"]);
        rare.evictionMessage = decoder.shared(eviction["message"]);
        rare.preemptor = preemptorIn(rare.evictionMessage);
    }
    workload.queuedAt = std::max(workload.created, trueSince(checked, "Requeued"));
    // A preempted Workload keeps its place. These two evictions send it to the back of the line.
    const bool losesPlace = workload.rare->evictionReason == u"PodsReadyTimeout" ||
                            workload.rare->evictionReason == u"AdmissionCheck";
    workload.orderedAt = losesPlace ? workload.rare->evictedAt : workload.created;
    return workload;
}

} // namespace batchscope::kueue
