#pragma once

#include "models/analysis/analysis.h"
#include "models/api/pacing.h"
#include "models/credentials/execplugin.h"

namespace batchscope {

struct MonitorOptions {
    Following following = Following::Continuously;
    AnalysisSettings analysis;
    /// Where to look when a role does not reach the whole cluster. Empty for the context's own namespace.
    QStringList fallbackNamespaces;
    bool isDemo = false;
    PluginRun plugin;
    Pacing pacing;
    Clock clock = systemNow;
};

} // namespace batchscope
