#pragma once

#include "models/simulation/changedcluster.h"
#include "models/simulation/tally.h"

namespace batchscope {

/// The sources of jobs and queues that cannot be read in full.
QStringList unreadJobsAndQueues(const Snapshot &snapshot);

/// A sentence on each feature of the cluster that the play met and does not model. Call it once the play has
/// settled.
QStringList assumptionsOf(const Play &play, const Tallies &tallies, const WhatIfChanges &changes);

} // namespace batchscope
