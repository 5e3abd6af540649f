#include "models/cluster/records.h"

namespace batchscope {

std::optional<Quantity> NodeRecord::offered(const ResourceName &name) const
{
    const bool isAnyGpu = name == ResourceName::anyGpu();
    const auto hidesAmount = [&](const ResourceName &one) {
        return isAnyGpu ? one.isWholeGpu() : one == name;
    };
    const bool everyNodeHasIt = !name.isDevice() && name.kind() != ResourceKind::Other;
    if (!hasAllocatable || std::ranges::any_of(unreadable, hidesAmount) ||
        (everyNodeHasIt && !allocatable.lists(name)))
        return std::nullopt;
    return allocatable[name];
}

} // namespace batchscope
