#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// Objects of a snapshot from which jobs are made. If an object is here, so is every object that may belong
/// to the same job.
struct JobObjects {
    std::vector<std::shared_ptr<const JobRecord>> jobs;
    std::vector<const PodRecord *> pods;
    std::vector<const QueueEntry *> entries; ///< Includes the objects of gangs.

    static JobObjects allIn(const Snapshot &snapshot);
};

/// Objects that have left the snapshot since history last looked, each once.
struct RecentlyDeleted {
    RecordsByUid<JobRecord> jobs;
    RecordsByUid<PodRecord> pods;
};

} // namespace batchscope
