#pragma once

#include "models/admission/quotas.h"
#include "models/analysis/analysis.h"
#include "models/nodes/capacity.h"

/// Queues are the cluster's, so these take every job, whatever the namespace filter.
namespace batchscope {

Listing<QueueRow> summariseQueues(const Snapshot &snapshot, const Quotas &quotas);

/// By queue: holders, and then those that wait, in order.
std::vector<QueueMember> queueMembers(const std::vector<JobRow> &jobs, const Quotas &quotas);

std::vector<FlavorRow> summariseFlavors(const Snapshot &snapshot, const std::vector<JobRow> &jobs,
                                        Capacity &capacity);

} // namespace batchscope
