#pragma once

#include "models/demo/profiles.h"
#include "models/metrics/observation.h"

namespace batchscope::demo {

/// A week of history up to `now`, in keeping with the profile, with a night that was not recorded.
std::vector<Observation> inventPast(const Profile &profile, Timestamp now);

} // namespace batchscope::demo
