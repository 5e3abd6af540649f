#pragma once

#include "models/history/usagerows.h"

namespace batchscope {

/// The work that one failed attempt of a job threw away.
struct Loss {
    FailedAttempt attempt;
    /// The time in which all that the job's pods held is lost. Empty if only some pods failed, whose hours
    /// are then in `attempt.gpuHours`.
    std::optional<TimeRange> ofAllPods;
};

/// Returns a loss for each of one job's failed attempts. No hour is counted in two losses. `run` is null if
/// history lacks the job's run.
std::vector<Loss> lossesOf(const JobRun *run, std::vector<FailedAttempt> attempts);

/// The failures of one cause in a period.
struct CauseTotal {
    FailureCause cause = FailureCause::Unknown;
    qint64 jobs = 0;
    qint64 jobsThroughCluster = 0; ///< The jobs for whose failure the cluster is to blame.
    qint64 jobsOfUnknownBlame = 0;
    double lostGpuHours = 0;
};

} // namespace batchscope
