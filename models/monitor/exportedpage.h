#pragma once

#include "models/support/series.h"

#include <prometheus/metric_family.h>

#include <map>

namespace batchscope {

/// A page in Prometheus' text format, as it is put together.
class ExportedPage
{
public:
    void addCounter(const QString &name, const QString &help, const Labels &labels, double value);
    void addGauge(const QString &name, const QString &help, const Labels &labels, double value);
    /// Adds a series of a gauge that has one for each queue, pool or node, of which a cluster may have any
    /// number. Beyond `limits::exportedSeries` series for one `context` label, the rest are only counted. An
    /// empty `value` adds no series.
    void addBoundedGauge(const QString &name, const QString &help, const Labels &labels,
                         std::optional<double> value);

    std::string text() &&;

private:
    void add(const QString &name, prometheus::MetricType type, const QString &help, const Labels &labels,
             double value);

    std::map<QString, prometheus::MetricFamily> m_families;
    /// How many bounded series were offered, by context and metric.
    std::map<std::pair<QString, QString>, qsizetype> m_offered;
};

} // namespace batchscope
