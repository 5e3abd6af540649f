#pragma once

#include "models/admission/waiting.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// Why those of the pods that have a node are not at work. There is one reason for each cause, the most
/// lasting first.
std::vector<Reason> findStartupObstacles(const std::vector<const PodRecord *> &waitingPods,
                                         const Snapshot &snapshot);

} // namespace batchscope
