#pragma once

#include "models/cluster/catalogue.h"
#include "models/cluster/demand.h"

namespace batchscope {

/// The pods that a job's operator will create, as far as the job's own object says. If something in the
/// object makes them unknown, `problem` describes it.
Demand demandOf(const JsonValue &object, const Framework &framework, const Catalogue &catalogue,
                QString &problem);

} // namespace batchscope
