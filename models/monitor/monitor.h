#pragma once

#include "models/monitor/monitoroptions.h"

#include <QObject>
#include <QThread>

namespace batchscope {

class Collector;

/// One context, followed on a thread of its own. Any number may exist.
/// Once the destructor returns, nothing of that context runs, is sent or is delivered.
class Monitor : public QObject
{
    Q_OBJECT

public:
    Monitor(const Context &context, const MonitorOptions &options);
    ~Monitor() override;

    void setAnalysisSettings(const AnalysisSettings &settings);

signals:
    void analysisReady(const batchscope::AnalysisPtr &analysis);
    void linkChanged(const batchscope::LinkStatus &status);

private:
    QThread m_thread;
    QObject m_onThread;
    std::unique_ptr<Collector> m_collector; ///< Touched only on m_thread.
};

} // namespace batchscope
