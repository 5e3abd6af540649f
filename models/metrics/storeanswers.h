#pragma once

#include "models/metrics/metricvalues.h"
#include "models/metrics/observation.h"
#include "models/metrics/operatorcounters.h"
#include "models/support/json.h"

namespace batchscope {

/// Reads the `data` of a Prometheus-compatible server's answers.

/// From /api/v1/query_range, asked with `toPromQl`. It is refused if its series differ in one of `mustAgree`.
Result<SeriesSet> readRangeAnswer(const JsonValue &data, const SeriesQuery &query, const TimeGrid &grid,
                                  const ResourceByFramework &resources, const QStringList &mustAgree);

/// From /api/v1/query.
std::vector<MetricValue> readInstantAnswer(const JsonValue &data);

} // namespace batchscope
