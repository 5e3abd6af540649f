#include "models/schedulers/kai/kaiadmission.h"

#include "models/schedulers/kai/kaimeasures.h"
#include "models/schedulers/kai/kainames.h"

#include <algorithm>

namespace batchscope::kai {

namespace {

bool knowsAllQueues(const Snapshot &snapshot)
{
    return snapshot.source(info.queueSource).coverage == Coverage::All;
}

/// Why KAI runs no job of that queue, as far as the queues show.
std::optional<Reason> findQueueFault(const QString &name, const SchedulerState &state,
                                     const Snapshot &snapshot)
{
    const QueueIndex &queues = state.queues.totals();
    if (name.isEmpty() || !knowsAllQueues(snapshot))
        return std::nullopt;
    const QueueRecord *queue = queues.find(name);
    if (!queue)
        return Reason{Cause::NoSuchQueue, name};
    if (queues.children.contains(name))
        return Reason{Cause::QueueHasChildren, name};
    // The count bounds the walk where parents form a cycle.
    for (qsizetype steps = queues.byName.size(); steps > 0 && !queue->parent.isEmpty(); --steps) {
        const QueueRecord *parent = queues.find(queue->parent);
        if (!parent)
            return Reason{.cause = Cause::QueueLacksParent, .subject = name, .detail = queue->parent};
        queue = parent;
    }
    return std::nullopt;
}

/// Adds a reason for each resource of which the queue cannot give `needed`. It checks the queue's limits or,
/// with `isOfGuarantee`, the quotas that bound a job which may not borrow.
void judgeBounds(const QueueRecord &queue, const QueueTree &tree, const ResourceList &needed,
                 bool isOfGuarantee, std::vector<Reason> &reasons)
{
    for (const Quota &stated : queue.quotas) {
        const Quota quota = tree.quotaOf(queue.name, {}, stated.resource).value_or(stated);
        const ResourceName resource(quota.resource);
        const Quantity asked = needed[resource];
        const std::optional<Quantity> bound = isOfGuarantee ? quota.nominal : quota.ceiling;
        const std::optional<Quantity> used = isOfGuarantee ? quota.unpreemptible : quota.used;
        if (asked <= Quantity() || !bound || !used || asked + *used <= *bound)
            continue;
        const bool isLasting = asked > *bound;
        const Cause lasting = isOfGuarantee ? Cause::ExceedsGuarantee : Cause::ExceedsQuota;
        const Cause passing = isOfGuarantee ? Cause::GuaranteeShort : Cause::QuotaShort;
        reasons.push_back({.cause = isLasting ? lasting : passing,
                           .subject = queue.name,
                           .resource = resource,
                           .asked = asked,
                           .available = isLasting ? *bound : std::max(*bound - *used, Quantity()),
                           .isOfLimit = !isOfGuarantee});
    }
}

/// Checks the gang against its queue and every queue above it. KAI names only the first queue that refuses,
/// although a queue above that one may never have room.
Decision judgeQuota(const QueueEntry &group, const Situation &situation)
{
    const bool mayNotBorrow = group.verdict == EntryVerdict::OverGuarantee;
    const QString blamed = group.rare->blamedQueue.isEmpty() ? group.queueName : group.rare->blamedQueue;
    std::vector<Reason> reasons;
    for (const QString &name : QStringList{group.queueName} + situation.tree.above(group.queueName)) {
        const QueueRecord *queue = situation.tree.queue(name);
        if (queue && mayNotBorrow)
            judgeBounds(*queue, situation.tree, group.gang.leastResources, true, reasons);
        if (queue)
            judgeBounds(*queue, situation.tree, group.gang.leastResources, false, reasons);
    }
    const auto isLasting = [](const Reason &one) { return stageOf(one.cause) == Stage::Configuration; };
    const Stage stage = std::ranges::any_of(reasons, isLasting) ? Stage::Configuration : Stage::Quota;
    std::ranges::stable_partition(reasons, [&](const Reason &one) { return one.subject == blamed; });

    // One queue is enough to name for each resource.
    Decision decision{.stage = stage};
    for (const Reason &reason : reasons) {
        if (stageOf(reason.cause) == stage &&
            std::ranges::count(decision.reasons, reason.resource, &Reason::resource) == 0)
            decision.reasons.push_back(reason);
    }
    putDevicesFirst(decision.reasons);
    if (decision.reasons.empty())
        decision.reasons.push_back({.cause = mayNotBorrow ? Cause::GuaranteeShort : Cause::QuotaShort,
                                    .subject = blamed,
                                    .isOfLimit = !mayNotBorrow});
    return decision;
}

} // namespace

void settle(QueueEntry &group, const SchedulerState &state, const Snapshot &snapshot)
{
    const GangPods &members = *group.gang.members;
    // A PodGroup's condition stays after the wait that it explains has ended.
    const bool isOutdated =
        members.placed > 0 || (group.verdict == EntryVerdict::QueueUnusable && knowsAllQueues(snapshot));
    if (isOutdated) {
        group.verdict = EntryVerdict::None;
        group.message.clear();
    }
    if (members.active == 0)
        group.state = EntryState::Finished;
    else if (members.placed == 0 && findQueueFault(group.queueName, state, snapshot))
        group.state = EntryState::Waiting;
    else if (isOutdated || group.gang.isUnseen)
        group.state = EntryState::Admitted;
    group.holdsQuota = group.state == EntryState::Admitted;
}

Decision decide(const Candidate &candidate, const Situation &situation)
{
    const QueueEntry &group = candidate.entry;
    if (group.holdsQuota && group.verdict == EntryVerdict::Unexplained)
        return {.stage = Stage::Scheduling,
                .reasons = {{.cause = Cause::Unscheduled, .pods = podCountOf(candidate.demand)}}};
    if (group.holdsQuota)
        return {};

    Decision decision{.stage = Stage::Configuration};
    if (const std::optional<Reason> fault =
            findQueueFault(group.queueName, situation.state, situation.snapshot))
        decision.reasons = {*fault};
    else if (group.verdict == EntryVerdict::QueueUnusable)
        decision.reasons = {{Cause::Refused}};
    else
        decision = judgeQuota(group, situation);
    decision.flavors.resize(qsizetype(candidate.demand.size()));
    if (!knowsAllQueues(situation.snapshot))
        decision.unread.append(info.queueSource);
    return decision;
}

std::optional<QStringList> boundsOn(const QueueEntry &group, const Situation &situation)
{
    if (group.verdict == EntryVerdict::QueueUnusable ||
        findQueueFault(group.queueName, situation.state, situation.snapshot))
        return std::nullopt;
    return QStringList{group.queueName} + situation.tree.above(group.queueName);
}

QuotaUse useOf(const PodSet &pods, const QueueEntry &group, qint64 priority)
{
    ResourceList amounts;
    for (const Measure &measure : measures)
        amounts.set(ResourceName(measure.resource), amountIn(pods.requests, measure));
    if (const CardFraction fraction = pods.wishes ? pods.wishes->fraction : CardFraction(); fraction.share)
        amounts.add(ResourceName::nvidiaGpu(), Quantity::fromDouble(*fraction.share).times(fraction.cards));
    constexpr qint64 lowestUnpreemptible = 100;
    QuotaUse use{{QString(), amounts}};
    if (group.verdict == EntryVerdict::OverGuarantee ||
        !group.isPreemptible.value_or(priority < lowestUnpreemptible))
        use.insert(QuotaLedger::unpreemptible, amounts);
    return use;
}

} // namespace batchscope::kai
