#pragma once

#include "models/demo/profiles.h"
#include "models/history/pastjob.h"

namespace batchscope::demo {

/// Passes the ended jobs of `inventUsage` to `take`, the last first, until `take` returns false. Jobs that
/// `isWanted` rejects are skipped before they are made in full.
void inventPastJobs(const Profile &profile, Timestamp now,
                    const std::function<bool(const JobRun &)> &isWanted,
                    const std::function<bool(PastJob)> &take);

} // namespace batchscope::demo
