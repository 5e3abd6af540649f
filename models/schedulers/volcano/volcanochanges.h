#pragma once

#include "models/admission/scheduler.h"

namespace batchscope::volcano {

/// Implements `Scheduler::entriesFor` for Volcano.
std::vector<QueueEntry> podGroupsFor(const Submission &submission);
/// Implements `Scheduler::quotaPatch` for Volcano.
QStringList quotaPatch(const QueueRecord &queue, const Quota &quota, Quantity nominal);

} // namespace batchscope::volcano
