#pragma once

#include "models/kubeconfig/context.h"

namespace batchscope {

constexpr auto inClusterName = "in-cluster"_L1;

/// The context of this pod's ServiceAccount, which kubectl uses when it has no kubeconfig. Empty if the
/// program is not running in a pod.
std::optional<Context> inClusterContext();

} // namespace batchscope
