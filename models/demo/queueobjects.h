#pragma once

#include "models/demo/objectapi.h"
#include "models/demo/simulation.h"

namespace batchscope::demo {

/// A ClusterQueue and a LocalQueue for each team, in one cohort, and Volcano's queue, with their usage now.
void publishQueues(ObjectApi &api, const Profile &profile, const std::list<Job> &jobs);

} // namespace batchscope::demo
