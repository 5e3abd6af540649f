#pragma once

#include "models/demo/profiles.h"
#include "models/history/usagerows.h"
#include "models/simulation/runtimes.h"

namespace batchscope::demo {

/// Fifteen days of jobs up to `now`, in keeping with the profile, with a night that was not recorded.
UsageRows inventUsage(const Profile &profile, Timestamp now);

std::vector<TimeRange> recordedTimes(Timestamp now);
// These take a run of `inventUsage`.
const Pool &poolOfPastRun(const Profile &profile, const JobRun &run, double gpus);
QString nodeOfPastRun(const Profile &profile, const JobRun &run, double gpus);
/// Returns the run with a name and a UID that no job of the simulation has.
JobRun asPastRun(JobRun run);

/// Some runs of each job that the teams submit.
std::vector<PastRun> inventRuns(const Profile &profile);

} // namespace batchscope::demo
