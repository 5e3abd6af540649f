#include "models/monitor/monitor.h"

#include "models/monitor/collector.h"

#include <QPromise>

namespace batchscope {

Monitor::Monitor(const Context &context, const MonitorOptions &options)
{
    m_thread.setObjectName(u"monitor"_s);
    m_onThread.moveToThread(&m_thread);
    connect(&m_thread, &QThread::started, &m_onThread, [this, context, options] {
        m_collector = std::make_unique<Collector>(context, options);
        connect(m_collector.get(), &Collector::analysisReady, this, &Monitor::analysisReady);
        connect(m_collector.get(), &Collector::linkChanged, this, &Monitor::linkChanged);
    });
    connect(
        &m_thread, &QThread::finished, &m_onThread, [this] { m_collector.reset(); }, Qt::DirectConnection);
    m_thread.start();
}

Monitor::~Monitor()
{
    m_thread.requestInterruption();
    m_thread.quit();
    m_thread.wait();
}

void Monitor::setAnalysisSettings(const AnalysisSettings &settings)
{
    QMetaObject::invokeMethod(&m_onThread, [this, settings] { m_collector->setAnalysisSettings(settings); });
}

void Monitor::setPins(const QList<SeriesQuery> &pins)
{
    QMetaObject::invokeMethod(&m_onThread, [this, pins] { m_collector->setPins(pins); });
}

QFuture<SeriesSet> Monitor::query(const SeriesQuery &query, TimeRange range)
{
    const auto promise = std::make_shared<QPromise<SeriesSet>>();
    promise->start();
    QMetaObject::invokeMethod(&m_onThread, [this, query, range, promise] {
        if (promise->isCanceled() || m_thread.isInterruptionRequested())
            return;
        m_collector->query(query, range, [promise](const SeriesSet &set) {
            promise->addResult(set);
            promise->finish();
        });
    });
    return promise->future();
}

} // namespace batchscope
