#pragma once

#include "models/admission/queuerows.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// A row for each cohort that has a queue below it. The quota that a cohort has of its own counts too.
std::vector<CohortRow> summariseCohorts(const Snapshot &snapshot, const std::vector<QueueRow> &queues);

} // namespace batchscope
