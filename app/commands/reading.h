#pragma once

#include "app/commands/command.h"
#include "models/analysis/jobname.h"
#include "models/monitor/monitor.h"
#include "models/session/fleetreader.h"
#include "models/support/background.h"

#include <QEventLoop>
#include <QFutureWatcher>
#include <QTimer>

/// Returns the error which says that --timeout ran out while waiting for `waitingFor`.
namespace batchscope {

Error timedOut(const Invocation &invocation, const QString &waitingFor);

/// Runs `loop` until it quits, or until the invocation's time is up.
void runUntilDeadline(QEventLoop &loop, const Invocation &invocation);

/// Runs an event loop until the future finishes, and returns its result. Empty if the time ran out, or if the
/// future was cancelled.
template <typename Answer>
std::optional<Answer> awaitAnswer(const QFuture<Answer> &future, const Invocation &invocation)
{
    QFutureWatcher<Answer> answer;
    QEventLoop loop;
    QObject::connect(&answer, &QFutureWatcherBase::finished, &loop, &QEventLoop::quit);
    answer.setFuture(future);
    runUntilDeadline(loop, invocation);
    return future.resultCount() > 0 ? std::optional(future.result()) : std::nullopt;
}

/// Parses a job's name. As with kubectl, a name without a namespace takes that of --namespace, if exactly one
/// was given.
Result<JobName> jobNameIn(const QString &argument, const Invocation &invocation);

/// Runs `work`, which blocks on the keychain, on a pool thread while this thread serves the keychain's jobs.
/// `work` must return a Result. It must own all that it uses, because it may go on after a timeout.
template <typename Work>
std::invoke_result_t<Work> awaitKeychain(const Invocation &invocation, Work work)
{
    std::invoke_result_t<Work> result = fail(timedOut(invocation, tr("the keychain")));
    QEventLoop loop;
    runInBackground(waitingPool(), &loop, std::move(work), [&](const auto &outcome) {
        result = outcome;
        loop.quit();
    });
    runUntilDeadline(loop, invocation);
    return result;
}

/// Says how a command runs exec plugins. If standard input is a terminal, a plugin may use it, and gets
/// enough time for a person to sign in.
PluginRun pluginRunForCommand();

/// The contexts that the options name. Warns of files that could not be used.
Result<std::vector<KnownContext>> chooseContexts(const Invocation &invocation, const Workspace &workspace);

struct ReadingPlan {
    /// With `Continuously`, the reading also waits until the watches have answered.
    Following following = Following::Once;
    HistoryUse history = HistoryUse::None;
    /// The jobs of these namespaces are read whatever --namespace says, even with a role that cannot list the
    /// whole cluster.
    QStringList alsoInNamespaces;
    bool forecasts = false;
};

/// Reads several contexts at the same time, until every source has answered or failed, or the time is up.
class ClusterReading
{
public:
    /// Blocks until the reading is done. The workspace must outlive this object.
    ClusterReading(const std::vector<KnownContext> &contexts, const Invocation &invocation,
                   const Workspace &workspace, const ReadingPlan &plan = {});

    /// One analysis for each context, in the order of the contexts.
    const std::vector<AnalysisPtr> &analyses() const { return m_analyses; }
    /// Returns the context's monitor. Null if the context could not be opened. Ask the monitor questions only
    /// if a single context was read, because with several, each monitor rests once it has settled.
    Monitor *monitorOf(const QString &context) const { return m_reader.progressOf(context).monitor.get(); }
    /// Begins to close the connections, so that the destructor has less to wait for. No monitor answers
    /// afterwards.
    void stop();

private:
    FleetReader m_reader;
    std::vector<AnalysisPtr> m_analyses;
};

/// Reads as ClusterReading does, and closes the connections before it returns.
std::vector<AnalysisPtr> readClusters(const std::vector<KnownContext> &contexts, const Invocation &invocation,
                                      const Workspace &workspace, const ReadingPlan &plan = {});

/// Warns of the cluster's failure. If the cluster was read, warns of unverified TLS and of each source that
/// failed.
void warnOfTrouble(const Analysis &analysis);

/// Returns Done if any cluster could be read. With --strict, returns Done only if no cluster and no source
/// failed.
ExitStatus exitStatusOf(const std::vector<AnalysisPtr> &clusters, const Invocation &invocation);

} // namespace batchscope
