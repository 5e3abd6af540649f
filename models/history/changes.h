#pragma once

#include "models/cluster/recordtable.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// What a snapshot's tables have journalled.
struct Changes {
    std::vector<Change<JobRecord>> jobs;
    std::vector<Change<PodRecord>> pods;
    std::vector<Change<OwnedRecord>> services;
    std::vector<Change<WorkloadRecord>> workloads;

    /// Turns the journals on. The next `takeFrom` then tells all that the present objects show, as after a
    /// first list.
    static void replay(Snapshot &snapshot);
    static Changes takeFrom(Snapshot &snapshot);
};

} // namespace batchscope
