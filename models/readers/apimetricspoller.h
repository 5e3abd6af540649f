#pragma once

#include "models/api/discovery.h"
#include "models/api/pacedgets.h"
#include "models/cluster/snapshot.h"
#include "models/metrics/metricvalues.h"
#include "models/metrics/scrapeledger.h"
#include "models/readers/chartedpoller.h"

#include <QDeadlineTimer>

namespace batchscope {

/// Follows what custom.metrics.k8s.io or external.metrics.k8s.io offers, and reads the metrics that are
/// wanted.
class ApiMetricsPoller : public ChartedPoller
{
    Q_OBJECT

public:
    /// `group` is also the source's name.
    ApiMetricsPoller(const ReadEnvironment &environment, Snapshot &snapshot, const QString &group);

    /// The API path of the group's version to ask. Empty if the group is not served.
    static QString basePathIn(const Discovery &discovery, const QString &group);
    void locate(const Result<Discovery> &discovery);
    const std::vector<ApiMetric> &offered() const { return m_offered; }
    const MetricIndex &index() const { return m_index; }

    /// Sets the metrics to read in every round. `nodeMetric` is also stored in the snapshot. Namespaced
    /// metrics are read in `namespaces`.
    void setWanted(const QStringList &kept, const QString &nodeMetric, const QStringList &namespaces);
    Source source() const override;

signals:
    void observed(const std::vector<batchscope::Observation> &observations);

private:
    void read() override;
    void cancel() override;
    bool discardAfter(const Error &error) override;
    void readValues();
    void store(const ApiMetric &metric, const QString &inNamespace, const JsonValue &list, TimeRange span);

    Snapshot &m_snapshot;
    QString m_group;
    std::optional<Result<QString>> m_basePath;
    std::vector<ApiMetric> m_offered;
    QDeadlineTimer m_offerIsFresh;
    MetricIndex m_index;
    QString m_nodeMetric;
    QStringList m_namespaces;
    QHash<QString, Timestamp> m_readAt;
    std::unique_ptr<PacedGets> m_gets;
    std::optional<Error> m_flaw; ///< The error of a request that failed in the last round.
};

} // namespace batchscope
