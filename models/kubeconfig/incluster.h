#pragma once

#include "models/kubeconfig/context.h"

namespace batchscope {

constexpr auto inClusterName = "in-cluster"_L1;

/// Inside a pod, the context of its ServiceAccount, which kubectl uses when it has no kubeconfig. Nothing
/// anywhere else.
std::optional<Context> inClusterContext();

} // namespace batchscope
