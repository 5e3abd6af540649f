#pragma once

#include "models/demo/profiles.h"
#include "models/history/usagerows.h"

namespace batchscope::demo {

/// Adds the capacity that goes with the rows' jobs and holds, for the times that were recorded.
void inventCapacity(UsageRows &rows, const Profile &profile, const std::vector<TimeRange> &recorded);

} // namespace batchscope::demo
