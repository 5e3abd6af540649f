#pragma once

#include "models/admission/quotas.h"
#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"
#include "models/support/settings.h"

namespace batchscope {

/// Findings that rest on measured load.

/// Adds `idle-gpus` to the jobs that have it.
void findIdleGpus(const Snapshot &snapshot, const Quotas &quotas, const LoadRules &rules, Timestamp now,
                  std::vector<JobRow> &jobs);
/// `hot-node` and `inert-plugin`.
std::vector<Finding> findNodeTrouble(const Snapshot &snapshot, const Listing<NodeRow> &nodes,
                                     const LoadThresholds &thresholds);

} // namespace batchscope
