#pragma once

#include "app/commands/command.h"
#include "models/analysis/jobname.h"
#include "models/history/usage.h"
#include "models/monitor/monitor.h"
#include "models/session/fleetreader.h"
#include "models/session/periodreports.h"
#include "models/support/background.h"

#include <QEventLoop>
#include <QFutureWatcher>
#include <QTimer>

/// What the commands that read a cluster share.
namespace batchscope {

Error timedOut(const Invocation &invocation, const QString &waitingFor);

/// Runs `loop` until it quits, or until the invocation's time is up.
void runUntilDeadline(QEventLoop &loop, const Invocation &invocation);

/// Empty if the time ran out.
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

/// As with kubectl, a bare name is in the one namespace that the options give.
Result<JobName> jobNameIn(const QString &argument, const Invocation &invocation);

/// Runs work that blocks on the keychain, while this thread serves the keychain's jobs. `work` returns a
/// Result, and owns all that it uses, since it may outlive a timeout.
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

/// How a plugin runs for a command: with the terminal and time to use it, if there is one.
PluginRun pluginRunForCommand();

/// The contexts that the options name. Warns of files that could not be used.
Result<std::vector<KnownContext>> chooseContexts(const Invocation &invocation, const Workspace &workspace);

struct ReadingPlan {
    /// With `Continuously`, it also waits until the watches have answered.
    Following following = Following::Once;
    HistoryUse history = HistoryUse::None;
    /// Their jobs are read whatever the options say, also by a role that cannot list the whole cluster.
    QStringList alsoInNamespaces;
    bool forecasts = false;
};

/// Contexts that were read side by side, until every source had answered or failed or the time was up.
class ClusterReading
{
public:
    /// Blocks while it reads. The workspace must outlive it.
    ClusterReading(const std::vector<KnownContext> &contexts, const Invocation &invocation,
                   const Workspace &workspace, const ReadingPlan &plan = {});

    /// In the order of the contexts.
    const std::vector<AnalysisPtr> &analyses() const { return m_analyses; }
    /// It is null if the context could not be opened. It answers questions only if no other context was read.
    Monitor *monitorOf(const QString &context) const { return m_reader.progressOf(context).monitor.get(); }
    /// Begins to close the connections, which the destructor would wait for. No monitor answers afterwards.
    void stop();

private:
    FleetReader m_reader;
    std::vector<AnalysisPtr> m_analyses;
};

/// Reads as ClusterReading does, and closes the connections before it returns.
std::vector<AnalysisPtr> readClusters(const std::vector<KnownContext> &contexts, const Invocation &invocation,
                                      const Workspace &workspace, const ReadingPlan &plan = {});

/// The clusters as they were, from history. One that lacks the moment has that as its failure. It fails if
/// all do.
Result<std::vector<AnalysisPtr>> readMoments(const std::vector<KnownContext> &contexts, Timestamp at,
                                             const Invocation &invocation, const Workspace &workspace);

/// From history. Warns of each cluster that has none, and fails if all lack it.
Result<UsagePtr> readUsage(const std::vector<KnownContext> &contexts, const Period &period, UsageGrouping by,
                           const Invocation &invocation, const Workspace &workspace);

/// Likewise.
Result<AdoptionPtr> readAdoption(const std::vector<KnownContext> &contexts, const Period &period,
                                 const Invocation &invocation, const Workspace &workspace);

/// Warns of the cluster's failure, or of each source that is missing.
void warnOfTrouble(const Analysis &analysis);

/// Done if any cluster accepted us; with --strict, only if nothing at all is missing.
ExitStatus exitStatusOf(const std::vector<AnalysisPtr> &clusters, const Invocation &invocation);

/// Done, unless --strict is given and a cluster has no history of the period.
ExitStatus exitStatusOf(const Usage &usage, const Invocation &invocation);
ExitStatus exitStatusOf(const Adoption &adoption, const Invocation &invocation);

} // namespace batchscope
