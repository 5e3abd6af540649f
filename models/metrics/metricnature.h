#pragma once

#include "models/support/series.h"

/// What a metric's name says of how to read it.
namespace batchscope {

/// The query's own aggregation, else one that suits its metric. Only amounts that add up are summed.
Aggregation aggregationOf(const SeriesQuery &query);

/// "percent", "seconds", "°C" and so on, or nothing.
QString usualUnitOf(const SeriesQuery &query);

/// Whether it counts things, of which there can be no fraction.
bool countsWholes(const SeriesQuery &query);
/// Whether it is a time between two of Kubernetes' timestamps, which have no fraction of a second.
bool isInWholeSeconds(const SeriesQuery &query);

} // namespace batchscope
