#pragma once

#include "models/cluster/forecast.h"

namespace batchscope {

/// "in 40 min" or "any moment". It is rounded, since a forecast is not good to the second.
QString describeFromNow(Timestamp time, Timestamp now);
/// "in 40 min" or "in 2 h or later", for a table.
QString describeBriefly(const Forecast &forecast, Timestamp now);
/// Sentences on when it will start, and after which jobs.
QString describe(const Forecast &forecast, Timestamp now);
/// Sentences on what it rests on.
QString describeBasis(const Forecast &forecast);
/// Says what a forecast would need.
QString explainNoForecast();

} // namespace batchscope
