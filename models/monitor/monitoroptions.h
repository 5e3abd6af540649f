#pragma once

#include "models/analysis/analysis.h"
#include "models/api/pacing.h"
#include "models/cluster/jobmemory.h"
#include "models/credentials/execplugin.h"
#include "models/history/objectevent.h"
#include "models/simulation/forecasting.h"
#include "models/support/settings.h"

namespace batchscope {

enum class HistoryUse { None, Read, Record };

struct MonitorOptions {
    using JobEventSink = std::function<void(const std::vector<ObjectEvent> &)>;

    Following following = Following::Continuously;
    AnalysisSettings analysis;
    ContextSettings settings;
    HistoryUse history = HistoryUse::None;
    ReadHistoryLimits readHistoryLimits = [] { return HistoryLimits(); };
    /// Gets each job event that is recorded from now on, once, on the monitor's thread.
    JobEventSink takeJobEvents;
    /// For the demo: history up to the given time.
    std::function<std::vector<Observation>(Timestamp)> inventPast;
    std::function<std::vector<ObjectEvent>(const EventQuery &, Timestamp, Duration)> inventEvents;
    std::function<Trends(Timestamp)> inventTrends;
    std::function<JobMemory(Timestamp)> inventMemory;
    std::function<Recollection(Timestamp)> inventRecollection;
    QStringList alsoInNamespaces; ///< More to try, where a role cannot list the whole cluster.
    QString frameworksFile;       ///< The operator's own kinds.
    QString logPatternsFile;
    QStringList ownerKeys = usualOwnerKeys();
    std::optional<QString> teamLabel; ///< In place of the preference.
    bool isDemo = false;
    /// Somebody looks at its forecasts. One that records makes some regardless, to keep score.
    bool forecasts = false;
    /// It only greets the server until it is told to proceed.
    bool waitsForTurn = false;
    /// It gives way where it would compete with the window for a core.
    bool yields = false;
    /// The window shows another context. This one is analysed seldom, and keeps no unpinned scraped metric.
    bool isUnseen = false;
    /// The window shows this context, and is hidden or minimized. It is analysed seldom.
    bool isHidden = false;
    PluginRun plugin;
    Pacing pacing;
    Clock clock = systemNow;
};

} // namespace batchscope
