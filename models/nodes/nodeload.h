#pragma once

#include "models/cluster/listing.h"
#include "models/cluster/snapshot.h"
#include "models/nodes/noderows.h"
#include "models/support/settings.h"

namespace batchscope {

/// The thresholds of a scheduler's load-aware plugin, if there is one that may act. Otherwise the operator's
/// own, from `rules`.
LoadThresholds thresholdsFor(const Snapshot &snapshot, const LoadRules &rules);
/// A row for each node, sorted by name. `lemons` has the problems that the failures of jobs show, by node.
Listing<NodeRow> nodeLoads(const Snapshot &snapshot, const LoadThresholds &thresholds, Timestamp now,
                           const QHash<QString, NodeProblem> &lemons = {});
NodeRow loadOf(const NodeRecord &record, const Snapshot &snapshot, const LoadThresholds &thresholds,
               Timestamp now, const QHash<QString, NodeProblem> &lemons);
/// Empty if the node's load is not known well enough to classify it.
std::optional<NodeLoad> classifyLoad(const NodeRow &node, const LoadThresholds &thresholds);

NodeTotals sumNodes(const Listing<NodeRow> &nodes);

} // namespace batchscope
