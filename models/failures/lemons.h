#pragma once

#include "models/jobs/jobindex.h"
#include "models/nodes/nodehealth.h"

namespace batchscope {

/// The nodes on which unrelated jobs keep failing, by name. `failures` has the last one of each job.
QHash<QString, NodeProblem> findLemons(const std::vector<FailurePtr> &failures, const JobIndex &jobs,
                                       const Snapshot &snapshot, Timestamp now);

} // namespace batchscope
