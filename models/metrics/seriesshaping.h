#pragma once

#include "models/support/series.h"

namespace batchscope {

/// Groups series of increases or values, and works out what the query asks for.
/// `set` has its grid and recorded seconds already.
SeriesSet shapeSeries(SeriesSet set, const SeriesQuery &query, const std::vector<Series> &raw);

} // namespace batchscope
