#pragma once

#include "models/metrics/gpusamples.h"
#include "models/metrics/scrapeledger.h"

namespace batchscope {

/// Makes DCGM exporter's metrics chartable by `node`, `gpu`, `namespace` and `pod`. A cluster has thousands
/// of GPUs, so only the metrics that are wanted become observations.
class DcgmSeries
{
public:
    static bool isDcgm(const QString &metric) { return metric.startsWith(u"DCGM_"); }
    /// Of other metrics, each MIG instance repeats its card's reading.
    static bool differsByMigInstance(const QString &metric)
    {
        return metric.contains(u"_FB_") || metric.contains(u"_PROF_");
    }
    /// Whether the query does not care which pods held a device, so that each device is one series.
    static bool isAboutDevices(const SeriesQuery &query);

    /// Notes what the page offers.
    std::vector<Observation> advance(const QString &node, const Exposition &page, const QSet<QString> &wanted,
                                     Timestamp now);
    /// Ends a sweep of the exporters, and gives the record that it took place.
    std::vector<Observation> finishSweep(const QSet<QString> &wanted, Timestamp now);

    /// For a metric that is known only by its name, from a Prometheus.
    void offer(const QString &metric);
    /// Gives every metric the label values of these devices.
    void label(const QHash<QString, std::shared_ptr<const NodeGpus>> &readings);
    const MetricIndex &index() const { return m_index; }

private:
    struct Exporter {
        Timestamp readAt;
        QHash<QString, double> counters; ///< By the metric and its device.
    };

    MetricIndex m_index;
    QHash<QString, Exporter> m_exporters; ///< By node.
    QHash<QString, Timestamp> m_sweptAt;  ///< By metric.
};

} // namespace batchscope
