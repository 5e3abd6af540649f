#pragma once

#include "models/cluster/records.h"

#include <QHash>
#include <QSet>

#include <deque>

namespace batchscope {

struct PodSum {
    int pods = 0;
    int running = 0;
    int terminating = 0; ///< These do not count as running.
    int holders = 0;     ///< Of accelerators.
    int unreadable = 0;  ///< Pods whose requests are unknown, which makes the sum unknown.
};

struct LineageSum : PodSum {
    Quantity gpusHeld; ///< By pods that are bound to a node.
    QStringList nodes; ///< That of each such pod.
};

struct NodeSum : PodSum {
    ResourceList held;
    int claimants = 0; ///< Through DRA.
    QList<const PodRecord *> residents;
};

struct SucceededPods {
    int count = 0;
    std::optional<Timestamp> lastEnd;
};

/// Sums over the pods that have not ended, per node and per job, and which of them serve /metrics.
struct PodTotals {
    QHash<QString, NodeSum> byNode;
    QHash<PodLineage, LineageSum> byLineage;
    QHash<Uid, SucceededPods> succeededByOwner;
    QHash<Uid, std::shared_ptr<const ScrapeTarget>> scrapeTargets;
    // The pods that have these parts. Their table owns them.
    QSet<const PodRecord *> waiting;
    QSet<const PodRecord *> queued;
    QSet<const PodRecord *> trainingOperators;
    QSet<const PodRecord *> gpuExporters;
    QSet<const PodRecord *> repelling;
    QSet<const PodRecord *> troubled;

    /// Troubled pods that were deleted lately, the oldest first. A preempted pod goes within seconds.
    std::deque<std::shared_ptr<const PodRecord>> departed;

    const NodeSum &on(const QString &node) const;

    /// `sign` is +1 as a record arrives and -1 as it leaves.
    void count(const PodRecord &pod, int sign);
    /// `last` is how the pod looked as it was deleted.
    void noteGone(const std::shared_ptr<const PodRecord> &last);
};

} // namespace batchscope
