#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// Volcano's where it has any, else the operator's.
LoadThresholds thresholdsFor(const Snapshot &snapshot, const LoadRules &rules);
Listing<NodeRow> nodeLoads(const Snapshot &snapshot, const LoadThresholds &thresholds, Timestamp now);
NodeTotals sumNodes(const Listing<NodeRow> &nodes);

} // namespace batchscope
