#pragma once

#include "models/cluster/snapshot.h"
#include "models/metrics/dcgmseries.h"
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

    /// The metrics that can be charted.
    const MetricIndex &index() const { return m_series.index(); }
    /// Whether their past is in the context's Prometheus, and so not in our own history.
    bool readsPrometheus() const { return m_readsPrometheus; }
    /// These are observed for as long as they are named here.
    void setKept(const QStringList &metrics) { m_kept = metrics; }
    /// Observes the metric for the next while, and calls `ready` once it has been tried.
    void watchForChart(const QString &metric, const std::function<void()> &ready);

signals:
    void observed(const std::vector<batchscope::Observation> &observations);

private:
    void read() override;
    void cancel() override;
    bool discardAfter(const Error &error) override;
    void readPrometheus();
    void listMetricsInPrometheus();
    void readExporters();
    void readCustomMetrics();
    /// Ends the round if that way brought readings. Otherwise `next` is tried.
    void finishWay(const QString &origin, void (GpuPoller::*next)());
    void giveUp();
    void flush();
    void finish(const Result<void> &outcome);
    QSet<QString> wanted() const;

    Snapshot &m_snapshot;
    Prometheus *m_prometheus;
    const ApiMetricsPoller &m_custom;
    bool m_mayStart = false;

    DcgmSeries m_series;
    bool m_readsPrometheus = false;
    bool m_isAnswerPartial = false;
    QDeadlineTimer m_listIsFresh;
    std::unique_ptr<ApiCall> m_listing;
    QStringList m_kept;
    QHash<QString, Timestamp> m_chartedUntil;
    std::vector<std::function<void()>> m_waiting;

    // Of the round in progress.
    DcgmReadings m_readings;
    bool m_anyRead = false;
    QSet<QString> m_wanted;
    std::vector<Error> m_failures;
    Prometheus::CallPointer m_query;
    std::unique_ptr<PacedGets> m_gets;

    // Of the last that brought readings.
    QString m_origin;
    QString m_flaws;
};

} // namespace batchscope
