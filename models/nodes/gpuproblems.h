#pragma once

#include "models/nodes/nodehealth.h"

namespace batchscope {

/// Adds what DCGM exporter and the node's counts of devices show. Without a reading of its NVIDIA GPUs, a
/// node's health is unknown.
void addGpuProblems(NodeHealth &health, const NodeRecord &node, const Snapshot &snapshot, Timestamp now);

} // namespace batchscope
