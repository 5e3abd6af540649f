#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"
#include "models/history/usagerows.h"

namespace batchscope {

/// Returns, for each GPU model, how its whole GPUs are split and how many more the waiting jobs ask for.
/// Empty unless it is known what pods hold on every node.
std::optional<std::map<QString, GpuSplit>> splitGpus(const Snapshot &snapshot, const Analysis &analysis);

} // namespace batchscope
