#pragma once

#include "models/cluster/queueid.h"
#include "models/cluster/schedulerconfig.h"

namespace batchscope {

struct Snapshot;

/// Whether a scheduler's load-aware plugin acts.
struct PluginVerdict {
    enum class State {
        Unknown,
        Inert,   ///< It can never act, or its source was seen to have no data.
        Working, ///< Its source was seen to have data.
    };

    SchedulerId scheduler;
    LoadPlugin plugin;
    QString metricsSource;
    State state = State::Unknown;
    QString message;
    QString origin; ///< The ConfigMap, as "namespace/name".
    /// The nodes whose load the plugin knows, where that was seen.
    std::optional<QSet<QString>> nodesRead;

    /// Whether it would keep new pods off the node, if that were full.
    bool guards(const QString &node) const;
    /// "Volcano's usage plugin".
    QString title() const;
    /// One sentence on what its thresholds mean.
    QString describeThresholds() const;
    bool operator==(const PluginVerdict &) const = default;
};

QString keyOf(PluginVerdict::State state);

std::vector<PluginVerdict> judgeLoadPlugins(const Snapshot &snapshot);

} // namespace batchscope
