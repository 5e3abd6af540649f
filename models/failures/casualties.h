#pragma once

#include "models/failures/podfailure.h"
#include "models/jobs/job.h"

namespace batchscope {

/// All that has failed in the job, over any attempts, with what its deadline or an eviction explains. Pods
/// that were stopped on purpose are left out. `entry` is its Workload, and may be null.
std::vector<Casualty> casualtiesOf(const Job &job, const QueueEntry *entry, const Snapshot &snapshot,
                                   Timestamp now);

/// Whether the job manager has evicted the entry, other than because a person deactivated it.
bool isEvictedByQueue(const QueueEntry *entry);

} // namespace batchscope
