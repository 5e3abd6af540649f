#pragma once

#include "models/admission/scheduler.h"

/// How Kueue admits Workloads. Each function is that of `Scheduler` with the same name.
namespace batchscope::kueue {

QString queueOf(const QueueEntry &workload, const QueueTree &tree);
Decision decide(const Candidate &candidate, const Situation &situation);
bool isTriedInTurn(const QueueEntry &workload, const Situation &situation);

/// Whether its queues take it, now or once its back-off is over.
bool hasUsableQueue(const QueueEntry &workload, const Situation &situation);
/// Under MultiKueue the pods run on other clusters. A check that cannot be read may be MultiKueue's.
bool mayRunElsewhere(const QueueRecord &queue, const SchedulerState &state);

} // namespace batchscope::kueue
