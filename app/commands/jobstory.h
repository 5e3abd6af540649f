#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/jobdetail.h"
#include "models/history/pastjob.h"

namespace batchscope {

/// Returns the text that `explain` prints about a job in the cluster.
QString storyOf(const JobRow &job, const JobDetail &detail, const FailureLog &log, const Analysis &analysis);
/// Returns the text that `explain` prints about a job that only history knows.
QString storyOf(const PastJob &job, const JobDetail &detail, const FailureLog &log, const Analysis &analysis);

} // namespace batchscope
