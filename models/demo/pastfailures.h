#pragma once

#include "models/demo/simulation.h"
#include "models/history/pastjob.h"

namespace batchscope::demo {

/// Diagnoses for the failed jobs of `inventUsage`.
PastFailures inventFailures(const Profile &profile, TimeRange range, Timestamp now);

/// Adds the jobs that ended on each node in the last day. On a lemon, most of them failed.
void inventEndings(JobMemory &memory, const Profile &profile, const std::vector<Node> &nodes, Timestamp now);

} // namespace batchscope::demo
