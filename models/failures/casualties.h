#pragma once

#include "models/failures/podfailure.h"
#include "models/jobs/job.h"

namespace batchscope {

/// Everything that has failed in the job, over all attempts. A deadline or an eviction is given as the cause
/// where it explains a failure. Pods that were stopped on purpose are left out. `entry` is the job's
/// Workload, and may be null.
std::vector<Casualty> casualtiesOf(const Job &job, const QueueEntry *entry, const Snapshot &snapshot,
                                   Timestamp now);

/// Whether the job manager has evicted the entry, other than because it was deactivated or replaced. `entry`
/// may be null.
bool isEvictedByQueue(const QueueEntry *entry);

} // namespace batchscope
