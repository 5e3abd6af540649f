#include "models/admission/podobstacles.h"

namespace batchscope {
namespace {

bool waitAlike(const PodRecord &one, const PodRecord &other)
{
    const PodWait &wait = *one.waiting;
    const PodWait &otherWait = *other.waiting;
    return wait.placement == otherWait.placement && one.requests == other.requests &&
           wait.complaint == otherWait.complaint && wait.gates == otherWait.gates &&
           wait.nominatedNode.isEmpty() == otherWait.nominatedNode.isEmpty() &&
           one.problem == other.problem && areAlike(one.shares(), other.shares());
}

/// Whether the scheduler's complaint is consistent with `fit`. The scheduler checks a node's labels and
/// taints first, and then its resources. So it names any other cause only for a node that passed both checks.
bool agreesWith(const Fit &fit, const SchedulerComplaint &complaint)
{
    if (!complaint.countsNodes)
        return true;
    const auto isNamed = [&](const Shortage &one) {
        return one.resource.isDeviceClass() ? complaint.blamesClaim
                                            : complaint.lacking.contains(one.resource.text());
    };
    if (std::ranges::any_of(fit.shortages, isNamed) ||
        ((fit.barrier || fit.isBestNodeClosed) && complaint.blamesPlacement))
        return true;
    const bool namesOnlyPlacement = complaint.lacking.isEmpty() && !complaint.blamesOther &&
                                    !complaint.blamesVolume && !complaint.blamesClaim;
    return namesOnlyPlacement && fit.verdict == Fit::Verdict::Never;
}

/// The nodeSelector as text. Empty if the pod also has a node affinity, since that may be what no node
/// matches.
QString describeSelector(const Placement &placement)
{
    if (!placement.terms.empty())
        return {};
    QStringList terms;
    for (const auto &[key, value] : placement.selector.asKeyValueRange())
        terms.append(key + u'=' + value);
    return terms.join(u", ");
}

QString whyUncounted(const DeviceAsk &ask)
{
    if (!ask.count)
        return tr("How many it needs depends on the node.");
    return ask.selection.hasUnreadTerms ? tr("Only the scheduler can tell which devices match, since that "
                                             "takes a CEL selector, an alternative or a capacity.")
                                        : tr("How many of them are free is not known.");
}

/// For claims that the scheduler cannot allocate, where our count of devices shows no shortage.
std::vector<Reason> describeClaims(const UnplacedPods &pods, const NodeSpace &space)
{
    const Reason plain{.cause = Cause::UnallocatedClaim, .subject = pods.first->name, .pods = pods.set.count};
    if (pods.gap || !pods.set.wishes || pods.set.wishes->claims.empty())
        return {plain};
    // `asks` is empty if every claim is allocated. The scheduler then complains about the nodes that lack the
    // claim's devices.
    std::vector<Reason> reasons(pods.set.wishes->asks.size(), plain);
    for (size_t i = 0; Reason & reason : reasons) {
        const DeviceAsk &ask = pods.set.wishes->asks[i++];
        reason.resource = ask.deviceClass;
        if (ask.count)
            reason.asked = Quantity::fromUnits(*ask.count);
        if (const std::optional<qint64> free = space.mostFreeFor(ask, pods.set))
            reason.available = Quantity::fromUnits(*free);
        else
            reason.detail = whyUncounted(ask);
    }
    putDevicesFirst(reasons);
    return reasons;
}

/// How many of the pods all nodes together could hold of one resource, if the smallest went first.
qint64 mostWithin(Quantity total, const ResourceName &resource, Demand demand)
{
    std::ranges::sort(demand, {}, [&](const PodSet &set) { return set.requests[resource]; });
    qint64 pods = 0;
    for (const PodSet &set : demand) {
        const Quantity each = set.requests[resource];
        if (each.times(set.count) > total)
            return pods + qint64(total.approximately() / each.approximately());
        total -= each.times(set.count);
        pods += set.count;
    }
    return pods;
}

} // namespace

std::vector<UnplacedPods> groupUnplaced(const std::vector<const PodRecord *> &waitingPods,
                                        const NodeSpace &space)
{
    std::vector<UnplacedPods> groups;
    // A job may have thousands of sizes, so a pod is compared only with the groups of its own size.
    QMultiHash<std::pair<ResourceList, const Placement *>, size_t> bySize;
    for (const PodRecord *pod : waitingPods) {
        if (!pod->waiting->placement)
            continue;
        if (!groups.empty() && waitAlike(*groups.back().first, *pod)) {
            ++groups.back().set.count;
            continue;
        }
        const std::pair size(pod->requests, pod->waiting->placement.get());
        const auto [begin, end] = std::as_const(bySize).equal_range(size);
        const auto same =
            std::find_if(begin, end, [&](size_t index) { return waitAlike(*groups[index].first, *pod); });
        if (same != end) {
            ++groups[*same].set.count;
            continue;
        }
        bySize.insert(size, groups.size());
        UnplacedPods &group =
            groups.emplace_back(UnplacedPods{{1, pod->requests, pod->waiting->placement}, pod});
        if (pod->shares()) {
            group.set.wishes = pod->devices->shares;
            group.set = space.claims().withClaims(group.set, pod->namespaceName);
            group.gap =
                space.claims()
                    .asksOf(pod->shares()->claims, pod->namespaceName, ClaimResolver::Allocated::LeftOut)
                    .gap;
        }
    }
    return groups;
}

std::tuple<Quantity, Quantity, Quantity> bulkOf(const PodSet &set)
{
    return {set.requests.devices(), set.requests.cpu(), set.requests.memory()};
}

std::vector<Reason> reasonsIn(const Fit &fit, const QString &subject, const PodSet &set)
{
    const qint64 pods = set.count;
    const bool isLasting = fit.verdict == Fit::Verdict::Never;
    std::vector<Reason> reasons;
    if (fit.barrier) {
        reasons.push_back({.cause = isLasting ? Cause::TaintNotTolerated : Cause::NodesClosed,
                           .subject = subject,
                           .detail = fit.barrier->value.isEmpty()
                                         ? fit.barrier->key
                                         : fit.barrier->key + u'=' + fit.barrier->value,
                           .pods = pods,
                           .count = fit.barredNodes});
    }
    for (const Shortage &shortage : fit.shortages) {
        reasons.push_back({.cause = isLasting ? Cause::PodTooLarge : Cause::NoRoom,
                           .subject = subject,
                           .place = fit.bestNode,
                           .resource = shortage.resource,
                           .asked = shortage.asked,
                           .available = shortage.available,
                           .freeInTotal = shortage.freeInTotal,
                           .unhealthy = shortage.unhealthy,
                           .pods = pods});
    }
    if (isLasting && reasons.empty())
        reasons.push_back({.cause = fit.hasNoNodes ? Cause::NoNodes : Cause::NoNodeSelected,
                           .subject = subject,
                           .detail = describeSelector(*set.placement),
                           .pods = pods});
    return reasons;
}

std::vector<Reason> findObstacles(const UnplacedPods &pods, const NodeSpace &space)
{
    const PodWait &wait = *pods.first->waiting;
    const SchedulerComplaint &complaint = wait.complaint;
    const auto reasonFor = [&](Cause cause, const QString &detail = {}) {
        return Reason{.cause = cause,
                      .subject = pods.first->name,
                      .place = wait.nominatedNode,
                      .detail = detail,
                      .pods = pods.set.count};
    };
    // A gated pod is not checked against nodes, since whoever lifts the gate may first add selectors and
    // tolerations.
    if (!wait.gates.isEmpty())
        return {reasonFor(Cause::Gated, wait.gates.join(u", "))};

    const Fit fit = pods.first->problem.isEmpty() ? space.fit(pods.set) : Fit();
    // For a missing volume or claim, the scheduler stops before it has looked at any node.
    const bool stoppedEarly = !complaint.countsNodes && (complaint.blamesVolume || complaint.blamesClaim);
    std::vector<Reason> reasons;
    if (agreesWith(fit, complaint) && (!stoppedEarly || fit.verdict == Fit::Verdict::Never))
        reasons = reasonsIn(fit, pods.first->name, pods.set);
    if (complaint.blamesVolume)
        reasons.push_back(reasonFor(Cause::UnboundVolume));
    const auto isOfClaim = [](const Reason &one) { return one.code() == ReasonCode::UnallocatedClaim; };
    if (pods.gap && pods.gap->isMissing)
        reasons.push_back(reasonFor(Cause::ClaimObjectMissing, pods.gap->describe()));
    else if (complaint.blamesClaim && std::ranges::none_of(reasons, isOfClaim))
        std::ranges::move(describeClaims(pods, space), std::back_inserter(reasons));
    if (!wait.nominatedNode.isEmpty() && fit.verdict != Fit::Verdict::Fits)
        reasons.push_back(reasonFor(Cause::Nominated));
    if (reasons.empty()) {
        const bool wasTried = !wait.reason.isEmpty() || !wait.message.isEmpty();
        reasons.push_back(wasTried ? reasonFor(Cause::Unscheduled)
                                   : reasonFor(Cause::NotTried, wait.schedulerName));
    }
    return reasons;
}

std::optional<Reason> findGangMisfit(const Demand &unplaced, qint64 needed, const NodeSpace &space)
{
    qint64 most = 0;
    qint64 mostWhenEmpty = 0;
    ResourceList asked;
    for (const PodSet &set : unplaced) {
        const std::optional<qint64> room = space.roomFor(set);
        if (!room)
            return std::nullopt;
        most += *room;
        mostWhenEmpty += space.roomWhenEmptyFor(set);
        asked.raiseTo(set.requests);
    }
    // The sums above gave each pod set the nodes to itself. Cap them by the cluster's total of each resource.
    for (const ResourceList::Entry &entry : asked) {
        if (const std::optional<Quantity> total = space.totalWhenHealthyOf(entry.name);
            total && entry.amount > Quantity())
            mostWhenEmpty = std::min(mostWhenEmpty, mostWithin(*total, entry.name, unplaced));
    }
    if (mostWhenEmpty < needed)
        return Reason{.cause = Cause::GangTooLarge, .pods = needed, .count = mostWhenEmpty};
    if (most < needed)
        return Reason{.cause = Cause::GangDoesNotFit, .pods = needed, .count = most};
    if (unplaced.size() == 1)
        return std::nullopt;

    // Pods of different sizes compete for the same room. The largest go first, which leaves the least waste.
    Demand largestFirst = unplaced;
    std::ranges::sort(largestFirst, std::greater(), bulkOf);
    if (needed < podCountOf(unplaced) || NodeSpace(space).place(largestFirst, Taints::Respected) >= needed)
        return std::nullopt;
    return Reason{.cause = Cause::GangDoesNotFit, .pods = needed};
}

} // namespace batchscope
