#pragma once

#include "models/demo/objectapi.h"
#include "models/support/clock.h"

namespace batchscope::demo {

/// Adds jobs that never start, each for another reason, with the queues and nodes that they need.
void publishStuckJobs(ObjectApi &api, Timestamp now);

} // namespace batchscope::demo
