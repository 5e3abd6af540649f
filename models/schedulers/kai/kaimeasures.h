#pragma once

#include "models/cluster/resourcelist.h"

#include <array>

namespace batchscope::kai {

constexpr qint64 priorityWithoutClass = 50;

/// One of the three things that a queue has quota for.
struct Measure {
    std::string_view field;
    QLatin1StringView resource;
    double baseUnits; ///< In one of KAI's units, which are GPUs, millicores and megabytes.
};

inline constexpr std::array measures{Measure{"gpu", "nvidia.com/gpu"_L1, 1}, Measure{"cpu", "cpu"_L1, 1e-3},
                                     Measure{"memory", "memory"_L1, 1e6}};

/// KAI counts the GPUs of every vendor as one.
inline Quantity amountIn(const ResourceList &amounts, const Measure &measure)
{
    return measure.field == "gpu" ? amounts.gpus() : amounts[ResourceName(measure.resource)];
}

} // namespace batchscope::kai
