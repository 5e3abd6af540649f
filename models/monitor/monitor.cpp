#include "models/monitor/monitor.h"

#include "models/monitor/collector.h"
#include "models/support/platform/posix.h"

#include <QPromise>

namespace batchscope {

Monitor::Monitor(const Context &context, MonitorOptions options) : m_options(std::move(options))
{
    returnLargeBlocksAtOnce();
    m_thread.setObjectName(u"monitor"_s);
    m_onThread.moveToThread(&m_thread);
    connect(&m_thread, &QThread::started, &m_onThread, [this, context] {
        if (m_options.yields)
            yieldToOtherThreads();
        m_client = std::make_unique<ApiClient>(context, m_options.plugin, m_options.clock);
        collect(m_options.waitsForTurn);
    });
    const auto end = [this] {
        m_collector.reset();
        m_client.reset();
    };
    connect(&m_thread, &QThread::finished, &m_onThread, end, Qt::DirectConnection);
    connect(&m_thread, &QThread::finished, this, &Monitor::stopped);
    m_thread.start();
}

void Monitor::collect(bool waitsForTurn)
{
    MonitorOptions options = m_options;
    options.waitsForTurn = waitsForTurn;
    m_collector.reset();
    m_collector = std::make_unique<Collector>(*m_client, options);
    const auto startOver = [this] {
        if (m_collector)
            collect(false);
    };
    connect(m_collector.get(), &Collector::clusterReplaced, &m_onThread, startOver, Qt::QueuedConnection);
    connect(m_collector.get(), &Collector::analysisReady, this, &Monitor::analysisReady);
    connect(m_collector.get(), &Collector::linkChanged, this, &Monitor::linkChanged);
}

void Monitor::proceed()
{
    QMetaObject::invokeMethod(&m_onThread, [this] { m_collector->proceed(); });
}

void Monitor::rest()
{
    QMetaObject::invokeMethod(&m_onThread, [this] {
        m_collector.reset();
        m_client->dropConnections();
        // Each thread has a heap of its own, which would otherwise stay as large as its cluster was.
        returnFreeMemory();
    });
}

void Monitor::restart()
{
    QMetaObject::invokeMethod(&m_onThread, [this] { collect(m_options.waitsForTurn); });
}

void Monitor::stop()
{
    m_thread.requestInterruption();
    m_thread.quit();
}

Monitor::~Monitor()
{
    stop();
    m_thread.wait();
}

void Monitor::setAnalysisSettings(const AnalysisSettings &settings)
{
    QMetaObject::invokeMethod(&m_onThread, [this, settings] {
        m_options.analysis = settings;
        m_collector->setAnalysisSettings(settings);
    });
}

void Monitor::setAppearance(const ContextSettings &settings)
{
    QMetaObject::invokeMethod(&m_onThread, [this, settings] {
        m_options.settings.alias = settings.alias;
        m_options.settings.colour = settings.colour;
        m_options.settings.groups = settings.groups;
        m_options.settings.boards = settings.boards;
        m_collector->setPinnedMetrics(pinnedMetrics(settings.boards));
        const Context &context = m_client->context();
        m_collector->setLabel(
            ContextLabel::of(context.name, context.cluster, m_options.settings, m_options.isDemo));
    });
}

void Monitor::setUnseen(bool isUnseen)
{
    QMetaObject::invokeMethod(&m_onThread, [this, isUnseen] {
        m_options.isUnseen = isUnseen;
        m_collector->setUnseen(isUnseen);
    });
}

void Monitor::setHidden(bool isHidden)
{
    QMetaObject::invokeMethod(&m_onThread, [this, isHidden] {
        m_options.isHidden = isHidden;
        m_collector->setHidden(isHidden);
    });
}

template <typename Answer, typename Ask>
QFuture<Answer> Monitor::askCollector(Ask ask)
{
    const auto promise = std::make_shared<QPromise<Answer>>();
    promise->start();
    QMetaObject::invokeMethod(&m_onThread, [this, ask = std::move(ask), promise] {
        if (promise->isCanceled() || m_thread.isInterruptionRequested())
            return;
        ask([this, promise](const Answer &answer) {
            if (m_thread.isInterruptionRequested())
                return;
            promise->addResult(answer);
            promise->finish();
        });
    });
    return promise->future();
}

QFuture<SeriesSet> Monitor::query(const SeriesQuery &query, TimeRange range)
{
    return askCollector<SeriesSet>(
        [this, query, range](const auto &done) { m_collector->query(query, range, done); });
}

QFuture<std::vector<ObjectEvent>> Monitor::listEvents(const EventQuery &query)
{
    return askCollector<std::vector<ObjectEvent>>(
        [this, query](const auto &done) { m_collector->listEvents(query, done); });
}

QFuture<JobDetail> Monitor::describeJob(const Uid &job)
{
    return askCollector<JobDetail>([this, job](const auto &done) { m_collector->describeJob(job, done); });
}

QFuture<FailureLog> Monitor::readFailureLog(const Uid &job)
{
    return askCollector<FailureLog>(
        [this, job](const auto &done) { m_collector->readFailureLog(job, done); });
}

QFuture<Result<std::vector<LoggingContainer>>> Monitor::listContainers(const LogSource &pod)
{
    return askCollector<Result<std::vector<LoggingContainer>>>(
        [this, pod](const auto &done) { m_collector->logLookups().listContainers(pod, done); });
}

QFuture<std::shared_ptr<LogFeed>> Monitor::streamLog(const LogSource &source, bool follows)
{
    return askCollector<std::shared_ptr<LogFeed>>([this, source, follows](const auto &done) {
        done(m_collector->logLookups().stream(source, follows));
    });
}

QFuture<NodeDetail> Monitor::describeNode(const QString &node)
{
    return askCollector<NodeDetail>(
        [this, node](const auto &done) { m_collector->lookups().describeNode(node, done); });
}

QFuture<Result<QString>> Monitor::readManifest(const ObjectName &object)
{
    return askCollector<Result<QString>>([this, object](const auto &done) {
        m_collector->lookups().readManifest(m_collector->readers().resourceNamed(object.resource), object,
                                            done);
    });
}

QFuture<Rebalance> Monitor::previewRebalance(const LoadRules &rules)
{
    return askCollector<Rebalance>(
        [this, rules](const auto &done) { m_collector->lookups().previewRebalance(rules, done); });
}

QFuture<Result<WhatIfOutcome>> Monitor::playWhatIf(const WhatIfChanges &changes)
{
    return askCollector<Result<WhatIfOutcome>>(
        [this, changes](const auto &done) { m_collector->playWhatIf(changes, done); });
}

QFuture<std::vector<Remedy>> Monitor::findRemedies(const Uid &job)
{
    return askCollector<std::vector<Remedy>>(
        [this, job](const auto &done) { m_collector->findRemedies(job, done); });
}

QFuture<Result<QString>> Monitor::testStore(const PrometheusSettings &settings, const QString &token)
{
    return askCollector<Result<QString>>([this, settings, token](const auto &done) {
        m_collector->lookups().testStore(settings, token, done);
    });
}

} // namespace batchscope
