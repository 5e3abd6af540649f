#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// One failure among those of a job: a container's, a pod's, or one that stopped the whole job.
struct Casualty {
    Failure failure;                ///< Its `attempt` is this container's own run.
    const PodRecord *pod = nullptr; ///< Null for one of the whole job, and for one that is remembered.
    std::optional<FailedRun> log;   ///< Of a container that ran, if it was read or its pod exists.
    bool dependsOnLog = false;      ///< Its log could show another cause.
    bool isLogTried = false;
    bool wasStopped = false;   ///< It ended only after somebody had asked for its pod's deletion.
    bool hasRecovered = false; ///< It runs again, or it is remembered from before the job's end.
    bool isStuck = false;      ///< It cannot be made, which is a failure only once its attempt is over.
};

/// What the pod's status, its node and the logs that were read show. Empty for a pod that has not failed.
std::vector<Casualty> casualtiesOf(const PodRecord &pod, const Snapshot &snapshot, Timestamp now);

/// Takes the clue's cause, unless one that comes before it is known.
void applyClue(Failure &failure, const LogClue &clue);

} // namespace batchscope
