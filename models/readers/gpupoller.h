#pragma once

#include "models/cluster/snapshot.h"
#include "models/readers/apimetricspoller.h"
#include "models/readers/poller.h"
#include "models/readers/prometheus.h"

namespace batchscope {

/// Reads DCGM exporter's figures by the first way that has any: the context's Prometheus, the exporters'
/// pods, or the custom metrics API.
class GpuPoller : public Poller
{
    Q_OBJECT

public:
    /// `prometheus` may be null.
    GpuPoller(const ReadEnvironment &environment, Snapshot &snapshot, Prometheus *prometheus,
              const ApiMetricsPoller &custom);

    void noteSources() override;
    Source source() const override;

private:
    void read() override;
    void cancel() override;
    bool discardAfter(const Error &error) override;
    void readPrometheus();
    void readExporters();
    void readCustomMetrics();
    /// Ends the round if that way brought readings. Otherwise `next` is tried.
    void finishWay(const QString &origin, void (GpuPoller::*next)());
    void giveUp();
    void flush();

    Snapshot &m_snapshot;
    Prometheus *m_prometheus;
    const ApiMetricsPoller &m_custom;
    bool m_mayStart = false;

    // Of the round in progress.
    DcgmReadings m_readings;
    bool m_anyRead = false;
    std::vector<Error> m_failures;
    std::unique_ptr<ApiCall> m_query;
    std::unique_ptr<PacedGets> m_gets;

    // Of the last that brought readings.
    QString m_origin;
    QString m_flaws;
};

} // namespace batchscope
