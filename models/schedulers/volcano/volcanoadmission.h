#pragma once

#include "models/admission/scheduler.h"

namespace batchscope::volcano {

/// Implements `Scheduler::decide`: whether the queue admits a waiting PodGroup, or lets an admitted PodGroup
/// place more pods.
Decision decide(const Candidate &candidate, const Situation &situation);

/// Implements `Scheduler::boundsOn` for Volcano.
std::optional<QStringList> boundsOn(const Candidate &candidate, const Situation &situation);

} // namespace batchscope::volcano
