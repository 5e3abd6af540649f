#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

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
    const QueueRecord *queue(const QString &name) const { return m_queues.value(name).record; }
    const QueueRecord *localQueue(const QString &namespaceName, const QString &name) const;
    /// Whether a queue that is not known does not exist.
    bool knowsAllQueues() const { return m_knowsAllQueues; }
    bool knowsLocalQueuesIn(const QString &namespaceName) const;

    /// Its cohort or parent, then theirs.
    QStringList above(const QString &queue) const;
    /// Whether quota that one gives up could go to the other.
    bool sharesQuota(const QString &one, const QString &other) const;

    /// What the queue could get if nobody held any, over every flavor. Nothing if that cannot be known.
    std::optional<Quantity> mostFor(const QString &queue, const QString &resource) const;
    /// What it could get now, borrowing included. Nothing if that cannot be known.
    std::optional<Quantity> available(const QString &queue, const QString &flavor,
                                      const QString &resource) const;
    /// The GPUs of its nominal quota that it does not use.
    std::optional<Quantity> ownFreeGpus(const QString &queue) const;

    /// Takes each resource from the first flavor that is not known to lack it, or else changes nothing.
    /// Resources for which the queue has no quota are passed over.
    bool reserve(const QString &queue, const ResourceList &requests);
    void release(const QString &queue, const QuotaUse &use);

private:
    struct Member {
        const QueueRecord *record = nullptr; ///< Null for a cohort that only its members name.
        QString parent;
        QList<Quota> quotas;
        QStringList queuesBelow;
        QStringList cohortsBelow;
        bool isQueue = false;
    };
    /// Of one flavor and resource, for a member and all below it.
    struct Balance {
        Quantity quota;
        Quantity keptBack; ///< The part that its lending limit keeps from its parent.
        Quantity used;
        bool isQuotaKnown = true;
        bool isUseKnown = true;
        std::optional<Quantity> borrowingLimit;
    };
    enum class Usage { AsItIs, None };

    bool knowsLendersOf(const QString &queue) const;
    Balance balanceOf(const Member &member, const Quota &like) const;
    Balance balanceOfCohort(const QString &name, const Quota &like) const;
    std::optional<Quantity> reachOf(const Member &member, const Balance &balance, const Quota &like,
                                    Usage usage) const;
    void addUse(const QString &queue, const QString &flavor, const QString &resource, Quantity amount);

    Sharing m_sharing;
    QHash<QString, Member> m_queues;
    QHash<QString, Member> m_cohorts;
    QHash<std::pair<QString, QString>, const QueueRecord *> m_localQueues;
    const Source *m_localQueueSource;
    bool m_knowsAllQueues;
    bool m_knowsAllCohorts;
    /// By cohort, flavor and resource. Any change of use empties it.
    mutable QHash<std::pair<QString, std::pair<QString, QString>>, Balance> m_balances;
    /// Every job that waits asks for these, and use does not change them.
    mutable QHash<std::pair<QString, QString>, std::optional<Quantity>> m_most;
};

} // namespace batchscope
