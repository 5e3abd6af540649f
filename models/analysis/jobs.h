#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// Every job once, at its top-level owner, in the state that its object, queue and pods add up to.
std::vector<JobRow> topLevelJobs(const Snapshot &snapshot);

std::map<JobKey, qint64> countJobs(const std::vector<JobRow> &jobs);

} // namespace batchscope
