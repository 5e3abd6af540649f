#include "models/schedulers/volcano/volcanoadmission.h"

#include "models/schedulers/volcano/volcanoconfig.h"
#include "models/schedulers/volcano/volcanonames.h"

namespace batchscope::volcano {
namespace {

/// The least of the resource that `needed` of these pods take, whichever of them Volcano picks.
Quantity leastOf(const ResourceName &resource, const Demand &demand, qint64 needed,
                 const QMap<QString, qint64> &byTask)
{
    Quantity sum;
    std::vector<std::pair<Quantity, qint64>> others;
    for (const PodSet &set : demand) {
        const qint64 own =
            std::min({byTask.value(set.name.toLower(), byTask.value(set.name)), set.count, needed});
        sum += set.requests[resource].times(own);
        needed -= own;
        others.emplace_back(set.requests[resource], set.count - own);
    }
    std::ranges::sort(others);
    for (const auto &[each, count] : others) {
        const qint64 taken = std::min(count, needed);
        sum += each.times(taken);
        needed -= taken;
    }
    return sum;
}

/// What the gang needs before any more of its pods can start. It also looks at the pods, since a PodGroup's
/// minResources leaves out what a template has only as a limit.
ResourceList leastNeededBy(const Candidate &candidate)
{
    const Gang &gang = candidate.entry.gang;
    const bool isLetIn = candidate.entry.holdsQuota;
    qint64 byTasks = 0;
    for (const qint64 count : gang.leastByPodSet)
        byTasks += count;
    // Volcano holds each task to its own minimum only if the gang's minimum covers them all.
    const QMap<QString, qint64> byTask =
        !isLetIn && byTasks <= gang.leastPods ? gang.leastByPodSet : QMap<QString, qint64>();
    const qint64 needed = std::max(gang.leastPods - candidate.placedPods, qint64(1));

    ResourceList named;
    for (const PodSet &set : candidate.demand)
        named.raiseTo(set.requests);
    ResourceList least = isLetIn ? ResourceList() : gang.leastResources;
    for (const ResourceList::Entry &entry : named)
        least.set(entry.name,
                  std::max(least[entry.name], leastOf(entry.name, candidate.demand, needed, byTask)));
    return least;
}

/// One limit on a queue's use of a resource.
struct Ceiling {
    QString queue;
    bool isCluster = false;
    Quantity most;
    std::optional<Quantity> left;
    Quantity promised; ///< What has been taken off `left` for gangs that have no nodes yet.
};

/// A queue can have all of the cluster, less what is guaranteed to the others.
std::optional<Ceiling> clusterCeilingOf(const QueueRecord &queue, const ResourceName &resource,
                                        const Situation &situation)
{
    const std::optional<Quantity> total = situation.space.totalOf(resource);
    if (!total)
        return std::nullopt;
    const std::optional<Quota> quota = situation.tree.quotaOf(queue.name, {}, resource.text());
    const Quantity unguaranteed =
        std::max(*total - situation.tree.guarantees().value(resource.text()), Quantity());
    const Quantity most = std::min(unguaranteed + (quota ? quota->guaranteed : Quantity()), *total);
    const std::optional<Quantity> used = quota ? quota->used : Quantity();
    return Ceiling{queue.name, true, most,
                   used ? std::optional(std::max(most - *used, Quantity())) : std::nullopt};
}

std::vector<Ceiling> ceilingsOf(const Candidate &candidate, const QueueRecord &queue,
                                const ResourceName &resource, const Situation &situation)
{
    const std::optional<QuotaRules> &rules = situation.state.quotaRules;
    const QStringList above =
        rules && rules->ceilingsAreInherited ? situation.tree.above(queue.name) : QStringList();
    std::vector<Ceiling> ceilings;
    for (const QString &name : QStringList{queue.name} + above) {
        if (const std::optional<Quantity> most = situation.tree.mostFor(name, {}, resource.text()))
            ceilings.push_back({name, false, *most, situation.tree.available(name, {}, resource.text())});
    }
    // The cluster's size and the promises to other gangs hold back only a waiting PodGroup whose minResources
    // has this resource. Once the group is admitted, the room on nodes decides.
    const QueueEntry &group = candidate.entry;
    if (group.holdsQuota || group.gang.leastResources[resource] <= Quantity())
        return ceilings;
    if (const std::optional<Ceiling> cluster = clusterCeilingOf(queue, resource, situation))
        ceilings.push_back(*cluster);
    for (Ceiling &ceiling : ceilings) {
        if (!ceiling.left)
            continue;
        ceiling.promised = std::min(situation.tree.promisedIn(ceiling.queue)[resource], *ceiling.left);
        *ceiling.left -= ceiling.promised;
    }
    return ceilings;
}

Decision judgeQuota(const Candidate &candidate, const QueueRecord &queue, const Situation &situation)
{
    std::vector<Reason> exceeded;
    std::vector<Reason> lacking;
    const ResourceList least = leastNeededBy(candidate);
    for (const auto &[resource, asked] : least) {
        const std::vector<Ceiling> ceilings = ceilingsOf(candidate, queue, resource, situation);
        if (asked <= Quantity() || ceilings.empty())
            continue;
        const Ceiling lowest = std::ranges::min(ceilings, {}, &Ceiling::most);
        const Ceiling fullest =
            std::ranges::min(ceilings, {}, [](const Ceiling &one) { return one.left.value_or(one.most); });
        if (asked > lowest.most) {
            exceeded.push_back({.cause = lowest.isCluster ? Cause::ExceedsCluster : Cause::ExceedsQuota,
                                .subject = lowest.queue,
                                .resource = resource,
                                .asked = asked,
                                .available = lowest.most});
        } else if (fullest.left && asked > fullest.left) {
            lacking.push_back({.cause = fullest.isCluster ? Cause::ClusterShort : Cause::QuotaShort,
                               .subject = fullest.queue,
                               .resource = resource,
                               .asked = asked,
                               .available = fullest.left,
                               .promised = fullest.promised});
        }
    }

    Decision decision{.stage = exceeded.empty() ? Stage::Quota : Stage::Configuration};
    decision.reasons = exceeded.empty() ? std::move(lacking) : std::move(exceeded);
    putDevicesFirst(decision.reasons);
    if (decision.reasons.empty())
        decision.use = QuotaUse{{QString(), least}};
    return decision;
}

/// Rounds the amount down to whole units. CPU stays as it is, since pods can use parts of a core.
Quantity usablePartOf(Quantity amount, const ResourceName &resource)
{
    const Quantity roundedUp = Quantity::fromUnits(amount.units());
    return resource.kind() == ResourceKind::Cpu || roundedUp == amount ? amount
                                                                       : roundedUp - Quantity::fromUnits(1);
}

/// The reasons why the overcommit plugin keeps a PodGroup out. It does so if the group's minimum, with all
/// that is held or promised, exceeds `percent` of the cluster.
std::vector<Reason> findOvercommitment(const QueueEntry &group, qint64 percent, const Situation &situation)
{
    std::vector<Reason> reasons;
    for (const auto &[resource, asked] : group.gang.leastResources) {
        const std::optional<Quantity> total = situation.space.totalOf(resource);
        const std::optional<Quantity> held = situation.space.heldOf(resource);
        if (!total || !held || resource.kind() == ResourceKind::PodSlots)
            continue;
        const Quantity limit = total->times(percent).dividedBy(100);
        // The group could never fit, so leave it to the check of nodes to say why.
        if (asked > limit)
            return {};
        const Quantity unheld = std::max(limit - *held, Quantity());
        const Quantity promised = std::min(situation.tree.promisedInAll()[resource], unheld);
        if (asked > unheld - promised)
            reasons.push_back({.cause = Cause::Overcommitted,
                               .resource = resource,
                               .asked = asked,
                               .available = usablePartOf(unheld - promised, resource),
                               .promised = usablePartOf(promised, resource)});
    }
    putDevicesFirst(reasons);
    return reasons;
}

/// Adds the overcommit plugin's reasons. If the configuration cannot be read, and the stock plugin would hold
/// the group back, it only lists the configuration as unread.
void addOvercommitment(Decision &decision, const QueueEntry &group, const Situation &situation)
{
    const std::optional<QuotaRules> &rules = situation.state.quotaRules;
    const std::optional<qint64> percent = rules ? rules->overcommitPercent : stockOvercommitPercent;
    if (!percent || group.holdsQuota || !group.problem.isEmpty() || !decision.reasons.empty())
        return;
    std::vector<Reason> reasons = findOvercommitment(group, *percent, situation);
    if (reasons.empty())
        return;
    if (rules)
        decision = {.reasons = std::move(reasons)};
    else
        decision.unread.append(info.configurationSource);
}

} // namespace

Decision decide(const Candidate &candidate, const Situation &situation)
{
    const QString &name = candidate.entry.queueName;
    const QueueRecord *queue = situation.tree.queue(name);
    if (!queue && situation.tree.knowsAllQueues())
        return {.stage = Stage::Configuration, .reasons = {{Cause::NoSuchQueue, name}}};
    if (queue && queue->isStopped)
        return {.stage = Stage::Configuration, .reasons = {{Cause::QueueStopped, name}}};

    const std::optional<QuotaRules> &rules = situation.state.quotaRules;
    const bool canModel = queue && queue->problem.isEmpty() && candidate.entry.problem.isEmpty();
    Decision decision = canModel && (!rules || rules->enforcesCeilings)
                            ? judgeQuota(candidate, *queue, situation)
                            : Decision();
    addOvercommitment(decision, candidate.entry, situation);
    decision.flavors.resize(qsizetype(candidate.demand.size()));
    if (!queue)
        decision.unread.append(info.queueSource);
    // Only the configuration tells whether a parent's capability applies. The root does not count, since it
    // has no capability unless somebody gave it one.
    else if (!rules && decision.reasons.empty() && situation.tree.above(name).size() > 1)
        decision.unread.append(info.configurationSource);
    decision.unread.removeDuplicates();
    return decision;
}

std::optional<QStringList> boundsOn(const Candidate &candidate, const Situation &situation)
{
    if (!decide(candidate, situation).reasons.empty())
        return std::nullopt;
    const std::optional<QuotaRules> &rules = situation.state.quotaRules;
    if (rules && !rules->enforcesCeilings)
        return QStringList();
    const QString &queue = candidate.entry.queueName;
    return QStringList{queue} +
           (rules && rules->ceilingsAreInherited ? situation.tree.above(queue) : QStringList());
}

} // namespace batchscope::volcano
