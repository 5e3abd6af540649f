#pragma once

#include "models/cluster/demand.h"

namespace batchscope {

/// The pods that KubeRay makes for a RayCluster, a RayService or a RayJob.
Demand demandOfRay(const JsonValue &object);

} // namespace batchscope
