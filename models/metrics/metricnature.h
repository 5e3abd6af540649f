#pragma once

#include "models/support/series.h"

/// What a metric's name says of how to read it.
namespace batchscope {

/// The query's own aggregation, or else the aggregation that suits its metric. Increases and rates are always
/// summed, and values by default only if they are amounts that add up.
Aggregation aggregationOf(const SeriesQuery &query);

/// The unit that the metric's name suggests, such as "percent", "seconds" or "°C". Empty if it suggests none.
QString usualUnitOf(const SeriesQuery &query);

/// Whether the query counts things, so that its values should be whole numbers.
bool countsWholes(const SeriesQuery &query);
/// Whether the query is a quantile of times between two Kubernetes timestamps, which have no fraction of a
/// second.
bool isInWholeSeconds(const SeriesQuery &query);

} // namespace batchscope
