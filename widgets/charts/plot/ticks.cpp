#include "widgets/charts/plot/ticks.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace batchscope {

double roundStep(double least, AmountUnit unit)
{
    constexpr std::array clockSteps{30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0, 3600.0, 7200.0, 21600.0};
    if (unit == AmountUnit::Seconds && least > 20 && least <= clockSteps.back())
        return *std::ranges::lower_bound(clockSteps, least);
    const double scale = readingScaleOf(least * 2, unit);
    const double power = scale * std::pow(10, std::floor(std::log10(least / scale)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (least <= factor * power)
            return factor * power;
    }
    return 10 * power;
}

std::vector<TimeTick> roundTimes(TimeRange range, qint64 most)
{
    constexpr std::array<Duration, 13> steps{1min, 2min, 5min, 10min, 15min, 30min, 1h,
                                             3h,   6h,   12h,  24h,   48h,   120h};
    const Duration length = range.to - range.from;
    const auto *round = std::ranges::find_if(steps, [&](Duration one) { return length / one <= most; });
    const Duration step = round == steps.end() ? 24h * (length / 24h / most + 1) : *round;

    std::vector<TimeTick> ticks;
    // Step by the wall clock, so that ticks stay on round times when the clocks change within the range.
    const auto offsetAt = [](Timestamp time) { return Duration(1s * toDateTime(time).offsetFromUtc()); };
    const Duration firstOffset = offsetAt(range.from);
    for (Timestamp wall = floorTo(range.from + firstOffset, step) + step;; wall += step) {
        const Timestamp tick = step > 1h ? wall - offsetAt(wall - firstOffset) : wall - firstOffset;
        if (tick >= range.to)
            break;
        const QDateTime time = toDateTime(tick);
        const bool namesDay = step >= 24h || time.time() == QTime(0, 0);
        ticks.push_back({tick, time.toString(namesDay ? u"d MMM" : u"HH:mm")});
    }
    return ticks;
}

} // namespace batchscope
