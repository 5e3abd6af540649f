#pragma once

#include "models/cluster/listing.h"
#include "models/cluster/records.h"
#include "models/cluster/schedulerconfig.h"
#include "models/cluster/snapshot.h"
#include "models/cluster/trends.h"
#include "models/jobs/jobindex.h"
#include "models/nodes/noderows.h"
#include "models/nodes/podusage.h"

namespace batchscope {

/// Which pods could leave hot nodes, and where they would fit. It is advice: nothing is moved.
struct Rebalance {
    struct Move {
        QString pod; ///< As namespace/name.
        QString from;
        QString to;
        LoadWindow::Load load;
        bool isMeasured = true;           ///< If false, the pod's requests stand in for its usage.
        Uid jobUid;                       ///< Empty for a pod of no job, which has no progress to lose.
        QString job;                      ///< As namespace/name.
        std::optional<Duration> lostWork; ///< How long the job's pod has run.
        double gpus = 0;

        /// A sentence on the work that the move would throw away.
        QString describeCost() const;
    };
    struct Shift {
        QString node;
        CpuAndMemory before;
        CpuAndMemory after;
        bool wasHot = false;
        bool staysHot = false;
    };

    std::vector<Move> moves;
    std::vector<Shift> shifts; ///< The hot nodes, hottest first, and then the nodes that would receive pods.
    LoadThresholds thresholds;
    QString problem; ///< Why there can be no preview.
};

/// The hot nodes, hottest first, up to the number that a preview handles.
std::vector<const NodeRow *> nodesToRelieve(const Listing<NodeRow> &nodes);

Rebalance previewRebalance(const Snapshot &snapshot, const JobIndex &jobs, const Listing<NodeRow> &nodes,
                           const LoadThresholds &thresholds, const PodUsage &usage, Timestamp at);

} // namespace batchscope
