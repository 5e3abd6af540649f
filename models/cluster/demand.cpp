#include "models/cluster/demand.h"

#include "models/support/limits.h"

namespace batchscope {

JobSize JobSize::of(Demand demand)
{
    ResourceList total;
    for (const PodSet &set : demand) {
        if (set.count > 0)
            total += set.requests.times(set.count);
    }
    const qint64 gpus = total.gpus().units();
    if (demand.empty() || gpus < 0 || gpus >= limits::devices || podCountOf(demand) >= limits::devices)
        return {};
    // A kind that gives only a number of GPUs says nothing of its other resources.
    const bool isComplete = !total.lists(ResourceName::anyGpu());
    return {gpus, isComplete ? std::optional(total) : std::nullopt, std::move(demand)};
}

qint64 podCountOf(const Demand &demand)
{
    qint64 count = 0;
    for (const PodSet &set : demand)
        count = std::min(count + set.count, limits::devices);
    return count;
}

bool hasWishes(const Demand &demand)
{
    return std::ranges::any_of(demand, [](const PodSet &set) { return set.wishes != nullptr; });
}

} // namespace batchscope
