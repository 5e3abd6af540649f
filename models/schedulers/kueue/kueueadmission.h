#pragma once

#include "models/admission/scheduler.h"

/// How Kueue admits Workloads. Each function is that of `Scheduler` with the same name.
namespace batchscope::kueue {

QString queueOf(const QueueEntry &workload, const QueueTree &tree);
Decision decide(const Candidate &candidate, const Situation &situation);
bool isTriedInTurn(const QueueEntry &workload, const Situation &situation);

} // namespace batchscope::kueue
