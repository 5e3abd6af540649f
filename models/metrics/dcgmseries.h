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
    /// Whether each MIG instance has its own value of this metric. For other metrics, every instance repeats
    /// its card's reading.
    static bool differsByMigInstance(const QString &metric)
    {
        return metric.contains(u"_FB_") || metric.contains(u"_PROF_");
    }
    /// Whether the query does not care which pods held a device, so that each device is one series.
    static bool isAboutDevices(const SeriesQuery &query);

    /// Takes the page of one node's exporter, and returns observations of the `wanted` metrics. It also adds
    /// every DCGM metric on the page to the index.
    std::vector<Observation> advance(const QString &node, const Exposition &page, const QSet<QString> &wanted,
                                     Timestamp now);
    /// Ends a sweep of the exporters. Returns observations which say that the `wanted` metrics were being
    /// recorded.
    std::vector<Observation> finishSweep(const QSet<QString> &wanted, Timestamp now);

    /// Adds a metric to the index by its name alone, as listed by a Prometheus. Its type is guessed from the
    /// name.
    void offer(const QString &metric);
    /// Sets the label values of every metric in the index to the nodes, cards and pods of these readings.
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
