#pragma once

#include "models/cluster/forecast.h"

namespace batchscope {

/// "in 40 min" or "any moment". It is rounded, since a forecast is not good to the second.
QString describeFromNow(Timestamp time, Timestamp now);
/// "in 40 min" or "in 2 h or later", for a table.
QString describeBriefly(const Forecast &forecast, Timestamp now);
/// "likely in 40 min" or "in 2 h at the earliest", where no column's title says that it is a forecast.
QString describeAsEstimate(const Forecast &forecast, Timestamp now);
/// Sentences on when the job will start, and after which other jobs.
QString describe(const Forecast &forecast, Timestamp now);
/// Sentences on what the forecast is based on.
QString describeBasis(const Forecast &forecast);
/// Sentences for a job without a forecast, on what a forecast would need.
QString explainNoForecast();

} // namespace batchscope
