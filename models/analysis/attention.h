#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// What an operator should look at first, faults before warnings.
std::vector<AttentionItem> needsAttention(const Analysis &analysis);

} // namespace batchscope
