#pragma once

#include <QStringList>

#include <optional>

namespace batchscope {

/// The kinds of job that the job manager is set to take.
struct Integrations {
    QStringList frameworks;
    QStringList externalFrameworks; ///< As "Kind.version.group".
    QString origin;                 ///< Where it was read, as a phrase.
};

/// In percent of a node.
struct CpuAndMemory {
    double cpu = 0;
    double memory = 0;
    bool operator==(const CpuAndMemory &) const = default;
};

/// What a scheduler's configuration says of placing and moving pods by real load.
struct LoadPlugins {
    std::optional<CpuAndMemory> hotAbove;
    std::optional<CpuAndMemory> coldBelow;
    QStringList inertReasons; ///< Each a sentence on why a configured plugin can never act.
    QString origin;           ///< The ConfigMap, as "namespace/name".
};

} // namespace batchscope
