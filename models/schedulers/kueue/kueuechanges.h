#pragma once

#include "models/admission/scheduler.h"

namespace batchscope::kueue {

Result<std::vector<QueueEntry>> workloadsFor(const Submission &submission, const Snapshot &snapshot);
QStringList quotaPatch(const QueueRecord &queue, bool isCohort, const Quota &quota, Quantity nominal);

} // namespace batchscope::kueue
