#pragma once

#include "models/analysis/contextlabel.h"
#include "models/simulation/whatifoutcome.h"

namespace batchscope {

/// The public JSON of `whatif`. Fields may be added, never renamed or removed.
QByteArray whatIfAsJson(const WhatIfOutcome &outcome, const ContextLabel &context);
QString whatIfAsText(const WhatIfOutcome &outcome, const WhatIfChanges &changes, const ContextLabel &context);

} // namespace batchscope
