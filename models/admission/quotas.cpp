#include "models/admission/quotas.h"

#include "models/cluster/requests.h"
#include "models/support/format.h"

namespace batchscope {
namespace {

QHash<QString, const QueueRecord *> byName(const RecordTable<QueueRecord> &table)
{
    QHash<QString, const QueueRecord *> queues;
    for (const auto &queue : table.records())
        queues.insert(queue->namespaceName.isEmpty() ? queue->name
                                                     : queue->namespaceName + u'/' + queue->name,
                      queue.get());
    return queues;
}

QStringList chainAbove(const QueueRecord &queue, const QHash<QString, const QueueRecord *> &parents)
{
    QStringList chain;
    // A parent needs no object, and a cycle of them ends where it repeats.
    for (const QueueRecord *member = &queue;
         member && !member->parent.isEmpty() && !chain.contains(member->parent);
         member = parents.value(member->parent))
        chain.append(member->parent);
    return chain;
}

} // namespace

Quotas::Quotas(const Snapshot &snapshot)
    : m_snapshot(snapshot),
      m_localQueues(byName(snapshot.localQueues)),
      m_clusterQueues(byName(snapshot.clusterQueues)),
      m_cohorts(byName(snapshot.cohorts)),
      m_volcanoQueues(byName(snapshot.volcanoQueues))
{
}

const QueueRecord *Quotas::localQueue(const QString &namespaceName, const QString &name) const
{
    return m_localQueues.value(namespaceName + u'/' + name);
}

QString Quotas::clusterQueueOf(const WorkloadRecord &workload) const
{
    const QueueRecord *local = localQueue(workload.namespaceName, workload.queue);
    return workload.clusterQueue.isEmpty() && local ? local->parent : workload.clusterQueue;
}

QStringList Quotas::cohortsOf(const QueueRecord &queue) const
{
    return chainAbove(queue, m_cohorts);
}

QStringList Quotas::volcanoParentsOf(const QueueRecord &queue) const
{
    return chainAbove(queue, m_volcanoQueues);
}

const std::vector<Quotas::Offer> &Quotas::offersBelow(const QString &root) const
{
    const auto [entry, isNew] = m_offers.try_emplace(root);
    if (!isNew)
        return entry->second;
    for (const auto *members : {&m_clusterQueues, &m_cohorts}) {
        const bool areCohorts = members == &m_cohorts;
        for (const QueueRecord *lender : *members) {
            if (!(areCohorts && lender->name == root) && !cohortsOf(*lender).contains(root))
                continue;
            for (const Quota &quota : lender->quotas) {
                const Quantity nominal = quota.nominal.value_or(Quantity());
                entry->second.push_back(
                    {lender, &quota,
                     areCohorts ? nominal : std::min(nominal, quota.lendingLimit.value_or(nominal))});
            }
        }
    }
    return entry->second;
}

/// An upper bound: limits between cohorts are left out, so that no job is wrongly called too large.
Quantity Quotas::lendable(const QueueRecord &borrower, const Quota &quota) const
{
    Quantity total;
    for (const auto &[lender, theirs, amount] : offersBelow(cohortsOf(borrower).constLast())) {
        if (lender != &borrower && theirs->flavor == quota.flavor && theirs->resource == quota.resource)
            total += amount;
    }
    return std::min(total, quota.borrowingLimit.value_or(total));
}

std::optional<Quantity> Quotas::mostFor(const QueueRecord &queue, const QString &resource) const
{
    if (const auto known = m_most.constFind({queue.name, resource}); known != m_most.cend())
        return *known;
    const bool borrows = !queue.parent.isEmpty();
    std::optional<Quantity> most = Quantity();
    for (const Quota &quota : queue.quotas) {
        if (quota.resource == resource)
            *most += quota.nominal.value_or(Quantity()) + (borrows ? lendable(queue, quota) : Quantity());
    }
    if (!queue.problem.isEmpty() ||
        (borrows && m_snapshot.source(sources::cohorts).coverageOf({}) != Coverage::All))
        most.reset();
    return m_most[{queue.name, resource}] = most;
}

QString describeAmount(const QString &resource, Quantity amount)
{
    if (isGpuResource(resource.toStdString()))
        return countOf(amount.units(), "GPU", "GPUs");
    if (resource == u"cpu")
        return tr("%1 cores").arg(formatDecimal(amount.roundedToMillis()));
    return tr("%1 of %2")
        .arg(resource == u"memory" ? formatBytes(amount.roundedToUnits()) : formatCount(amount.units()),
             resource);
}

} // namespace batchscope
