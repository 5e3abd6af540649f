#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/jobdetail.h"
#include "models/history/pastjob.h"

namespace batchscope {

/// What `explain` prints for people.
QString storyOf(const JobRow &job, const JobDetail &detail, const FailureLog &log, const Analysis &analysis);
/// The same, for a job that only history knows.
QString storyOf(const PastJob &job, const JobDetail &detail, const FailureLog &log, const Analysis &analysis);

} // namespace batchscope
