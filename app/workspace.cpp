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
    options.frameworksFile = configFolder() + u"/frameworks.yaml"_s;
    options.historyLimits = settings.historyLimits();
    if (options.isDemo)
        options.inventPast = std::bind_front(&Demo::pastOf, context.name);
    return options;
}

} // namespace batchscope
