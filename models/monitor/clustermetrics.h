#pragma once

#include "models/analysis/analysis.h"
#include "models/monitor/exportedpage.h"

namespace batchscope {

/// Adds the present state of queues, waiting jobs, GPUs and nodes. No label names a job or a pod.
void addClusterMetrics(ExportedPage &page, const Analysis &analysis);

} // namespace batchscope
