#pragma once

#include "models/history/usagerows.h"

namespace batchscope {

/// Turns the results of `splitGpus` into few rows. A row is extended while its figures stay the same. Once a
/// model has changed 12 times in an hour, its rows for the rest of that hour hold means over up to 5 minutes.
class CapacityTracker
{
public:
    /// Returns the rows to write. `splits` are taken to have held throughout `span`.
    std::vector<CapacitySpan> take(const std::map<QString, GpuSplit> &splits, TimeRange span);

private:
    std::map<QString, CapacitySpan> m_last;
    Timestamp m_hour;
    std::map<QString, int> m_changesThisHour;
};

} // namespace batchscope
