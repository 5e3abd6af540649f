#pragma once

#include "models/demo/simulation.h"
#include "models/history/pastjob.h"

namespace batchscope::demo {

/// Invents the diagnosis of a failed run from `inventUsage`.
FailurePtr inventFailure(const Profile &profile, const JobRun &run, double gpus);
/// Adds a failed attempt for each failed run in `rows`.
void inventAttempts(UsageRows &rows, const Profile &profile);
/// Diagnoses for the failed jobs of `inventUsage`.
PastFailures inventFailures(const Profile &profile, TimeRange range, Timestamp now);

/// Adds the jobs that ended on each node in the last day. On a node with `Ailment::FailsJobs`, most of them
/// failed.
void inventEndings(JobMemory &memory, const Profile &profile, const std::vector<Node> &nodes, Timestamp now);

} // namespace batchscope::demo
