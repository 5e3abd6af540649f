#pragma once

#include "models/cluster/placement.h"
#include "models/cluster/resourcelist.h"

#include <QSet>
#include <QStringList>

#include <optional>

namespace batchscope {

/// The kinds of job that the job manager is set to take.
struct Integrations {
    QStringList frameworks;
    QStringList externalFrameworks; ///< As "Kind.version.group".
    QString origin;                 ///< A phrase that says where the configuration was read.

    bool operator==(const Integrations &) const = default;
};

/// What a scheduler's configuration says of the jobs that it takes, and of how it counts their quota.
struct QuotaRules {
    /// Counts a resource as amounts of others.
    struct Transformation {
        QString input;
        QString multiplyBy; ///< A resource whose amount multiplies the input, or empty.
        bool replacesInput = false;
        ResourceList outputs; ///< For each unit of the input.

        bool operator==(const Transformation &) const = default;
    };

    /// The quota that claims of one DeviceClass are charged to.
    struct DeviceCharge {
        QString resource;
        /// If false, the quota counts a property of the devices, such as their memory.
        bool countsDevices = true;

        bool operator==(const DeviceCharge &) const = default;
    };

    /// When a job may preempt one of another queue under fair sharing.
    enum class FairStrategy { AtMostFinalShare, BelowInitialShare };

    LabelSelector managedNamespaces;
    bool managesUnlabelledJobs = false;
    std::vector<FairStrategy> fairStrategies; ///< Empty without fair sharing.
    bool admitsOneAtATime = false;            ///< The next job waits until the pods of the last are ready.
    QStringList excludedPrefixes;
    std::vector<Transformation> transformations;
    QMap<QString, DeviceCharge> deviceCharges; ///< By the name of the DeviceClass.
    bool ignoresUncovered = false;             ///< A resource for which a queue has no quota is free.
    bool enforcesCeilings = true;
    bool ceilingsAreInherited = false; ///< A queue is also held to the ceilings of the queues above it.
    /// Jobs are let in only until this share of the cluster, in percent, is held or promised.
    std::optional<qint64> overcommitPercent;

    bool operator==(const QuotaRules &) const = default;
};

/// In percent of a node.
struct CpuAndMemory {
    double cpu = 0;
    double memory = 0;
    bool operator==(const CpuAndMemory &) const = default;
};

/// A plugin of a scheduler that places or moves pods by real load.
struct LoadPlugin {
    QString name;
    CpuAndMemory high; ///< A node above either value is full.
    /// Set only for a plugin that moves pods. It moves them to nodes that are below both values.
    std::optional<CpuAndMemory> low;
    bool refusesPods = false; ///< A full node gets no new pods.
    QStringList flaws; ///< Each is a clause on why the plugin can never act, whatever data its source has.

    bool operator==(const LoadPlugin &) const = default;
};

/// What was seen of the source from which the plugins learn the load.
struct LoadEvidence {
    enum class Data { Unknown, Missing, Present };

    Data data = Data::Unknown;
    QString reason;      ///< A clause on why the data is unknown or missing.
    QSet<QString> nodes; ///< The names under which the source has data, if it is present.
};

/// What a scheduler's configuration says of placing and moving pods by real load.
struct LoadPlugins {
    std::vector<LoadPlugin> plugins;
    QString metricsSource; ///< The kind of source, in the scheduler's word. Empty if it names none.
    LoadEvidence evidence;
    QString origin; ///< The ConfigMap, as "namespace/name".
};

} // namespace batchscope
