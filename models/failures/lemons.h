#pragma once

#include "models/jobs/jobindex.h"
#include "models/nodes/nodehealth.h"

namespace batchscope {

/// Finds the nodes on which unrelated jobs keep failing, and returns a problem for each by the node's name.
/// `failures` has the last failure of each job.
QHash<QString, NodeProblem> findLemons(const std::vector<FailurePtr> &failures, const JobIndex &jobs,
                                       const Snapshot &snapshot, Timestamp now);

} // namespace batchscope
