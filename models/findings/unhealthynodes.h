#pragma once

#include "models/cluster/listing.h"
#include "models/findings/finding.h"
#include "models/jobs/jobindex.h"
#include "models/nodes/noderows.h"
#include "models/support/kubectltarget.h"

namespace batchscope {

/// A finding for each faulty or suspect node, which names the jobs that have pods there.
std::vector<Finding> findUnhealthyNodes(const Listing<NodeRow> &nodes, const JobIndex &jobs,
                                        const Snapshot &snapshot, const KubectlTarget &kubectl);

/// The kubectl command that keeps new pods off the node. Empty if the node is neither suspect nor faulty, or
/// is already cordoned.
QString cordonCommandFor(const NodeRow &node, const KubectlTarget &kubectl);

} // namespace batchscope
