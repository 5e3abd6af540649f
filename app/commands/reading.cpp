#include "app/commands/reading.h"

#include "app/commands/console.h"
#include "models/support/format.h"
#include "models/support/platform/posix.h"

#include <ranges>

namespace batchscope {
namespace {

/// Returns the latest analysis, with each source that was still loading marked as timed out. If no source had
/// any data, the link is marked as failed too.
Analysis cutShort(const FleetReader::Progress &progress, const Invocation &invocation)
{
    Analysis analysis = *progress.latest;
    const Error error =
        timedOut(invocation, progress.resolved || invocation.parser.isSet(u"demo"_s) ? tr("the cluster")
                                                                                     : tr("the keychain"));
    if (std::ranges::all_of(analysis.sources,
                            [](const Source &source) { return source.coverage == Coverage::None; }))
        analysis.link =
            linkFailedWith({error.kind, QString(error.message + u' ' + progress.pluginSaid).trimmed()});
    for (Source &source : analysis.sources) {
        if (source.state != SourceState::Loading)
            continue;
        source.state = SourceState::Unavailable;
        source.detail = source.name == sources::prometheus ? timedOut(invocation, tr("the store")).message
                                                           : error.message;
        source.fix = tr("Give a longer --timeout.");
    }
    return analysis;
}

void refreshKeychainCopy(const ResolvedContext &resolved, const Invocation &invocation,
                         const ContextStore &store)
{
    // Use a short timeout. The cluster has been read by this point, so a frozen keychain must not hold up the
    // output.
    const Result<void> refreshed = awaitKeychain(
        invocation, [resolved, store] { return refreshCopy(resolved, store.withKeychain(Keychain(3s))); });
    if (!refreshed)
        warn(refreshed.error().message);
}

MonitorOptions optionsFor(const ReadingPlan &plan, const Invocation &invocation)
{
    MonitorOptions options{.following = plan.following,
                           .analysis = {invocation.namespaces},
                           .history = plan.history,
                           .plugin = pluginRunForCommand()};
    options.pacing.publishEvery = 20ms;
    options.forecasts = plan.forecasts;
    if (invocation.parser.optionNames().contains(u"team-label"))
        options.teamLabel = invocation.parser.value(u"team-label"_s);
    options.alsoInNamespaces = plan.alsoInNamespaces;
    if (!invocation.namespaces.isEmpty())
        options.analysis.namespaces += plan.alsoInNamespaces;
    return options;
}

/// Reads the contexts, and returns the analysis of each context that settled in time, keyed by the context's
/// name.
QHash<QString, AnalysisPtr> readUntilSettled(FleetReader &reader, const std::vector<KnownContext> &contexts,
                                             const Invocation &invocation, const ReadingPlan &plan)
{
    QHash<QString, AnalysisPtr> settled;
    QEventLoop loop;
    QObject::connect(&reader, &FleetReader::settled, &loop, [&](const AnalysisPtr &analysis) {
        const QString &name = analysis->context.name;
        settled.insert(name, analysis);
        const bool waitsForWatches = plan.following == Following::Continuously && !analysis->failure();
        if (!waitsForWatches && contexts.size() > 1)
            reader.rest(name);
        if (settled.size() == std::ssize(contexts))
            QTimer::singleShot(waitsForWatches ? Pacing().watchProof * 3 / 2 : 0ms, &loop, &QEventLoop::quit);
    });
    reader.read(contexts);
    runUntilDeadline(loop, invocation);
    return settled;
}

} // namespace

Error timedOut(const Invocation &invocation, const QString &waitingFor)
{
    return {ErrorKind::Unreachable, tr("The timeout of %1 ran out while waiting for %2.")
                                        .arg(invocation.parser.value(u"timeout"_s), waitingFor)};
}

void runUntilDeadline(QEventLoop &loop, const Invocation &invocation)
{
    if (!invocation.deadline.isForever())
        QTimer::singleShot(Duration(invocation.deadline.remainingTime()), Qt::PreciseTimer, &loop,
                           &QEventLoop::quit);
    loop.exec();
}

Result<JobName> jobNameIn(const QString &argument, const Invocation &invocation)
{
    const bool isBare = !argument.contains(u'/') && invocation.namespaces.size() == 1;
    return JobName::parse(isBare ? invocation.namespaces.first() + u'/' + argument : argument);
}

PluginRun pluginRunForCommand()
{
    return standardInputIsTerminal() ? PluginRun{true, attendedPluginTimeout} : PluginRun{};
}

Result<std::vector<KnownContext>> chooseContexts(const Invocation &invocation, const Workspace &workspace)
{
    const ContextDirectory directory = workspace.loadDirectory();
    if (directory.namedFileFailed)
        return fail(directory.problems.front());
    for (const Error &problem : directory.problems | std::views::drop(directory.contexts.empty() ? 1 : 0))
        warn(problem.message);

    if (invocation.isFleet && !directory.contexts.empty()) {
        const std::vector<KnownContext> group = workspace.inGroup(directory.contexts, invocation.group);
        if (!invocation.parser.isSet(u"group"_s) || !group.empty())
            return group.empty() ? directory.contexts : group;
        const QStringList groups = workspace.groupsOf(directory.contexts);
        return fail(tr("There is no group \"%1\". %2")
                        .arg(invocation.group, groups.isEmpty()
                                                   ? tr("Make one with Contexts in the window's Edit menu, "
                                                        "or with \"groups\" in settings.json.")
                                                   : tr("Choose one of: %1.").arg(groups.join(u", "))));
    }

    // An empty name stands for the current context.
    const QStringList names = invocation.contexts.isEmpty() ? QStringList{QString()} : invocation.contexts;
    std::vector<KnownContext> chosen;
    for (const QString &name : names) {
        const Result<KnownContext> known = workspace.choose(directory, name);
        if (!known)
            return fail(known.error());
        if (std::ranges::count(chosen, known->name, &KnownContext::name) == 0)
            chosen.push_back(*known);
    }
    return chosen;
}

ClusterReading::ClusterReading(const std::vector<KnownContext> &contexts, const Invocation &invocation,
                               const Workspace &workspace, const ReadingPlan &plan)
    : m_reader(workspace, optionsFor(plan, invocation))
{
    const QHash<QString, AnalysisPtr> settled = readUntilSettled(m_reader, contexts, invocation, plan);
    for (const KnownContext &known : contexts) {
        const FleetReader::Progress &progress = m_reader.progressOf(known.name);
        if (settled.contains(known.name))
            m_analyses.push_back(progress.latest ? progress.latest : settled[known.name]);
        else
            m_analyses.push_back(std::make_shared<Analysis>(cutShort(progress, invocation)));
    }
    for (const AnalysisPtr &analysis : m_analyses) {
        const std::optional<ResolvedContext> &resolved = m_reader.progressOf(analysis->context.name).resolved;
        if (resolved && !resolved->warning.isEmpty())
            warn(resolved->warning);
        const bool serverAnswers = !analysis->failure() || analysis->link.state == LinkState::LoginRequired;
        if (resolved && resolved->copyToRefresh && serverAnswers)
            refreshKeychainCopy(*resolved, invocation, workspace.store);
    }
}

void ClusterReading::stop()
{
    for (const AnalysisPtr &analysis : m_analyses) {
        if (Monitor *monitor = monitorOf(analysis->context.name))
            monitor->stop();
    }
}

std::vector<AnalysisPtr> readClusters(const std::vector<KnownContext> &contexts, const Invocation &invocation,
                                      const Workspace &workspace, const ReadingPlan &plan)
{
    return ClusterReading(contexts, invocation, workspace, plan).analyses();
}

void warnOfTrouble(const Analysis &analysis)
{
    if (const std::optional<QString> failed = analysis.failure()) {
        warn(tr("%1: %2").arg(analysis.context.name, *failed));
        return;
    }
    if (analysis.context.skipsTlsVerification)
        warn(tr("%1: the server's certificate is not verified (insecure-skip-tls-verify).")
                 .arg(analysis.context.name));
    for (const Source &source : analysis.sources) {
        // Skip the operator's own file of frameworks, because the command warned of its mistakes at startup.
        if (source.hasFailed() && source.name != sources::ownFrameworks)
            warn(tr("%1: %2 is %3. %4")
                     .arg(analysis.context.name, source.name, keyOf(source.state), source.detail));
    }
}

ExitStatus exitStatusOf(const std::vector<AnalysisPtr> &clusters, const Invocation &invocation)
{
    const auto failed = [](const AnalysisPtr &cluster) { return cluster->failure().has_value(); };
    const auto flawed = [&](const AnalysisPtr &cluster) {
        return failed(cluster) || cluster->link.isDown() ||
               std::ranges::any_of(cluster->sources, &Source::hasFailed);
    };
    const bool fails =
        invocation.strict ? std::ranges::any_of(clusters, flawed) : std::ranges::all_of(clusters, failed);
    return fails ? ExitStatus::Failed : ExitStatus::Done;
}

} // namespace batchscope
