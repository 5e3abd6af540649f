#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// One failure among those of a job: a container's, a pod's, or one that stopped the whole job.
struct Casualty {
    Failure failure;                ///< `failure.attempt` is this container's own run.
    const PodRecord *pod = nullptr; ///< Null for a failure of the whole job, and for a remembered failure.
    std::optional<FailedRun> log;   ///< Set for a container that ran, if its log was read or its pod exists.
    bool dependsOnLog = false;      ///< The container's log could show another cause.
    bool isLogTried = false;
    bool wasStopped = false; ///< The container ended only after somebody had asked for its pod's deletion.
    /// The container runs again, or the failure is remembered from before the job's end.
    bool hasRecovered = false;
    /// The container cannot be created, which is a failure only once its attempt is over.
    bool isStuck = false;
};

/// The failures that the pod's status, its node and the logs that were read show. Empty for a pod that has
/// not failed. The pod must have a `trouble`.
std::vector<Casualty> casualtiesOf(const PodRecord &pod, const Snapshot &snapshot, Timestamp now);

/// Gives the failure the clue's cause, unless it has a cause of higher precedence. Any clue overrules
/// `FailureCause::Application`.
void applyClue(Failure &failure, const LogClue &clue);

} // namespace batchscope
