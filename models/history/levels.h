#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"
#include "models/metrics/observation.h"
#include "models/nodes/noderows.h"

namespace batchscope {

/// The levels that a snapshot shows throughout a span, each with the record that it was observed.

std::vector<Observation> observeObjects(const Snapshot &snapshot, const JobRows &jobs, TimeRange span);
/// The Overview's figures that no other series has.
std::vector<Observation> observeHeadlines(const Analysis &analysis, TimeRange span);
std::vector<Observation> observePools(const std::vector<NodeRow> &nodes, TimeRange span);
std::vector<Observation> observeNodes(const std::vector<NodeRow> &nodes, TimeRange span);

} // namespace batchscope
