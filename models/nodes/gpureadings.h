#pragma once

#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// Puts fresh readings into the snapshot: ties each device to the pods and jobs that hold it, and extends or
/// ends those pods' idle stretches.
void takeGpuReadings(Snapshot &snapshot, const JobIndex &jobs, QHash<QString, NodeGpus> readings);

/// Judges the next readings by this threshold. A lower one than before starts every idle stretch anew,
/// because the readings that they were made from are gone.
void setIdleThreshold(Snapshot &snapshot, double percent);

} // namespace batchscope
