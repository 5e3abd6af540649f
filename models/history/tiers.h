#pragma once

#include "models/support/clock.h"

#include <algorithm>
#include <array>

/// The resolutions at which history keeps samples, and its unit of time.
namespace batchscope {

struct Tier {
    Duration resolution;
    Duration keptFor;
};
inline constexpr std::array tiers{Tier{15s, 6h}, Tier{5min, 72h}, Tier{1h, std::chrono::years(100)}};

/// Job durations have a series for each kind, namespace and bucket, and so nearly a row for each job. For
/// charts of weeks they are also kept at this resolution.
constexpr Duration summaryResolution = 12h;

inline qint64 seconds(Duration duration)
{
    return duration / 1s;
}

inline qint64 seconds(Timestamp time)
{
    return time.time_since_epoch() / 1s;
}

/// The finest resolution whose samples are still kept for the time `from`.
inline Duration resolutionFor(Timestamp from, Timestamp now)
{
    return std::find_if(tiers.begin(), tiers.end() - 1,
                        [&](const Tier &tier) { return now - from <= tier.keptFor + 1min; })
        ->resolution;
}

} // namespace batchscope
