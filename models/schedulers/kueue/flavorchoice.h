#pragma once

#include "models/admission/scheduler.h"

namespace batchscope::kueue {

/// Gives each pod set of a Workload a flavor in each resource group of its ClusterQueue, as Kueue does.
/// The decision has no reasons if the quota is there, or if it is not known.
Decision chooseFlavors(const Candidate &candidate, const QString &queue, const Situation &situation);

/// The quota that all of the Workload's pod sets ask for, if each shrinks as far as it may.
ResourceList neededQuota(const QueueEntry &workload, const Situation &situation);

} // namespace batchscope::kueue
