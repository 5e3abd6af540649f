#pragma once

#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"
#include "models/nodes/podusage.h"

namespace batchscope {

/// Adds one sample to the use of each job that has running pods: their CPU and memory from `usage`, and their
/// GPUs from the snapshot's readings. It forgets the jobs that have been gone for a while.
void sampleJobs(Snapshot &snapshot, const JobIndex &jobs, const PodUsage &usage, Timestamp now,
                Duration interval);

} // namespace batchscope
