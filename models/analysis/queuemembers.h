#pragma once

#include "models/analysis/jobrows.h"

namespace batchscope {

/// The jobs in queues. Queues are the cluster's, so these are of every namespace, whatever the filter.
struct QueueMembers {
    JobRows jobs; ///< Every job. The rows that have a `place` are the members.
    std::shared_ptr<const Forecasts> forecasts;

    /// Lists the members of one queue, or of every queue in turn if `queue` is empty. In each queue, the jobs
    /// that hold quota come first, and then the waiting jobs in their order. It walks every job, so do not
    /// call it on the GUI thread.
    std::vector<QueueMember> list(const std::optional<QueueId> &queue = {}) const;
};

} // namespace batchscope
