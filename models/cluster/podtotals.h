#pragma once

#include "models/cluster/records.h"

#include <QHash>
#include <QSet>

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

/// Sums over the pods that have not ended, per node and per job, and which of them serve /metrics.
struct PodTotals {
    QHash<QString, NodeSum> byNode;
    QHash<PodLineage, LineageSum> byLineage;
    QHash<Uid, int> succeededByOwner;
    QHash<Uid, std::shared_ptr<const ScrapeTarget>> scrapeTargets;
    // The pods that have these parts. Their table owns them.
    QSet<const PodRecord *> waiting;
    QSet<const PodRecord *> queued;
    QSet<const PodRecord *> trainingOperators;
    QSet<const PodRecord *> gpuExporters;
    QSet<const PodRecord *> repelling;

    const NodeSum &on(const QString &node) const;

    /// `sign` is +1 as a record arrives and -1 as it leaves.
    void count(const PodRecord &pod, int sign);
};

} // namespace batchscope
