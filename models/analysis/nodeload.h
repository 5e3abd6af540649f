#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// An older sample says nothing about now.
constexpr Duration oldestUsableSample = 5min;

Listing<NodeRow> nodeLoads(const Snapshot &snapshot, const LoadThresholds &thresholds, Timestamp now);

NodeTotals sumNodes(const Listing<NodeRow> &nodes);

} // namespace batchscope
