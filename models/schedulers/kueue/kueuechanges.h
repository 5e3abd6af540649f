#pragma once

#include "models/admission/scheduler.h"

namespace batchscope::kueue {

/// Implements `Scheduler::entriesFor` for Kueue.
Result<std::vector<QueueEntry>> workloadsFor(const Submission &submission, const Snapshot &snapshot);
/// Implements `Scheduler::quotaPatch` for Kueue.
QStringList quotaPatch(const QueueRecord &queue, bool isCohort, const Quota &quota, Quantity nominal);

} // namespace batchscope::kueue
