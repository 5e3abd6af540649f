#pragma once

#include "models/admission/scheduler.h"

namespace batchscope::kai {

/// How KAI admits a PodGroup's pods. Each function implements the member of `GangRules` or `Scheduler` with
/// the same name.

void settle(QueueEntry &group, const SchedulerState &state, const Snapshot &snapshot);
Decision decide(const Candidate &candidate, const Situation &situation);

std::optional<QStringList> boundsOn(const QueueEntry &group, const Situation &situation);
QuotaUse useOf(const PodSet &pods, const QueueEntry &group, qint64 priority);

} // namespace batchscope::kai
