#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// Kueue's and Volcano's queues by name, and how much each could ever get.
class Quotas
{
public:
    explicit Quotas(const Snapshot &snapshot);

    const QueueRecord *localQueue(const QString &namespaceName, const QString &name) const;
    const QueueRecord *clusterQueue(const QString &name) const { return m_clusterQueues.value(name); }
    const QueueRecord *volcanoQueue(const QString &name) const { return m_volcanoQueues.value(name); }
    /// The name of the ClusterQueue that it holds quota in, or waits for.
    QString clusterQueueOf(const WorkloadRecord &workload) const;

    /// Its cohort, then that cohort's parents.
    QStringList cohortsOf(const QueueRecord &queue) const;
    QStringList volcanoParentsOf(const QueueRecord &queue) const;
    /// Its own quota and all that it may borrow, over every flavor. Nothing if that cannot be known.
    std::optional<Quantity> mostFor(const QueueRecord &queue, const QString &resource) const;

private:
    struct Offer {
        const QueueRecord *lender;
        const Quota *quota;
        Quantity amount;
    };

    /// What a cohort and all below it would lend.
    const std::vector<Offer> &offersBelow(const QString &root) const;
    Quantity lendable(const QueueRecord &borrower, const Quota &quota) const;

    const Snapshot &m_snapshot;
    QHash<QString, const QueueRecord *> m_localQueues;
    QHash<QString, const QueueRecord *> m_clusterQueues;
    QHash<QString, const QueueRecord *> m_cohorts;
    QHash<QString, const QueueRecord *> m_volcanoQueues;
    mutable std::map<QString, std::vector<Offer>> m_offers;
    mutable QHash<std::pair<QString, QString>, std::optional<Quantity>> m_most;
};

/// "16 GPUs", "2.5 cores", "64 GiB of memory".
QString describeAmount(const QString &resource, Quantity amount);

} // namespace batchscope
