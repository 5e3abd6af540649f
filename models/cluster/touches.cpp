#include "models/cluster/touches.h"

namespace batchscope {

namespace {

template <typename Record>
void moveTo(Swaps<Record> &all, Swaps<Record> &more)
{
    std::ranges::move(more, std::back_inserter(all));
}

template <typename Table>
void takeSwaps(Table &table, Swaps<typename Table::RecordType> &swaps, bool &isEverything)
{
    if (auto taken = table.takeSwaps())
        moveTo(swaps, *taken);
    else
        isEverything = true;
}

/// Takes the swaps of every table, even after one has shown a change, so that none goes on keeping its swaps.
template <typename... Tables>
bool hasAnyChanged(Tables &...tables)
{
    const auto hasChanged = [](auto &table) {
        const auto swaps = table.takeSwaps();
        return !swaps || !swaps->empty();
    };
    return std::ranges::count(std::array{hasChanged(tables)...}, true) > 0;
}

/// Whether only the queue's amounts have changed. They change with every admission, and concern only the jobs
/// that wait for that quota.
bool differOnlyInAmounts(const Swap<QueueRecord> &swap)
{
    if (!swap.before || !swap.after)
        return false;
    QueueRecord same = *swap.before;
    same.quotas = swap.after->quotas;
    same.pending = swap.after->pending;
    same.admitted = swap.after->admitted;
    return same == *swap.after;
}

/// Returns the names of the queues whose quotas have changed. Any change beyond amounts sets `isEverything`.
template <typename Table>
QSet<QString> takeQuotaChanges(Table &table, bool &isEverything)
{
    Swaps<QueueRecord> swaps;
    takeSwaps(table, swaps, isEverything);
    QSet<QString> names;
    for (const Swap<QueueRecord> &swap : swaps) {
        if (!differOnlyInAmounts(swap))
            isEverything = true;
        else if (swap.before->quotas != swap.after->quotas)
            names.insert(swap.after->name);
    }
    return names;
}

} // namespace

Touches Touches::takeFrom(Snapshot &snapshot)
{
    Touches touches;
    bool &isEverything = touches.isEverything;
    DraTables &dra = snapshot.dra;
    for (JobTable &table : snapshot.jobs)
        takeSwaps(table, touches.jobs, isEverything);
    takeSwaps(snapshot.pods, touches.pods, isEverything);
    takeSwaps(snapshot.nodes, touches.nodes, isEverything);
    takeSwaps(dra.claims, touches.claims, isEverything);
    for (SchedulerState &scheduler : snapshot.schedulers) {
        takeSwaps(scheduler.entries, touches.entries, isEverything);
        takeSwaps(scheduler.gangs, touches.entries, isEverything);
        touches.queues += takeQuotaChanges(scheduler.queues, isEverything);
        touches.hasCohorts |= !takeQuotaChanges(scheduler.cohorts, isEverything).isEmpty();
        // A LocalQueue's amounts affect no job, so only its other changes count.
        takeQuotaChanges(scheduler.localQueues, isEverything);
        isEverything |= hasAnyChanged(scheduler.flavors, scheduler.admissionChecks);
    }
    AutoscalerTables &orders = snapshot.autoscalers;
    touches.hasNodeOrders = hasAnyChanged(orders.provisioningRequests, orders.nodeClaims, orders.nodePools);
    isEverything |= hasAnyChanged(dra.slices, dra.classes, dra.templates, dra.taintRules, snapshot.runtimes,
                                  snapshot.clusterRuntimes, snapshot.namespaces, snapshot.priorityClasses);
    // One claim that cannot be read leaves the free devices of every node unknown.
    forEachVersion(touches.claims,
                   [&](const ClaimRecord &claim) { isEverything |= !claim.problem.isEmpty(); });
    return touches;
}

bool Touches::isEmpty() const
{
    return !isEverything && jobs.empty() && pods.empty() && entries.empty() && nodes.empty() &&
           claims.empty() && queues.isEmpty() && !hasCohorts && !hasNodeOrders;
}

void Touches::append(Touches later)
{
    if (isEverything || later.isEverything) {
        *this = {.isEverything = true};
        return;
    }
    moveTo(jobs, later.jobs);
    moveTo(pods, later.pods);
    moveTo(entries, later.entries);
    moveTo(nodes, later.nodes);
    moveTo(claims, later.claims);
    queues += later.queues;
    hasCohorts |= later.hasCohorts;
    hasNodeOrders |= later.hasNodeOrders;
}

} // namespace batchscope
