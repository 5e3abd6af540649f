#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// Objects that have left the snapshot since history last looked, each once.
struct RecentlyDeleted {
    RecordsByUid<JobRecord> jobs;
    RecordsByUid<PodRecord> pods;
};

/// A Pod or pod group that has a queue label, as a job.
struct PodJob {
    std::shared_ptr<const JobRecord> record;
    std::vector<const PodRecord *> pods;
    std::vector<const PodRecord *> deletedPods;
};

/// `isOwned` says whether a pod already counts towards some other job.
std::vector<PodJob> podJobsOf(const Snapshot &snapshot, const RecentlyDeleted &deleted,
                              const std::function<bool(const PodRecord &)> &isOwned);

} // namespace batchscope
