#pragma once

#include "models/metrics/metricvalues.h"
#include "models/metrics/observation.h"
#include "models/metrics/operatorcounters.h"
#include "models/support/json.h"

namespace batchscope {

/// Reads the `data` of a Prometheus-compatible server's answers.

/// Reads an answer of /api/v1/query_range to a query from `toPromQl`. Fails if its series differ in one of
/// the labels in `mustAgree`, since they may then be of several clusters.
Result<SeriesSet> readRangeAnswer(const JsonValue &data, const SeriesQuery &query, const TimeGrid &grid,
                                  const ResourceByFramework &resources, const QStringList &mustAgree);

/// Reads an answer of /api/v1/query.
std::vector<MetricValue> readInstantAnswer(const JsonValue &data);

} // namespace batchscope
