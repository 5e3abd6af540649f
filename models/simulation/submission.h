#pragma once

#include "models/simulation/changedcluster.h"

namespace batchscope {

/// Puts the jobs of the manifest into the snapshot, with their entries in queues.
Result<void> submit(ChangedCluster &cluster, const SubmitJobs &change, const WhatIfInput &input,
                    Timestamp now);

} // namespace batchscope
