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
    /// For a gauge with a series for each queue or pool, of which a cluster may have any number. Beyond
    /// `limits::exportedSeries` for one `context`, the series are only counted. An unknown value has none.
    void addBoundedGauge(const QString &name, const QString &help, const Labels &labels,
                         std::optional<double> value);

    std::string text() &&;

private:
    void add(const QString &name, prometheus::MetricType type, const QString &help, const Labels &labels,
             double value);

    std::map<QString, prometheus::MetricFamily> m_families;
    std::map<std::pair<QString, QString>, qsizetype> m_offered; ///< By context and metric.
};

} // namespace batchscope
