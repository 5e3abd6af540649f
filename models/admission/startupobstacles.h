#pragma once

#include "models/admission/waiting.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// Why the pods that have a node are not running. Pods without a node are skipped. There is one reason for
/// each cause, the most lasting first.
std::vector<Reason> findStartupObstacles(const std::vector<const PodRecord *> &waitingPods,
                                         const Snapshot &snapshot);

} // namespace batchscope
