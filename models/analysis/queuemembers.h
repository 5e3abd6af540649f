#pragma once

#include "models/analysis/jobrows.h"

namespace batchscope {

/// The jobs in queues. Queues are the cluster's, so these are of every namespace, whatever the filter.
struct QueueMembers {
    JobRows jobs; ///< All of them. Those that have a `place` are the members.
    std::shared_ptr<const Forecasts> forecasts;

    /// Of one queue, or of all, by queue. In each, those that hold quota come first, and then those that
    /// wait, in their order. It walks every job, so it is no work for the GUI thread.
    std::vector<QueueMember> list(const std::optional<QueueId> &queue = {}) const;
};

} // namespace batchscope
