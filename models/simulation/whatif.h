#pragma once

#include "models/simulation/changedcluster.h"
#include "models/simulation/whatifoutcome.h"

namespace batchscope {

/// What the queues and the scheduler would do next, after these changes. It reads the ground and nothing
/// else.
Result<WhatIfOutcome> playWhatIf(const WhatIfGround &ground, const WhatIfChanges &changes, Timestamp now);

} // namespace batchscope
