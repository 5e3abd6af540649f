#pragma once

#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// Puts fresh readings into the snapshot: ties each device to the pods and jobs that hold it, and extends or
/// ends those pods' idle stretches.
void takeGpuReadings(Snapshot &snapshot, const JobIndex &jobs, QHash<QString, NodeGpus> readings);

/// Sets the utilization under which later readings count as idle. Lowering it discards every idle stretch,
/// because the readings that the stretches were made from are gone.
void setIdleThreshold(Snapshot &snapshot, double percent);

} // namespace batchscope
