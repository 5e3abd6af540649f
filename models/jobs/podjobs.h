#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// A Pod or pod group that Kueue manages, as a job.
struct PodJob {
    std::shared_ptr<const JobRecord> record;
    std::vector<const PodRecord *> pods;
};

/// `isOwned` says whether a pod already counts towards some other job.
std::vector<PodJob> podJobsOf(const Snapshot &snapshot,
                              const std::function<bool(const PodRecord &)> &isOwned);

} // namespace batchscope
