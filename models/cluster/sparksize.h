#pragma once

#include "models/cluster/demand.h"

namespace batchscope {

/// The driver and the first executors that Spark starts for a SparkApplication. A setting that Spark would
/// refuse is described in `problem`.
Demand demandOfSpark(const JsonValue &object, QString &problem);

} // namespace batchscope
