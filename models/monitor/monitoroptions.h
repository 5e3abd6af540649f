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
    /// Called on the monitor's thread with the newly recorded job events. Each event is passed once.
    JobEventSink takeJobEvents;
    /// The `invent` functions are set only for the demo. They make up its history, up to the given time.
    std::function<std::vector<Observation>(Timestamp)> inventPast;
    std::function<std::vector<ObjectEvent>(const EventQuery &, Timestamp, Duration)> inventEvents;
    std::function<Trends(Timestamp)> inventTrends;
    std::function<JobMemory(Timestamp)> inventMemory;
    std::function<Recollection(Timestamp)> inventRecollection;
    QStringList alsoInNamespaces; ///< More namespaces to try, if the role cannot list the whole cluster.
    QString frameworksFile;       ///< The path of the file with the operator's own kinds of job.
    QString logPatternsFile;
    QStringList ownerKeys = usualOwnerKeys();
    std::optional<QString> teamLabel; ///< Overrides the team label of the preferences.
    bool isDemo = false;
    /// Somebody looks at the forecasts. A monitor that records history makes some regardless, to score them.
    bool forecasts = false;
    /// The monitor only checks that the server answers, until `Monitor::proceed` is called.
    bool waitsForTurn = false;
    /// The monitor's thread runs at a lower priority, so that it does not slow the window.
    bool yields = false;
    /// The window shows another context. This context is analysed seldom, and history keeps only its pinned
    /// scraped metrics.
    bool isUnseen = false;
    /// The window shows this context, but is hidden or minimized. The context is analysed seldom.
    bool isHidden = false;
    PluginRun plugin;
    Pacing pacing;
    Clock clock = systemNow;
};

} // namespace batchscope
