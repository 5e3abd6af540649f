#pragma once

#include "models/analysis/analysis.h"
#include "models/monitor/exportedpage.h"

namespace batchscope {

/// Adds the present state of queues, waiting jobs, GPUs and nodes. No label names a job or a pod.
void addClusterMetrics(ExportedPage &page, const Analysis &analysis);
/// Adds the recent failures. `counted` has the jobs that an earlier context of the same cluster saw, and
/// gains these.
void addFailureMetrics(ExportedPage &page, const Analysis &analysis, QSet<Uid> &counted);

} // namespace batchscope
