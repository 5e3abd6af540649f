#include "models/history/capacitytracker.h"

namespace batchscope {

std::vector<CapacitySpan> CapacityTracker::take(const std::map<QString, GpuSplit> &splits, TimeRange span)
{
    constexpr Duration slot = 5min;
    constexpr int exactRowsPerHour = 12;
    span = {floorTo(span.from, 1s), floorTo(span.to, 1s)};
    std::vector<CapacitySpan> rows;
    if (span.to <= span.from)
        return rows;

    if (const Timestamp hour = floorTo(span.from, 1h); std::exchange(m_hour, hour) != hour)
        m_changesThisHour.clear();
    const std::map<QString, CapacitySpan> before = std::exchange(m_last, {});
    for (const auto &[model, split] : splits) {
        CapacitySpan row{model, span, split};
        if (const auto last = before.find(model); last != before.end() && last->second.span.to == span.from) {
            const auto &[name, known, mean] = last->second;
            const double share = toSeconds(span.to - span.from) / toSeconds(span.to - known.from);
            if (mean == split)
                row.span.from = known.from;
            else if (++m_changesThisHour[model] > exactRowsPerHour &&
                     floorTo(known.from, slot) == floorTo(span.from, slot))
                row = {model, {known.from, span.to}, mean.times(1 - share) += split.times(share)};
        }
        rows.push_back(m_last[model] = row);
    }
    return rows;
}

} // namespace batchscope
