#pragma once

#include "models/admission/scheduler.h"

/// How Kueue admits Workloads. Each of the next three functions implements the member of `Scheduler` with the
/// same name.
namespace batchscope::kueue {

QString queueOf(const QueueEntry &workload, const QueueTree &tree);
Decision decide(const Candidate &candidate, const Situation &situation);
bool isTriedInTurn(const QueueEntry &workload, const Situation &situation);

/// Whether the Workload's LocalQueue and ClusterQueue exist, are active and accept its namespace. A back-off
/// makes no difference.
bool hasUsableQueue(const QueueEntry &workload, const Situation &situation);
/// Whether the queue may send its jobs to other clusters, as MultiKueue does. An admission check that cannot
/// be read counts, since it may be MultiKueue's.
bool mayRunElsewhere(const QueueRecord &queue, const SchedulerState &state);

} // namespace batchscope::kueue
