#pragma once

#include "models/analysis/analysis.h"
#include "models/monitor/exportedpage.h"

namespace batchscope {

/// Adds the present state of queues, waiting jobs, GPUs and nodes. No label names a job or a pod.
void addClusterMetrics(ExportedPage &page, const Analysis &analysis);
/// Adds the counts of recent failures. It skips the jobs in `counted`, and adds the others to it, so that two
/// contexts of one cluster do not count a job twice.
void addFailureMetrics(ExportedPage &page, const Analysis &analysis, QSet<Uid> &counted);

} // namespace batchscope
