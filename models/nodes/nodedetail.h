#pragma once

#include "models/cluster/snapshot.h"
#include "models/cluster/trends.h"

namespace batchscope {

/// What pods use, from metrics.k8s.io, by "namespace/name". Fetched only when the operator asks.
struct PodUsage {
    QHash<QString, LoadWindow::Load> pods;
    QString problem; ///< Why some or all are missing.

    /// Takes a PodMetrics, or a list of them.
    void add(const JsonValue &answer);
    std::optional<LoadWindow::Load> of(const PodRecord &pod) const;
};

/// What runs on one node.
struct NodeDetail {
    struct Resident {
        QString pod; ///< As "namespace/name".
        QString job; ///< As "namespace/name". Empty for a pod of no job.
        LoadWindow::Load asked;
        double gpus = 0; ///< In whole GPUs.
        std::optional<LoadWindow::Load> usage;
        Uid jobUid; ///< Empty where its owner is no job, such as a Deployment without a queue.
    };

    std::vector<Resident> residents; ///< The busiest first.
    QString usageProblem;
};

NodeDetail detailOfNode(const Snapshot &snapshot, const QString &node, const PodUsage &usage);

} // namespace batchscope
