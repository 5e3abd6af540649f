#include "models/support/series.h"

#include <array>
#include <numeric>

namespace batchscope {

bool SeriesQuery::matches(const Labels &labels) const
{
    for (const auto &[name, value] : filter.asKeyValueRange()) {
        if (labels.value(name) != value)
            return false;
    }
    return namespaces.isEmpty() || namespaces.contains(labels.value(u"job_namespace"_s));
}

Timestamp floorTo(Timestamp time, Duration step)
{
    return time - time.time_since_epoch() % step;
}

double toSeconds(Duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

TimeGrid TimeGrid::covering(TimeRange range, Duration shortestStep)
{
    constexpr qint64 mostBuckets = 75;
    constexpr std::array<Duration, 12> steps{15s, 30s, 1min, 2min, 5min, 10min, 30min, 1h, 3h, 6h, 12h, 24h};
    const auto *step = std::find_if(steps.begin(), steps.end() - 1, [&](Duration one) {
        return one >= shortestStep && (range.to - range.from) / one <= mostBuckets;
    });
    const Timestamp start = floorTo(range.from, *step);
    return {range, start, *step, size_t((range.to - start + *step - 1ms) / *step)};
}

double TimeGrid::secondsIn(size_t bucket) const
{
    return toSeconds(std::min(startOf(bucket + 1), range.to) - std::max(startOf(bucket), range.from));
}

double SeriesSet::recordedShare() const
{
    double recorded = 0;
    for (size_t i = 0; i < recordedSeconds.size(); ++i)
        recorded += std::min(recordedSeconds[i], grid.secondsIn(i));
    return recorded > 0 ? recorded / toSeconds(grid.range.to - grid.range.from) : 0;
}

} // namespace batchscope
