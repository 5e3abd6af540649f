#include "models/monitor/monitor.h"

#include "models/monitor/collector.h"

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

} // namespace batchscope
