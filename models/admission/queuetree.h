#pragma once

#include "models/admission/loan.h"
#include "models/admission/quotaledger.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// What a queue can get of one flavor. `amounts` has an item for each resource of the ResourceGroup, in the
/// same order. A quantity is empty if it cannot be known.
struct FlavorOffer {
    struct Amount {
        std::optional<Quantity> most;      ///< What the queue could get if no job held any quota.
        std::optional<Quantity> available; ///< What the queue can get now, borrowing included.
        std::shared_ptr<const Loan> loan;  ///< Null unless this queue has lent quota of its own.
    };

    QString name;
    const FlavorRecord *record = nullptr; ///< Null if the flavor is missing or cannot be read.
    QList<Amount> amounts;
};

/// Resources that a pod set takes from one flavor.
struct ResourceGroup {
    QList<ResourceName> resources;
    QList<FlavorOffer> flavors; ///< In the order in which they are tried.
};

/// One scheduler's queues, and the quota that each has left. Copy it and change the copy to try something
/// out. It is valid only while the snapshot is unchanged.
class QueueTree
{
public:
    enum class Sharing {
        /// Queues lend and borrow through the cohorts above them, within their limits.
        ThroughCohorts,
        /// A queue's parent is another queue, and only a ceiling is sure to limit a queue's use.
        UpToCeiling
    };

    QueueTree(const Snapshot &snapshot, const SchedulerState &scheduler, Sharing sharing);

    /// Null if the queue is missing or cannot be read.
    const QueueRecord *queue(const QString &name) const;
    /// Null if the local queue is missing or cannot be read.
    const QueueRecord *localQueue(const QString &namespaceName, const QString &name) const;
    /// Whether every queue can be read, so that a queue which is not found does not exist.
    bool knowsAllQueues() const { return m_knowsAllQueues; }
    bool knowsLocalQueuesIn(const QString &namespaceName) const;
    const QHash<QString, Quantity> &guarantees() const { return m_guarantees; }
    /// The quota that is kept, in the queue and in those below it, for admitted gangs that have no nodes yet.
    ResourceList promisedIn(const QString &queue) const { return m_promised.value(queue); }
    const ResourceList &promisedInAll() const { return m_promisedInAll; }

    /// The queue's cohorts or parent queues, from the nearest up.
    QStringList above(const QString &queue) const;
    /// Whether one of the cohorts above the queue is its own ancestor.
    bool isBelowCycle(const QString &queue) const;
    /// Whether quota that one queue frees could go to the other queue.
    bool sharesQuota(const QString &one, const QString &other) const;

    /// Whether the queue can be read, along with every queue and cohort that it shares quota with.
    bool knowsLendersOf(const QString &queue) const;
    /// The quota, with any changes made to this tree. Empty if the queue does not list that flavor and
    /// resource.
    std::optional<Quota> quotaOf(const QString &queue, const QString &flavor, const QString &resource) const;
    /// What the queue can get of every flavor and resource that it has quota for.
    QList<ResourceGroup> offersTo(const QString &queue) const;
    /// What the queue could get if no job held any quota. Empty if that cannot be known, or has no limit.
    std::optional<Quantity> mostFor(const QString &queue, const QString &flavor,
                                    const QString &resource) const;
    /// What the queue could get now, borrowing included. Empty if that cannot be known, or has no limit.
    std::optional<Quantity> available(const QString &queue, const QString &flavor,
                                      const QString &resource) const;

    /// Null unless others borrow so much that the queue cannot use all of its own quota.
    std::shared_ptr<const Loan> loanOf(const QString &queue, const QString &flavor,
                                       const QString &resource) const;

    /// Adds `use` to the queue, without checking that there is room. Parent queues are charged too.
    void reserve(const QString &queue, const QuotaUse &use);
    void release(const QString &queue, const QuotaUse &use);
    /// Keeps quota for a gang that has no nodes yet.
    void promise(const QString &queue, const ResourceList &amounts);

    /// Changes the nominal quota of the queue of that name, or else of the cohort. A lower ceiling rises with
    /// it. Does nothing if there is no such quota.
    void setNominal(const QString &name, const QString &flavor, const QString &resource, Quantity nominal);

    const QuotaLedger &ledger() const { return m_ledger; }
    /// Clears the tree's caches, and returns the ledger to change. Do not change it through this reference
    /// after the next query of the tree, since that fills the caches again.
    QuotaLedger &changeLedger();

private:
    std::optional<Quantity> reachFor(const QString &queue, const QString &flavor, const QString &resource,
                                     bool countsUse) const;
    QString parentOf(const QString &name, bool isQueue) const;
    QStringList borrowersBeside(const QString &queue, const Quota &like) const;
    void addUse(const QString &queue, const QuotaUse &use, qint64 sign);

    Sharing m_sharing;
    QuotaLedger m_ledger;
    QHash<QuotaLedger::Index, Quota> m_changedQuotas; ///< The quotas that `setNominal` changed, by account.
    const NameIndex<FlavorRecord> *m_flavors;

    QHash<std::pair<QString, QString>, const QueueRecord *> m_localQueues;
    /// The guarantees of the queues without children, added up by resource.
    QHash<QString, Quantity> m_guarantees;
    QHash<QString, ResourceList> m_promised;
    ResourceList m_promisedInAll;
    const Source *m_localQueueSource;
    bool m_knowsAllQueues;
    bool m_knowsAllCohorts;
    // Caches, since every waiting job asks for these. Any change of the ledger clears them.
    using CohortFlavorAndResource = std::pair<QString, std::pair<QString, QString>>;

    mutable QHash<CohortFlavorAndResource, QStringList> m_borrowers;
    mutable QHash<QString, QList<ResourceGroup>> m_offers;
};

} // namespace batchscope
