#include "app/commands/console.h"
#include "app/commands/reading.h"
#include "models/monitor/ownmetrics.h"
#include "models/session/mistakewatch.h"
#include "models/session/session.h"
#include "models/support/pageserver.h"
#include "models/support/platform/posix.h"

#include <QCommandLineOption>

#include <algorithm>

namespace batchscope {
namespace {

Result<ListenAddress> parseListenAddress(const QString &text)
{
    const bool isBarePort = !text.contains(u':');
    const QUrl url(u"http://"_s + (isBarePort              ? u"127.0.0.1:"_s + text
                                   : text.startsWith(u':') ? u"0.0.0.0"_s + text
                                                           : text),
                   QUrl::StrictMode);
    if (!url.isValid() || url.port() < 0 || !url.path().isEmpty())
        return fail(tr("--listen takes HOST:PORT, such as 127.0.0.1:9464, not \"%1\".").arg(text));
    return ListenAddress{url.host(), quint16(url.port())};
}

/// Each session's latest analysis, with the present state of its link.
class Latest
{
public:
    AnalysisPtr take(const Session &session)
    {
        AnalysisPtr analysis = session.analysis()
                                   ? session.analysis()
                                   : std::make_shared<Analysis>(Analysis{{.context = session.label()}});
        if (analysis->link.state != session.link().state) {
            const auto relinked = std::make_shared<Analysis>(*analysis);
            relinked->link = session.link();
            analysis = relinked;
        }
        return m_analyses[session.label().name] = analysis;
    }

    std::vector<AnalysisPtr> all() const { return {m_analyses.begin(), m_analyses.end()}; }

private:
    QMap<QString, AnalysisPtr> m_analyses;
};

/// Warns of each trouble once, when it begins. `known` carries the current troubles from one call to the
/// next.
void warnOfNewTrouble(const Analysis &analysis, QSet<QString> &known)
{
    QSet<QString> troubled;
    const auto note = [&](const QString &name, const QString &message) {
        troubled.insert(name);
        if (!known.contains(name))
            warn(tr("%1: %2").arg(analysis.context.name, message));
    };
    if (analysis.link.isDown())
        note({}, analysis.link.message);
    for (const Source &source : analysis.sources) {
        if (source.hasFailed() && !analysis.link.isDown() && source.name != sources::ownFrameworks)
            note(source.name + keyOf(source.state),
                 tr("%1 is %2. %3").arg(source.name, keyOf(source.state), source.detail));
    }
    known = troubled;
}

ExitStatus runServe(const Invocation &invocation, const Workspace &workspace)
{
    const Result<ListenAddress> address = parseListenAddress(invocation.parser.value(u"listen"_s));
    const std::optional<Duration> interval = parseDuration(invocation.parser.value(u"interval"_s));
    if (!address)
        return wrongUsage(address.error().message);
    if (!interval || *interval < 1s || *interval > 2min)
        return wrongUsage(tr("--interval takes a time from 1s to 2m, not \"%1\".")
                              .arg(invocation.parser.value(u"interval"_s)));
    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);

    Latest latest;
    // Each context reports its events once an interval, but not at the same time as the others. So with
    // several contexts, an event waits up to two intervals for news of the same job from another cluster.
    JobCounters counters(contexts->size() > 1 ? 2 * *interval : 0s);
    PageServer server({"/metrics", "text/plain; version=0.0.4; charset=utf-8",
                       [&] { return QByteArray::fromStdString(ownMetricsPage(latest.all(), counters)); }});
    const Result<QUrl> url = server.listen(*address);
    if (!url)
        return failure(url.error().message);

    MonitorOptions options{.analysis = {invocation.namespaces}, .history = HistoryUse::Record};
    options.pacing.recordEvery = *interval;
    options.pacing.metricsEvery = std::min(options.pacing.metricsEvery, *interval);
    options.pacing.restPerAnalysis = Pacing::restWhenUnwatched;
    const ContextDirectory directory = workspace.loadDirectory();
    std::deque<Session> sessions;
    QHash<const Session *, QSet<QString>> troubles;
    QEventLoop loop;
    for (const KnownContext &known : *contexts) {
        options.takeJobEvents = [&counters, name = known.name](const std::vector<ObjectEvent> &events) {
            counters.add(name, events, systemNow());
        };
        Session &session = sessions.emplace_back(workspace, directory, options);
        for (const auto signal : {&Session::analysisChanged, &Session::linkChanged, &Session::contextChanged})
            QObject::connect(&session, signal, &loop,
                             [&, one = &session] { warnOfNewTrouble(*latest.take(*one), troubles[one]); });
        QObject::connect(&session, &Session::warned, &loop, warn);
        session.open(known.name);
    }

    const MistakeWatch files(workspace);
    QObject::connect(&files, &MistakeWatch::changed, &loop,
                     [](const QStringList &added) { std::ranges::for_each(added, warn); });

    // Watch the settings, because a metric that is pinned in the window must be recorded by whichever process
    // writes history.
    FileWatch settings;
    settings.setFiles({workspace.settings.path()});
    for (Session &session : sessions)
        QObject::connect(&settings, &FileWatch::changed, &session, &Session::applySettings);

    QTimer settling;
    settling.callOnTimeout(&loop, [&] { counters.settle(latest.all(), systemNow()); });
    settling.start(*interval / 2);

    // Retry signing in from time to time. Nobody is there to press "Sign in" once the keychain is unlocked,
    // or a plugin's session is renewed.
    QTimer signIn;
    signIn.callOnTimeout(&loop, [&sessions] {
        for (Session &session : sessions) {
            if (session.needsReopening())
                session.reconnect();
        }
    });
    signIn.start(10min);

    QTimer stopCheck;
    stopCheck.callOnTimeout(&loop, [&loop] {
        if (isAskedToStop())
            loop.quit();
    });
    stopCheck.start(200ms);
    if (!isAskedToStop()) {
        warn(tr("Serving %1").arg(url->toString()));
        runUntilDeadline(loop, invocation);
    }
    if (invocation.strict)
        return exitStatusOf(latest.all(), invocation);
    const auto wasReached = [](const Session &session) { return session.link().lastContact.has_value(); };
    return std::ranges::any_of(sessions, wasReached) || isAskedToStop() ? ExitStatus::Done
                                                                        : ExitStatus::Failed;
}

} // namespace

Command serveCommand()
{
    return {
        .name = u"serve"_s,
        .usage = tr("serve [--listen 127.0.0.1:9464] [--interval 15s] [--all-contexts]"),
        .summary = tr("Record history with no window, and serve Batchscope's own /metrics."),
        .options =
            QList<QCommandLineOption>{
                {u"listen"_s, tr("127.0.0.1:9464 by default."), u"HOST:PORT"_s, u"127.0.0.1:9464"_s},
                {u"interval"_s, tr("How often to scrape and record; 15s by default."), u"TIME"_s, u"15s"_s}} +
            fleetOptions(),
        .takesSeveralContexts = true,
        .run = runServe};
}

} // namespace batchscope
