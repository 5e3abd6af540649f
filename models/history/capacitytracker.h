#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"
#include "models/history/usagerows.h"

namespace batchscope {

/// For each GPU model: how its whole GPUs are split, and how many more the waiting jobs ask for. It is empty
/// unless every node's holders are known.
std::optional<std::map<QString, GpuSplit>> splitGpus(const Snapshot &snapshot, const Analysis &analysis);

/// Turns those figures into few rows. A row lasts while they stay the same. After the first changes of an
/// hour, it has their mean over up to 5 minutes.
class CapacityTracker
{
public:
    /// The figures held throughout the span.
    std::vector<CapacitySpan> take(const std::map<QString, GpuSplit> &splits, TimeRange span);

private:
    std::map<QString, CapacitySpan> m_last;
    Timestamp m_hour;
    std::map<QString, int> m_changesThisHour;
};

} // namespace batchscope
