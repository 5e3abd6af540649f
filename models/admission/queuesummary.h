#pragma once

#include "models/admission/diagnosis.h"
#include "models/admission/queuerows.h"
#include "models/cluster/listing.h"

namespace batchscope {

// Queues are the cluster's, so these take every job, whatever the namespace filter.

Listing<QueueRow> summariseQueues(const Snapshot &snapshot, const Queues &queues,
                                  const std::vector<ExaminedJob> &jobs);

/// By queue: holders, and then those that wait, in order.
std::vector<QueueMember> queueMembers(const std::vector<ExaminedJob> &jobs, const Diagnosis &diagnosis,
                                      const QString &teamLabel);

std::vector<FlavorRow> summariseFlavors(const Snapshot &snapshot, const std::vector<ExaminedJob> &jobs,
                                        const NodeSpace &space);

} // namespace batchscope
