#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// Puts fresh readings into the snapshot: ties each device to the pods and jobs that hold it, and extends or
/// ends those pods' idle stretches.
void takeGpuReadings(Snapshot &snapshot, QHash<QString, NodeGpus> readings, double idlePercent);

} // namespace batchscope
