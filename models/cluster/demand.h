#pragma once

#include "models/cluster/placement.h"
#include "models/cluster/resourcelist.h"

#include <memory>

namespace batchscope {

/// Equal pods.
struct PodSet {
    qint64 count = 0;
    ResourceList requests;                      ///< Of each pod.
    std::shared_ptr<const Placement> placement; ///< Never null.
};

/// All the pods that a job needs. Empty if that is not known.
using Demand = std::vector<PodSet>;

} // namespace batchscope
