#pragma once

#include "models/history/usagerows.h"

namespace batchscope {

/// The work that one failed attempt of a job threw away.
struct Loss {
    FailedAttempt attempt;
    /// All that the job's pods held in this time is lost. Empty where only some pods failed, whose hours the
    /// attempt has.
    std::optional<TimeRange> ofAllPods;
};

/// No hour is in two of them. `run` is null where history lacks it.
std::vector<Loss> lossesOf(const JobRun *run, std::vector<FailedAttempt> attempts);

/// The failures of one cause in a period.
struct CauseTotal {
    FailureCause cause = FailureCause::Unknown;
    qint64 jobs = 0;
    qint64 jobsThroughCluster = 0; ///< Those of them for which the cluster is to blame.
    qint64 jobsOfUnknownBlame = 0;
    double lostGpuHours = 0;
};

} // namespace batchscope
