#pragma once

#include "models/nodes/nodehealth.h"

namespace batchscope {

/// Adds the GPU problems that DCGM exporter and the node's counts of devices show. The health of a node with
/// NVIDIA GPUs becomes unknown if they have no recent reading.
void addGpuProblems(NodeHealth &health, const NodeRecord &node, const Snapshot &snapshot, Timestamp now);

} // namespace batchscope
