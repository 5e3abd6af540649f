#pragma once

#include "models/demo/profiles.h"
#include "models/history/pastjob.h"

namespace batchscope::demo {

/// The jobs of `inventUsage` that ended before the simulation's own, the last first, until `take` returns
/// false. Only those that `isWanted` are made in full.
void inventPastJobs(const Profile &profile, Timestamp now,
                    const std::function<bool(const JobRun &)> &isWanted,
                    const std::function<bool(PastJob)> &take);

} // namespace batchscope::demo
