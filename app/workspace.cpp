#include "app/workspace.h"

namespace batchscope {

ContextDirectory Workspace::loadDirectory() const
{
    ContextDirectory directory;
    if (!demoOnly) {
        directory = ContextDirectory::load(kubeconfig, store);
        if (const Result<ContextSettings> readable = settings.forContext({}); !readable)
            directory.problems.push_back(readable.error());
    }
    if (!demo)
        return directory;
    for (const Context &context : demo->contexts()) {
        if (directory.contexts.empty())
            directory.currentContext = context.name;
        directory.contexts.push_back({context.name, context});
    }
    return directory;
}

MonitorOptions Workspace::optionsFor(const Context &context, MonitorOptions options) const
{
    options.isDemo = isDemo(context.cluster.server);
    options.settings = settings.forContext(context.name).value_or(ContextSettings());
    options.analysis.snoozed = options.settings.snoozed;
    options.analysis.load = options.settings.load;
    options.analysis.nodeMetric = options.settings.nodeMetric;
    options.frameworksFile = configFolder() + u"/frameworks.yaml"_s;
    options.historyLimits = settings.historyLimits();
    if (options.isDemo) {
        options.inventPast = std::bind_front(&Demo::pastOf, context.name);
        options.inventTrends = std::bind_front(&Demo::trendsOf, demo, context.name);
        // The demo's server is not one to spare.
        options.pacing.betweenScrapes = 1ms;
    }
    return options;
}

} // namespace batchscope
