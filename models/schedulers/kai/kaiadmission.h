#pragma once

#include "models/admission/scheduler.h"

namespace batchscope::kai {

/// How KAI lets a PodGroup's pods in. Each function is that of `GangRules` or `Scheduler` with the same name.

void settle(QueueEntry &group, const SchedulerState &state, const Snapshot &snapshot);
Decision decide(const Candidate &candidate, const Situation &situation);

} // namespace batchscope::kai
