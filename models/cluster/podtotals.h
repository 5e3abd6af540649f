#pragma once

#include "models/cluster/records.h"

#include <QHash>
#include <QSet>

#include <deque>

namespace batchscope {

/// Sums over the pods that are on one node and have not ended.
struct NodeSum {
    int pods = 0;
    int holders = 0;    ///< Pods that ask for accelerators.
    int unreadable = 0; ///< Pods whose requests are unknown, which makes the sum unknown.
    ResourceList held;
    int sharers = 0; ///< Pods that have `shares`.
    QList<const PodRecord *> residents;
};

struct SucceededPods {
    int count = 0;
    std::optional<Timestamp> lastEnd;
};

/// The pods that name one gang, ended ones included.
struct GangPods {
    QSet<const PodRecord *> pods;
    qint64 active = 0; ///< Pods that have not ended, and are not terminating.
    qint64 placed = 0; ///< Active pods that have a node.
    qint64 succeeded = 0;
};

/// A namespace, and a name in it.
using NamespacedName = std::pair<QString, QString>;

/// The key of the pod's gang. The pod must have a `gang`. Pods that have not been put into a gang yet are
/// grouped by their owner.
NamespacedName gangKeyOf(const PodRecord &pod);

/// Sums and indexes over a table of pods, which follow each change of the table.
struct PodTotals {
    QHash<QString, NodeSum> byNode;

    QHash<Uid, SucceededPods> succeededByOwner;

    QHash<Uid, std::shared_ptr<const ScrapeTarget>> scrapeTargets;
    // Indexes of the pods that have each of these properties. The table owns the pods.
    QSet<const PodRecord *> waiting;
    QSet<const PodRecord *> queued;
    QSet<const PodRecord *> trainingOperators;
    QSet<const PodRecord *> gpuExporters;
    QSet<const PodRecord *> repelling;
    QSet<const PodRecord *> troubled;
    QSet<const PodRecord *> sharers; ///< The resident pods that have `shares`.
    /// The pods that name each shared claim, and that have or had a node.
    QHash<NamespacedName, QList<const PodRecord *>> bySharedClaim;
    /// By the scheduler's name, and then by `gangKeyOf`.
    QHash<QLatin1StringView, QHash<NamespacedName, GangPods>> gangs;

    /// Troubled pods that were deleted recently, the oldest first. They are kept because a preempted pod
    /// disappears within seconds.
    std::deque<std::shared_ptr<const PodRecord>> departed;

    const NodeSum &on(const QString &node) const;

    /// `sign` is +1 as a record arrives and -1 as it leaves.
    void count(const PodRecord &pod, int sign);
    /// `last` is how the pod looked as it was deleted.
    void noteGone(const std::shared_ptr<const PodRecord> &last);
};

} // namespace batchscope
