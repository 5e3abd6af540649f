#pragma once

#include "models/demo/profiles.h"
#include "models/history/usagerows.h"
#include "models/simulation/runtimes.h"

namespace batchscope::demo {

/// Fifteen days of jobs up to `now`, in keeping with the profile, with a night that was not recorded.
UsageRows inventUsage(const Profile &profile, Timestamp now);

/// Some runs of each job that the teams submit.
std::vector<PastRun> inventRuns(const Profile &profile);

} // namespace batchscope::demo
