#pragma once

#include "models/history/sqlite.h"
#include "models/simulation/forecasting.h"
#include "models/support/series.h"

namespace batchscope {

/// The table `forecasts`, which has the first forecast of each job. These functions report errors through
/// `Sqlite::takeFailure`.

/// With `isTemporary`, it stands in for the one that an older file lacks, and the file stays as it is.
void createForecastTable(Sqlite &sql, bool isTemporary);
void writeForecasts(Sqlite &sql, const std::vector<ScoredForecast> &forecasts);
/// Merges in the rows of the database that is attached as `other`.
void copyForecastsFromOther(Sqlite &sql);
void deleteForecastsBefore(Sqlite &sql, Timestamp horizon);

/// The forecasts that were made within the range, for jobs that had not started before. The latest come
/// first.
std::vector<ScoredForecast> readForecasts(Sqlite &sql, TimeRange range, qint64 most);
/// The recent runs and forecasts.
Recollection readRecollection(Sqlite &sql, Timestamp now);

} // namespace batchscope
