#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// The totals and the trouble of one cluster, in at most 20 lines. With a width, no line is longer.
QString summaryOf(const Analysis &analysis, std::optional<int> width);

} // namespace batchscope
