#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// A Pod or pod group that has a queue label, as a job.
struct PodJob {
    std::shared_ptr<const JobRecord> record;
    std::vector<const PodRecord *> pods;
    std::vector<const PodRecord *> deletedPods;
};

/// The UID of the job that the pod would make: the pod's own UID, or an invented one for its pod group.
Uid podJobUidOf(const PodRecord &pod);

/// Groups pods into jobs. Each pod must name a queue, and must not belong to another job.
std::vector<PodJob> podJobsOf(const std::vector<const PodRecord *> &pods,
                              const std::vector<const PodRecord *> &deletedPods, const Catalogue &catalogue);

} // namespace batchscope
