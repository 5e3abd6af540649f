#pragma once

#include "models/cluster/catalogue.h"
#include "models/cluster/demand.h"

namespace batchscope {

/// The pods that a job's operator makes of it, as far as the object itself says. Whatever makes that unknown
/// is described in `problem`.
Demand demandOf(const JsonValue &object, const Framework &framework, const Catalogue &catalogue,
                QString &problem);

} // namespace batchscope
