#pragma once

#include "models/credentials/contextdirectory.h"
#include "models/demo/demo.h"
#include "models/monitor/monitoroptions.h"
#include "models/support/settings.h"

namespace batchscope {

/// Where contexts and settings come from in this run. A copy may go to another thread.
struct Workspace {
    KubeconfigPaths kubeconfig;
    ContextStore store = ContextStore();
    Settings settings = Settings();
    /// Its contexts are offered beside the real ones, or instead of them if `demoOnly`.
    std::shared_ptr<const Demo> demo;
    bool demoOnly = false;

    ContextDirectory loadDirectory() const;
    bool isDemo(const QUrl &server) const { return demo && demo->serves(server); }
    /// `options`, with what this workspace knows of the context.
    MonitorOptions optionsFor(const Context &context, MonitorOptions options) const;
};

} // namespace batchscope
