#pragma once

#include "models/history/sqlite.h"
#include "models/simulation/forecasting.h"
#include "models/support/series.h"

namespace batchscope {

/// The table `forecasts`, which has each job's first. Each function leaves its failure in the connection.

/// With `isTemporary`, it stands in for the one that an older file lacks, and the file stays as it is.
void createForecastTable(Sqlite &sql, bool isTemporary);
void writeForecasts(Sqlite &sql, const std::vector<ScoredForecast> &forecasts);
/// From the database that is attached as `other`.
void copyForecastsFromOther(Sqlite &sql);
void deleteForecastsBefore(Sqlite &sql, Timestamp horizon);

/// Those that were made in the range, of jobs that had never started. The latest come first.
std::vector<ScoredForecast> readForecasts(Sqlite &sql, TimeRange range, qint64 most);
/// The recent runs and forecasts.
Recollection readRecollection(Sqlite &sql, Timestamp now);

} // namespace batchscope
