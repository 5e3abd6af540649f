#pragma once

#include "models/admission/scheduler.h"

namespace batchscope::kai {

std::vector<QueueEntry> podGroupsFor(const Submission &submission);
QStringList quotaPatch(const QueueRecord &queue, const Quota &quota, Quantity nominal);

} // namespace batchscope::kai
