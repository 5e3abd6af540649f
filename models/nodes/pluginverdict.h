#pragma once

#include "models/cluster/queueid.h"
#include "models/cluster/schedulerconfig.h"

namespace batchscope {

struct Snapshot;

/// Whether a scheduler's load-aware plugin acts.
struct PluginVerdict {
    enum class State {
        Unknown,
        Inert,   ///< The plugin can never act, or its source was seen to have no data.
        Working, ///< The plugin's source was seen to have data.
    };

    SchedulerId scheduler;
    LoadPlugin plugin;
    QString metricsSource;
    State state = State::Unknown;
    QString message;
    QString origin; ///< The ConfigMap, as "namespace/name".
    /// The nodes whose load the plugin knows. Empty if that was not seen.
    std::optional<QSet<QString>> nodesRead;

    /// Whether the plugin would keep new pods off the node if the node were full.
    bool guards(const QString &node) const;
    /// "Volcano's usage plugin".
    QString title() const;
    /// One sentence on what the plugin's thresholds mean.
    QString describeThresholds() const;
    bool operator==(const PluginVerdict &) const = default;
};

QString keyOf(PluginVerdict::State state);

std::vector<PluginVerdict> judgeLoadPlugins(const Snapshot &snapshot);

} // namespace batchscope
