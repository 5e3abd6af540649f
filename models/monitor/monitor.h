#pragma once

#include "models/analysis/jobdetail.h"
#include "models/cluster/objectname.h"
#include "models/monitor/monitoroptions.h"
#include "models/nodes/nodedetail.h"
#include "models/nodes/rebalance.h"
#include "models/simulation/remedies.h"
#include "models/simulation/whatifoutcome.h"
#include "models/support/logfeed.h"

#include <QFuture>
#include <QObject>
#include <QThread>

namespace batchscope {

class ApiClient;
class Collector;

/// One context, followed on a thread of its own. Any number may exist.
/// Once the destructor returns, nothing of that context runs, is sent or is delivered.
class Monitor : public QObject
{
    Q_OBJECT

public:
    Monitor(const Context &context, MonitorOptions options);
    ~Monitor() override;

    /// Starts listing the cluster's objects. Call it on a monitor that was made with `waitsForTurn`, which
    /// until then only checks that the server answers.
    void proceed();
    /// Frees the snapshot and closes the connections, but keeps the credential. Until `restart`, nothing else
    /// may be asked of the monitor.
    void rest();
    void restart();
    /// Begins to stop the monitor, and returns at once. No request starts after that. The thread still writes
    /// history and frees its snapshot, and then `stopped` is emitted. Nothing else may be asked of a stopping
    /// monitor.
    void stop();

    void setAnalysisSettings(const AnalysisSettings &settings);
    /// Takes the settings that need no new connection, and concern no analysis: the alias, colour, groups and
    /// boards.
    void setAppearance(const ContextSettings &settings);
    /// See `MonitorOptions::isUnseen`.
    void setUnseen(bool isUnseen);
    void setHidden(bool isHidden);
    /// The future of this function, and of each one below, is cancelled if the monitor stops before it has
    /// answered.
    QFuture<SeriesSet> query(const SeriesQuery &query, TimeRange range);

    QFuture<std::vector<ObjectEvent>> listEvents(const EventQuery &query);
    QFuture<JobDetail> describeJob(const Uid &job);
    QFuture<FailureLog> readFailureLog(const Uid &job);
    QFuture<Result<std::vector<LoggingContainer>>> listContainers(const LogSource &pod);
    QFuture<std::shared_ptr<LogFeed>> streamLog(const LogSource &source, bool follows);
    QFuture<NodeDetail> describeNode(const QString &node);
    QFuture<Result<QString>> readManifest(const ObjectName &object);
    QFuture<Rebalance> previewRebalance(const LoadRules &rules);
    QFuture<Result<WhatIfOutcome>> playWhatIf(const WhatIfChanges &changes);
    QFuture<std::vector<Remedy>> findRemedies(const Uid &job);
    QFuture<Result<QString>> testStore(const PrometheusSettings &settings, const QString &token);

signals:
    void analysisReady(const batchscope::AnalysisPtr &analysis);
    void linkChanged(const batchscope::LinkStatus &status);
    /// The thread has ended, so the destructor will not block.
    void stopped();

private:
    /// Runs `ask` on the monitor's thread, and passes it a callback that completes the returned future.
    template <typename Answer, typename Ask>
    QFuture<Answer> askCollector(Ask ask);

    void collect(bool waitsForTurn);

    MonitorOptions m_options;
    QThread m_thread;
    QObject m_onThread;
    // Touched only on m_thread.
    std::unique_ptr<ApiClient> m_client;
    std::unique_ptr<Collector> m_collector;
};

} // namespace batchscope
