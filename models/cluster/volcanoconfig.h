#pragma once

#include "models/support/result.h"

namespace batchscope {

/// In percent of a node.
struct CpuAndMemory {
    double cpu = 0;
    double memory = 0;
    bool operator==(const CpuAndMemory &) const = default;
};

/// What Volcano's scheduler configuration says of its `usage` and `rescheduling` plugins.
struct VolcanoConfig {
    std::optional<CpuAndMemory> hotAbove;
    std::optional<CpuAndMemory> coldBelow;
    QStringList inertReasons; ///< Each a sentence on why a configured plugin can never act.
    QString origin;           ///< The ConfigMap, as "namespace/name".
};

/// Keeps nothing of the `metrics` block but whether it can work, since that may hold a password.
Result<VolcanoConfig> parseVolcanoConfig(const QByteArray &yaml);

} // namespace batchscope
