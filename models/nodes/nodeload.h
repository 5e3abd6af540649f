#pragma once

#include "models/cluster/listing.h"
#include "models/cluster/snapshot.h"
#include "models/nodes/noderows.h"
#include "models/support/settings.h"

namespace batchscope {

/// A scheduler's where it has a plugin that may act on them, else the operator's.
LoadThresholds thresholdsFor(const Snapshot &snapshot, const LoadRules &rules);
/// `lemons` has the problems that the failures of jobs show, by node.
Listing<NodeRow> nodeLoads(const Snapshot &snapshot, const LoadThresholds &thresholds, Timestamp now,
                           const QHash<QString, NodeProblem> &lemons = {});
NodeRow loadOf(const NodeRecord &record, const Snapshot &snapshot, const LoadThresholds &thresholds,
               Timestamp now, const QHash<QString, NodeProblem> &lemons);
/// Nothing where its use is unknown.
std::optional<NodeLoad> classifyLoad(const NodeRow &node, const LoadThresholds &thresholds);

NodeTotals sumNodes(const Listing<NodeRow> &nodes);

} // namespace batchscope
