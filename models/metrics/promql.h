#pragma once

#include "models/metrics/metricvalues.h"
#include "models/metrics/observation.h"
#include "models/metrics/operatorcounters.h"
#include "models/support/json.h"

/// Asks a Prometheus-compatible server what a SeriesQuery asks of our own history.
namespace batchscope {

/// `serve` exposes only some of our own metrics, and the labels that our scraper adds are only ours.
bool mayBeInPrometheus(const SeriesQuery &query);

/// Gives increases or values for each bucket, when evaluated at the bucket's end.
/// `context` selects among the clusters of a `serve`. Label values stay text; a bad name is refused.
Result<QString> toPromQl(const SeriesQuery &query, Duration step, const QString &context);

/// From the answer of /api/v1/query_range.
SeriesSet readRangeAnswer(const JsonValue &answer, const SeriesQuery &query, const TimeGrid &grid,
                          const ResourceByFramework &resources);

/// From the answer of /api/v1/query.
std::vector<MetricValue> readInstantAnswer(const JsonValue &answer);

} // namespace batchscope
