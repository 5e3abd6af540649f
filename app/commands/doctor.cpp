#include "app/commands/reading.h"
#include "app/console.h"
#include "models/support/format.h"

namespace batchscope {
namespace {

struct Check {
    QString name;
    QString state;
    QString age;
    QString detail;
    QString fix;
};

Check checkKeychain(const Invocation &invocation)
{
    const Result<void> usable = awaitKeychain(invocation, [] { return Keychain(5s).checkUnlocked(); });
    if (usable)
        return {u"keychain"_s, keyOf(SourceState::Ok)};
    return {u"keychain"_s,
            keyOf(SourceState::Unavailable),
            {},
            usable.error().message,
            tr("Only imported contexts need it. Those in kubeconfig files work without.")};
}

Check checkServer(const KnownContext &context, const Analysis &analysis)
{
    const std::optional<QString> failed = analysis.failure();
    if (!failed) {
        const QString version =
            analysis.link.serverVersion.isEmpty() ? unknownMark() : analysis.link.serverVersion;
        return {u"server"_s,
                keyOf(SourceState::Ok),
                {},
                tr("%1, Kubernetes %2.").arg(context.server().toString(), version),
                analysis.context.skipsTlsVerification
                    ? tr("Replace insecure-skip-tls-verify with the cluster's certificate-authority.")
                    : QString()};
    }
    const bool needsLogin = analysis.link.state == LinkState::LoginRequired;
    return {u"server"_s,
            keyOf(needsLogin ? SourceState::LoginRequired : SourceState::Unavailable),
            {},
            *failed,
            needsLogin ? tr("Sign in again, or renew the context's credentials.")
                       : tr("Check the context's entries in the kubeconfig, the network and the VPN.")};
}

Check checkSource(const Source &source, Timestamp now)
{
    const QString age = source.coverage == Coverage::None ? QString()
                        : source.readAt                   ? formatAge(now - *source.readAt)
                                                          : tr("live");
    return {source.name, keyOf(source.state), age, source.detail, source.fix};
}

QString render(const std::vector<Check> &checks)
{
    TextTable table{{{tr("SOURCE"), tr("STATE"), tr("AGE"), tr("DETAIL")}}};
    for (const Check &check : checks) {
        table.rows.append({check.name, check.state, check.age, check.detail});
        if (!check.fix.isEmpty())
            table.rows.append({{}, {}, {}, tr("Fix: %1").arg(check.fix)});
    }
    return table.render();
}

ExitStatus run(const Invocation &invocation, const Workspace &workspace)
{
    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);
    const KnownContext &context = contexts->front();
    const AnalysisPtr analysis =
        readCluster(context, invocation, workspace, {Following::Continuously, HistoryUse::Read});

    std::vector<Check> checks{checkServer(context, *analysis)};
    if (!workspace.demoOnly)
        checks.push_back(checkKeychain(invocation));
    if (!analysis->failure()) {
        for (const Source &source : analysis->sources)
            checks.push_back(checkSource(source, analysis->at));
    }
    const QString heading =
        plainLine(context.name) + (analysis->context.isDemo ? tr(" · Demo data") : QString());
    return std::max(printResult(QString(heading + u"\n\n"_s + render(checks)).toUtf8()),
                    exitStatusOf({analysis}, invocation));
}

} // namespace

Command doctorCommand()
{
    return {.name = u"doctor"_s,
            .usage = tr("doctor [--context NAME]"),
            .summary = tr("Check each source and permission, and say how to mend what is missing."),
            .run = run};
}

} // namespace batchscope
