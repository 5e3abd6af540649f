#pragma once

#include "models/admission/scheduler.h"

namespace batchscope::kai {

/// Implements `Scheduler::entriesFor` for KAI.
std::vector<QueueEntry> podGroupsFor(const Submission &submission);
/// Implements `Scheduler::quotaPatch` for KAI.
QStringList quotaPatch(const QueueRecord &queue, const Quota &quota, Quantity nominal);

} // namespace batchscope::kai
