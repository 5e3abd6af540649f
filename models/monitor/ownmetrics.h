#pragma once

#include "models/history/jobcounters.h"

namespace batchscope {

/// The page that `serve` exposes, in Prometheus' text format. What is unknown or stale has no series.
/// The names and labels are a public interface, which docs/exporter.md lists.
std::string ownMetricsPage(const std::vector<AnalysisPtr> &clusters, const JobCounters &counters);

} // namespace batchscope
