#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// A Pod or pod group that has a queue label, as a job.
struct PodJob {
    std::shared_ptr<const JobRecord> record;
    std::vector<const PodRecord *> pods;
    std::vector<const PodRecord *> deletedPods;
};

/// The pod's own, or one of our making for its group.
Uid podJobUidOf(const PodRecord &pod);

/// Of pods that name a queue, and count towards no other job.
std::vector<PodJob> podJobsOf(const std::vector<const PodRecord *> &pods,
                              const std::vector<const PodRecord *> &deletedPods, const Catalogue &catalogue);

} // namespace batchscope
