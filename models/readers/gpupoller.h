#pragma once

#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"
#include "models/metrics/dcgmseries.h"
#include "models/metrics/targets.h"
#include "models/readers/apimetricspoller.h"
#include "models/readers/chartedpoller.h"
#include "models/readers/prometheus.h"

#include <deque>
#include <set>

namespace batchscope {

/// Reads each GPU exporter's figures by the first way that has any of them: the context's Prometheus, the
/// exporter's pods, or the custom metrics API.
class GpuPoller : public ChartedPoller
{
    Q_OBJECT

public:
    /// `prometheus` may be null.
    GpuPoller(const ReadEnvironment &environment, Snapshot &snapshot, CurrentJobs jobs,
              Prometheus *prometheus, const ApiMetricsPoller &custom);

    void noteSources() override;
    Source source() const override;

    /// The metrics that can be charted.
    const MetricIndex &index() const { return m_series.index(); }
    /// Whether DCGM's metrics come from the context's Prometheus. Their past is then there, and not in our
    /// own history.
    bool readsPrometheus() const { return m_readsPrometheus; }

signals:
    void observed(const std::vector<batchscope::Observation> &observations);

private:
    /// The pods of one exporter in one namespace. A role allows all of them or none.
    struct PodGroup {
        const GpuExporter *exporter = nullptr;
        QString namespaceName;
        bool isUncertain = false;
        QStringList nodes;
        std::vector<ApiRequest> requests; ///< In step with `nodes`.
        bool anyRead = false;
        std::vector<Error> errors;

        QString key() const;
    };
    struct ReadError {
        const GpuExporter *exporter = nullptr;
        Error error;
    };
    /// What one round has found so far.
    struct Round {
        GpuSamples samples;
        QSet<QString> wanted;
        std::deque<PodGroup> groups; ///< The groups still to be read. The first is being read.
        QSet<QString> nodesRead;
        /// The nodes whose exporter failed. Their earlier readings are dropped, unless another exporter
        /// answers for them.
        QSet<QString> nodesFailed;
        std::set<const GpuExporter *> exportersRead;
        std::set<const GpuExporter *> exportersReadFromPods;
        std::set<const GpuExporter *> exportersReadFromAdapter;
        QStringList origins;
        std::vector<ReadError> failures;
        std::vector<ReadError> adapterFailures;
        /// Errors from pods that the role does not let us read, or that may not be exporters at all. These
        /// alone do not make the source partial.
        std::vector<ReadError> passedOver;
    };

    void read() override;
    void cancel() override;
    bool discardAfter(const Error &error) override;
    void readPrometheus();
    void listMetricsInPrometheus();
    std::deque<PodGroup> unreadGroups() const;
    void readExporters();
    void readNextGroup();
    /// Returns whether to go on with the group.
    bool takePage(size_t index, const Result<ApiResponse> &response);
    /// Whether an error from that group's pods would mean that something which should work does not.
    bool isExpectedToAnswer(const PodGroup &group) const;
    void finishGroup();
    void readCustomMetrics();
    void finishCustomMetrics();
    QString describePassedOver() const;
    void finishRound();
    void giveUp();
    void flush();

    Snapshot &m_snapshot;
    CurrentJobs m_jobs;
    Prometheus *m_prometheus;
    const ApiMetricsPoller &m_custom;
    bool m_mayStart = false;

    DcgmSeries m_series;
    bool m_readsPrometheus = false;
    bool m_isAnswerPartial = false;
    QDeadlineTimer m_listIsFresh;
    std::unique_ptr<ApiCall> m_listing;
    QSet<QString> m_provenGroups; ///< The keys of the groups that have given readings in any round.

    // The state of the round in progress.
    Round m_round;
    Prometheus::CallPointer m_query;
    std::unique_ptr<PacedGets> m_gets;

    // The outcome of the last round that brought readings.
    QString m_origin;
    QString m_flaws;
    QString m_remark;
};

} // namespace batchscope
