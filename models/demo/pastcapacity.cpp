#include "models/demo/pastcapacity.h"

namespace batchscope::demo {

void inventCapacity(UsageRows &rows, const Profile &profile, const std::vector<TimeRange> &recorded)
{
    constexpr Duration slot = 15min;
    std::map<std::pair<QString, Timestamp>, double> wanted;
    for (const GpuHold &hold : rows.holds) {
        const Timestamp end = hold.end.value_or(hold.start);
        for (Timestamp at = floorTo(hold.start, slot); at < end; at += slot)
            wanted[{hold.gpuModel, at}] +=
                hold.gpus * toSeconds(std::min(end, at + slot) - std::max(hold.start, at)) / toSeconds(slot);
    }

    for (const TimeRange &span : recorded) {
        rows.capacity.push_back({CapacitySpan::severalModels, span});
        for (const Pool &pool : profile.pools) {
            const double unavailable = pool.hasUnluckyNode() ? pool.gpus : 0;
            const double usable = pool.nodes * pool.gpus - unavailable;
            for (Timestamp at = floorTo(span.from, slot); pool.gpus > 0 && at < span.to; at += slot) {
                // A cluster is never quite full, since the last free GPUs are scattered over its nodes.
                const double asked = wanted[{pool.gpuModel(), at}];
                const double held = std::min(asked, 0.97 * usable);
                rows.capacity.push_back(
                    {pool.gpuModel(),
                     {std::max(at, span.from), std::min(at + slot, span.to)},
                     {held, usable - held, unavailable, 0.02 * asked + 2 * (asked - held)}});
            }
        }
    }
}

} // namespace batchscope::demo
