#include "app/commands/checkup.h"
#include "app/commands/console.h"
#include "app/commands/reading.h"
#include "models/credentials/resolving.h"
#include "models/credentials/sharing.h"
#include "models/history/historyfile.h"
#include "models/history/recorded.h"
#include "models/session/contexthistory.h"
#include "models/support/format.h"

namespace batchscope {
namespace {

Source checkKeychain(const Invocation &invocation, bool isNeeded)
{
    const Result<void> usable = awaitKeychain(invocation, [] { return Keychain(5s).checkUnlocked(); });
    if (usable)
        return {.name = u"keychain"_s, .state = SourceState::Ok};
    return {.name = u"keychain"_s,
            .state = SourceState::Unavailable,
            .detail = usable.error().message,
            .fix = isNeeded ? tr("This context was imported, so its credentials are there.")
                            : tr("Only imported contexts need it. Those in kubeconfig files work without.")};
}

Source checkServer(const KnownContext &context, const Analysis &analysis)
{
    Source server{.name = u"server"_s, .state = SourceState::Ok};
    if (const std::optional<QString> failed = analysis.failure()) {
        const bool needsLogin = analysis.link.state == LinkState::LoginRequired;
        server.state = needsLogin ? SourceState::LoginRequired : SourceState::Unavailable;
        server.detail = *failed;
        server.fix = needsLogin
                         ? tr("Sign in again, or renew the context's credentials.")
                         : tr("Check the context's entries in the kubeconfig, the network and the VPN.");
        return server;
    }
    const QString &version = analysis.link.serverVersion;
    server.detail = tr("%1, Kubernetes %2.")
                        .arg(context.server().toString(), version.isEmpty() ? unknownMark() : version);
    if (analysis.context.skipsTlsVerification)
        server.fix = tr("Replace insecure-skip-tls-verify with the cluster's certificate-authority.");
    return server;
}

/// A file that opens may still be damaged further in, so this reads it as `usage` does.
void checkHistory(const KnownContext &context, Timestamp now, std::vector<Source> &checks)
{
    const auto history = std::ranges::find(checks, sources::history, &Source::name);
    if (history == checks.end() || history->hasFailed())
        return;
    const Result<HistoryPlace> place = historyOf(context);
    if (!place) {
        *history = historySource(SourceState::Unavailable, place.error().message,
                                 tr("Mend that, or remove the file and let Batchscope record again."));
    } else if (const Result<UsageRows> rows = recordedUsage(*place, {now - 24h * 7, now}, 0s); !rows) {
        *history = historySource(SourceState::Unavailable, rows.error().message,
                                 rows.error().kind == ErrorKind::Invalid ? adviceForDamagedHistory()
                                                                         : tr("Mend that, and try again."));
    }
}

/// Returns the mistakes in the files that say which contexts there are, and how this context signs in.
QStringList mistakesOfContexts(const KnownContext &context, const Invocation &invocation,
                               const Workspace &workspace)
{
    QStringList messages;
    for (const Error &problem : workspace.loadDirectory().problems)
        messages.append(problem.message);
    if (context.inFile && context.stored && commandToTrust(*context.inFile)) {
        const Result<ResolvedContext> resolved = awaitKeychain(
            invocation, [context, store = workspace.store] { return resolveContext(context, store); });
        if (resolved && !resolved->warning.isEmpty())
            messages.append(resolved->warning);
    }
    return messages;
}

ExitStatus runDoctor(const Invocation &invocation, const Workspace &workspace)
{
    const QStringList mistakes = workspace.mistakes();
    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts) {
        std::ranges::for_each(mistakes, warn);
        return failure(contexts.error().message);
    }
    const KnownContext &context = contexts->front();
    const AnalysisPtr analysis =
        readClusters({context}, invocation, workspace, {Following::Continuously, HistoryUse::Read}).front();

    Checkup checkup{*analysis,
                    {checkServer(context, *analysis)},
                    mistakes + mistakesOfContexts(context, invocation, workspace)};
    if (!workspace.demoOnly)
        checkup.checks.push_back(checkKeychain(invocation, !context.inFile));
    if (!analysis->failure())
        checkup.checks.insert(checkup.checks.end(), analysis->sources.begin(), analysis->sources.end());
    if (!analysis->context.isDemo)
        checkHistory(context, analysis->at, checkup.checks);
    const ExitStatus status =
        checkup.readsNothing() ? ExitStatus::Failed : exitStatusOf({analysis}, invocation);
    return std::max(printResult(checkup.render().toUtf8()), status);
}

} // namespace

Command doctorCommand()
{
    return {.name = u"doctor"_s,
            .usage = tr("doctor [--context NAME]"),
            .summary = tr("Check each source and permission, and say how to mend what is missing."),
            .warnsOfMistakes = false,
            .run = runDoctor};
}

} // namespace batchscope
