#pragma once

#include "models/cluster/snapshot.h"
#include "models/findings/finding.h"

namespace batchscope {

/// For each scheduler whose plugins for real load are configured so that they can never act.
std::vector<Finding> findInertPlugins(const Snapshot &snapshot);

} // namespace batchscope
