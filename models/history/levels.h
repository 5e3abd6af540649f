#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"
#include "models/metrics/observation.h"
#include "models/nodes/noderows.h"

namespace batchscope {

/// Returns the job counts that the snapshot shows, as levels that hold throughout `span`. It adds an
/// observation for each kind of object that was being recorded.

std::vector<Observation> observeObjects(const Snapshot &snapshot, const JobRows &jobs, TimeRange span);
/// The Overview's figures that no other series has.
std::vector<Observation> observeHeadlines(const Analysis &analysis, TimeRange span);
std::vector<Observation> observePools(const std::vector<NodeRow> &nodes, TimeRange span);
std::vector<Observation> observeNodes(const std::vector<NodeRow> &nodes, TimeRange span);

} // namespace batchscope
