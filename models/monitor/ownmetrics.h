#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// The page that `serve` exposes, in Prometheus' text format. What is unknown or stale has no series.
/// The names and labels are a public interface, which docs/history.md lists.
std::string ownMetricsPage(const std::vector<AnalysisPtr> &clusters);

} // namespace batchscope
