#pragma once

#include "models/cluster/resourcelist.h"

#include <array>

namespace batchscope::kai {

constexpr qint64 priorityWithoutClass = 50;

/// One of the three resources that a KAI queue has quota for.
struct Measure {
    std::string_view field;
    QLatin1StringView resource;
    double baseUnits; ///< The size of KAI's unit (a GPU, a millicore or a megabyte) in GPUs, cores or bytes.
};

inline constexpr std::array measures{Measure{"gpu", "nvidia.com/gpu"_L1, 1}, Measure{"cpu", "cpu"_L1, 1e-3},
                                     Measure{"memory", "memory"_L1, 1e6}};

/// How much of the measure `amounts` has. KAI adds up the GPUs of all vendors.
inline Quantity amountIn(const ResourceList &amounts, const Measure &measure)
{
    return measure.field == "gpu" ? amounts.gpus() : amounts[ResourceName(measure.resource)];
}

} // namespace batchscope::kai
