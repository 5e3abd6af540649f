#include "models/session/workspace.h"

#include <QFileInfo>

namespace batchscope {

ContextDirectory Workspace::loadDirectory() const
{
    ContextDirectory directory =
        demoOnly ? ContextDirectory() : ContextDirectory::load(kubeconfig, store, choices);
    if (!demo)
        return directory;
    for (const Context &context : demo->contexts()) {
        if (directory.contexts.empty())
            directory.currentContext = context.name;
        directory.contexts.push_back({context.name, context});
    }
    return directory;
}

QStringList Workspace::mistakes() const
{
    Catalogue catalogue = Catalogue::builtIn();
    const Result<QStringList> ofFrameworks = catalogue.addFromFile(frameworksFile());
    QStringList all =
        settings.mistakes() + (ofFrameworks ? *ofFrameworks : QStringList{ofFrameworks.error().message});
    if (const Result<LogPatterns> patterns = LogPatterns::withFile(logPatternsFile()); !patterns)
        all.append(patterns.error().message);
    return all;
}

MonitorOptions Workspace::optionsFor(const Context &context, MonitorOptions options) const
{
    options.isDemo = isDemo(context.cluster.server);
    options.settings = settingsOf(context.name);
    options.analysis.snoozed = options.settings.snoozed;
    options.analysis.load = options.settings.load;
    options.analysis.nodeMetric = options.settings.nodeMetric;
    options.analysis.kubectl.context = context.name;
    if (kubeconfig.mustExist)
        options.analysis.kubectl.kubeconfig = QFileInfo(kubeconfig.files.first()).absoluteFilePath();
    options.analysis.keepsLogTails = options.settings.keepsLogTails;
    const Preferences preferences = settings.preferences();
    options.ownerKeys = preferences.ownerKeys;
    options.analysis.teamLabel = options.teamLabel.value_or(preferences.teamLabel);
    options.frameworksFile = frameworksFile();
    options.logPatternsFile = logPatternsFile();
    options.readHistoryLimits = settings.followHistoryLimits();
    if (options.isDemo) {
        options.inventPast = std::bind_front(&Demo::pastOf, context.name);
        options.inventEvents = std::bind_front(&Demo::eventsOf, context.name);
        options.inventTrends = std::bind_front(&Demo::trendsOf, demo, context.cluster.server);
        options.inventMemory = std::bind_front(&Demo::memoryOf, demo, context.cluster.server);
        options.inventRecollection = std::bind_front(&Demo::recollectionOf, context.name);
        // The demo's server is not one to spare.
        options.pacing.betweenScrapes = 1ms;
    }
    return options;
}

QList<Board> Workspace::boardsOf(const QString &context, const ContextSettings &saved) const
{
    const bool isOfDemo = demo && std::ranges::count(demo->contexts(), context, &Context::name) > 0;
    return isOfDemo && saved.boards.isEmpty() ? QList{Demo::sampleBoard()} : saved.boards;
}

ContextLabel Workspace::labelOf(const KnownContext &known) const
{
    return ContextLabel::of(known.name, known.cluster(), settingsOf(known.name), isDemo(known.server()));
}

std::vector<ContextLabel> Workspace::labelsOf(const std::vector<KnownContext> &contexts) const
{
    std::vector<ContextLabel> labels;
    labels.reserve(contexts.size());
    for (const KnownContext &known : contexts)
        labels.push_back(labelOf(known));
    return labels;
}

Result<KnownContext> Workspace::choose(const ContextDirectory &directory, const QString &name) const
{
    if (name.isEmpty() || directory.find(name))
        return directory.choose(name);
    for (const KnownContext &known : directory.contexts) {
        if (settingsOf(known.name).alias == name)
            return known;
    }
    return directory.choose(name);
}

QStringList Workspace::groupsOf(const std::vector<KnownContext> &contexts) const
{
    QStringList groups;
    for (const KnownContext &known : contexts)
        groups += settingsOf(known.name).groups;
    groups.removeDuplicates();
    groups.sort();
    return groups;
}

std::vector<KnownContext> Workspace::inGroup(std::vector<KnownContext> contexts, const QString &group) const
{
    std::erase_if(contexts,
                  [&](const KnownContext &known) { return !settingsOf(known.name).groups.contains(group); });
    return contexts;
}

} // namespace batchscope
