#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// Leaves to the caller what the snapshot does not hold: the context, the link, and scraped and recorded
/// data.
Analysis analyse(const Snapshot &snapshot, const AnalysisSettings &settings, Timestamp now);

// These two steps also serve a moment from history.

/// Gives the analysis the jobs that its filter lets through, and their sums.
void setJobs(Analysis &analysis, std::vector<JobRow> jobs);
/// Adds those of the analysis' jobs, nodes and schedulers, and puts the most GPUs at stake first.
std::vector<Finding> rankFindings(const Analysis &analysis, std::vector<Finding> findings);

} // namespace batchscope
