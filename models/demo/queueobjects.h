#pragma once

#include "models/demo/objectapi.h"
#include "models/demo/simulation.h"

namespace batchscope::demo {

/// Publishes a ClusterQueue and a LocalQueue for each team, their cohorts, and Volcano's queue, with their
/// present usage.
void publishQueues(ObjectApi &api, const Profile &profile, const std::list<Job> &jobs);

} // namespace batchscope::demo
