#include "app/commands/reading.h"

#include "app/console.h"
#include "models/credentials/platform.h"
#include "models/support/format.h"

#include <ranges>

namespace batchscope {
namespace {

Analysis failedAnalysis(const QString &context, const Error &error)
{
    return {.context = {context}, .link = linkFailedWith(error), .at = systemNow()};
}

/// Says so of whatever had not answered when the time ran out.
Analysis cutShort(Analysis analysis, const Invocation &invocation, const QString &pluginSaid)
{
    const Error error = timedOut(invocation, tr("the cluster"));
    if (std::ranges::all_of(analysis.sources,
                            [](const Source &source) { return source.coverage == Coverage::None; }))
        analysis.link = linkFailedWith({error.kind, QString(error.message + u' ' + pluginSaid).trimmed()});
    for (Source &source : analysis.sources) {
        if (source.state != SourceState::Loading)
            continue;
        source.state = SourceState::Unavailable;
        source.detail = error.message;
        source.fix = tr("Give a longer --timeout.");
    }
    return analysis;
}

AnalysisPtr follow(const Context &context, const MonitorOptions &options, const Invocation &invocation,
                   const ReadingPlan &plan)
{
    AnalysisPtr latest = std::make_shared<Analysis>(Analysis{.context = {context.name}, .at = systemNow()});
    QString pluginSaid;
    QEventLoop loop;
    QTimer linger;
    linger.callOnTimeout(&loop, &QEventLoop::quit);
    Monitor monitor(context, options);
    QObject::connect(&monitor, &Monitor::linkChanged, &loop,
                     [&](const LinkStatus &link) { pluginSaid = link.message; });
    QObject::connect(&monitor, &Monitor::analysisReady, &loop, [&](const AnalysisPtr &analysis) {
        latest = analysis;
        const bool waitsForWatches = options.following == Following::Continuously && !analysis->failure();
        if (analysis->isSettled() && !linger.isActive())
            linger.start(waitsForWatches ? options.pacing.watchProof * 3 / 2 : 0ms);
    });
    runUntilDeadline(loop, invocation);
    if (plan.then && linger.isActive())
        plan.then(monitor, *latest);
    return linger.isActive() ? latest : std::make_shared<Analysis>(cutShort(*latest, invocation, pluginSaid));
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

    std::vector<KnownContext> chosen;
    for (const QString &name : invocation.contexts.isEmpty() ? QStringList{QString()} : invocation.contexts) {
        const Result<KnownContext> known = directory.choose(name);
        if (!known)
            return fail(known.error());
        chosen.push_back(*known);
    }
    return chosen;
}

AnalysisPtr readCluster(const KnownContext &known, const Invocation &invocation, const Workspace &workspace,
                        const ReadingPlan &plan)
{
    const ContextStore &store = workspace.store;
    const Result<ResolvedContext> resolved =
        awaitKeychain(invocation, [known, store] { return resolveContext(known, store); });
    if (!resolved)
        return std::make_shared<Analysis>(failedAnalysis(known.name, resolved.error()));

    MonitorOptions options{.following = plan.following,
                           .analysis = {invocation.namespaces},
                           .history = plan.history,
                           .plugin = pluginRunForCommand()};
    options.pacing.publishEvery = 20ms;
    AnalysisPtr analysis =
        follow(resolved->context, workspace.optionsFor(resolved->context, options), invocation, plan);

    if (resolved->copyToRefresh && !analysis->failure()) {
        // The result is in hand, so a frozen keychain gets little time to hold it up.
        const Result<void> refreshed = awaitKeychain(invocation, [resolved, store] {
            return refreshCopy(*resolved, store.withKeychain(Keychain(3s)));
        });
        if (!refreshed)
            warn(refreshed.error().message);
    }
    return analysis;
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
        if (source.hasFailed())
            warn(tr("%1: %2 is %3. %4")
                     .arg(analysis.context.name, source.name, keyOf(source.state), source.detail));
    }
}

ExitStatus exitStatusOf(const std::vector<AnalysisPtr> &clusters, const Invocation &invocation)
{
    const auto failed = [](const AnalysisPtr &cluster) { return cluster->failure().has_value(); };
    const auto flawed = [&](const AnalysisPtr &cluster) {
        return failed(cluster) || std::ranges::any_of(cluster->sources, &Source::hasFailed);
    };
    const bool fails =
        invocation.strict ? std::ranges::any_of(clusters, flawed) : std::ranges::all_of(clusters, failed);
    return fails ? ExitStatus::Failed : ExitStatus::Done;
}

} // namespace batchscope
