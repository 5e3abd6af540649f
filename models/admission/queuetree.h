#pragma once

#include "models/admission/loan.h"
#include "models/admission/quotaledger.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// What a queue can get of one flavor. The amounts are in step with the resources of its group, and each is
/// empty if it cannot be known.
struct FlavorOffer {
    struct Amount {
        std::optional<Quantity> most;      ///< If nobody held any.
        std::optional<Quantity> available; ///< Now, borrowing included.
        std::shared_ptr<const Loan> loan;  ///< Null unless this queue has lent quota of its own.
    };

    QString name;
    const FlavorRecord *record = nullptr; ///< Null if it is not known.
    QList<Amount> amounts;
};

/// Resources that a pod set takes from one flavor.
struct ResourceGroup {
    QList<ResourceName> resources;
    QList<FlavorOffer> flavors; ///< In the order in which they are tried.
};

/// One scheduler's queues, and the quota that each has left. Copy it and change the copy to try something
/// out. It lasts as long as the snapshot is unchanged.
class QueueTree
{
public:
    enum class Sharing {
        /// Queues lend and borrow through the cohorts above them, within their limits.
        ThroughCohorts,
        /// A queue's parent is another queue, and only its own ceiling is sure to hold it back.
        UpToCeiling
    };

    QueueTree(const Snapshot &snapshot, const SchedulerState &scheduler, Sharing sharing);

    /// Both are null for one that is not known.
    const QueueRecord *queue(const QString &name) const;
    const QueueRecord *localQueue(const QString &namespaceName, const QString &name) const;
    /// Whether a queue that is not known does not exist.
    bool knowsAllQueues() const { return m_knowsAllQueues; }
    bool knowsLocalQueuesIn(const QString &namespaceName) const;
    const QHash<QString, Quantity> &guarantees() const { return m_guarantees; }
    /// What gangs that were let in, and have no nodes yet, are promised in a queue and in those below it.
    ResourceList promisedIn(const QString &queue) const { return m_promised.value(queue); }
    const ResourceList &promisedInAll() const { return m_promisedInAll; }

    /// Its cohort or parent, then theirs.
    QStringList above(const QString &queue) const;
    /// Whether one of those above it is its own ancestor.
    bool isBelowCycle(const QString &queue) const;
    /// Whether quota that one gives up could go to the other.
    bool sharesQuota(const QString &one, const QString &other) const;

    /// Whether the queue and all that it shares quota with can be read.
    bool knowsLendersOf(const QString &queue) const;
    /// With its use as it is now. Nothing if the queue does not list it.
    std::optional<Quota> quotaOf(const QString &queue, const QString &flavor, const QString &resource) const;
    /// All that the queue has quota for.
    QList<ResourceGroup> offersTo(const QString &queue) const;
    /// What the queue could get if nobody held any. Nothing if that cannot be known, or has no limit.
    std::optional<Quantity> mostFor(const QString &queue, const QString &flavor,
                                    const QString &resource) const;
    /// What it could get now, borrowing included. Nothing if that cannot be known.
    std::optional<Quantity> available(const QString &queue, const QString &flavor,
                                      const QString &resource) const;

    /// Null unless others borrow so much that the queue cannot use all of its own quota.
    std::shared_ptr<const Loan> loanOf(const QString &queue, const QString &flavor,
                                       const QString &resource) const;

    /// It does not check that there is room. Where a queue's parent is a queue, that is charged too.
    void reserve(const QString &queue, const QuotaUse &use);
    void release(const QString &queue, const QuotaUse &use);
    /// Keeps quota for a gang that has no nodes yet.
    void promise(const QString &queue, const ResourceList &amounts);

    /// Of a queue, or else of a cohort, that lists it. A ceiling that is lower rises with it.
    void setNominal(const QString &name, const QString &flavor, const QString &resource, Quantity nominal);

    const QuotaLedger &ledger() const { return m_ledger; }
    /// The reference is good for changes only until the tree is next asked something.
    QuotaLedger &changeLedger();

private:
    std::optional<Quantity> reachFor(const QString &queue, const QString &flavor, const QString &resource,
                                     bool countsUse) const;
    QString parentOf(const QString &name, bool isQueue) const;
    QStringList borrowersBeside(const QString &queue, const Quota &like) const;
    void addUse(const QString &queue, const QuotaUse &use, qint64 sign);

    Sharing m_sharing;
    QuotaLedger m_ledger;
    QHash<QuotaLedger::Index, Quota> m_changedQuotas; ///< By account.
    const NameIndex<FlavorRecord> *m_flavors;

    QHash<std::pair<QString, QString>, const QueueRecord *> m_localQueues;
    QHash<QString, Quantity> m_guarantees; ///< By resource, over the queues that have none below them.
    QHash<QString, ResourceList> m_promised;
    ResourceList m_promisedInAll;
    const Source *m_localQueueSource;
    bool m_knowsAllQueues;
    bool m_knowsAllCohorts;
    // Every job that waits asks for these. Any change of use empties them.
    using CohortFlavorAndResource = std::pair<QString, std::pair<QString, QString>>;

    mutable QHash<CohortFlavorAndResource, QStringList> m_borrowers;
    mutable QHash<QString, QList<ResourceGroup>> m_offers;
};

} // namespace batchscope
