#pragma once

#include "models/cluster/recordtable.h"
#include "models/cluster/snapshot.h"
#include "models/jobs/followedjobs.h"

namespace batchscope {

/// What a snapshot's tables have journalled.
struct Changes {
    std::vector<Change<JobRecord>> jobs;
    std::vector<Change<PodRecord>> pods;
    std::vector<Change<ServiceRecord>> services;
    std::vector<Change<QueueEntry>> entries;
    /// The snapshot's jobs, and the jobs that these changes deleted. It is valid until the snapshot changes.
    std::shared_ptr<const JobIndex> index;

    bool isEmpty() const { return jobs.empty() && pods.empty() && services.empty() && entries.empty(); }

    /// Turns the journals on. The next `takeFrom` then reports every present object as new, as after a first
    /// list.
    static void replay(Snapshot &snapshot);
    static Changes takeFrom(Snapshot &snapshot, FollowedJobs &followed);
};

} // namespace batchscope
