#pragma once

#include "models/simulation/changedcluster.h"
#include "models/simulation/whatifoutcome.h"

namespace batchscope {

/// What the queues and the scheduler would do next, after these changes. It reads the input and nothing
/// else.
Result<WhatIfOutcome> playWhatIf(const WhatIfInput &input, WhatIfChanges changes, Timestamp now);

} // namespace batchscope
