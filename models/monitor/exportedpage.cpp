#include "models/monitor/exportedpage.h"

#include "models/support/limits.h"

#include <prometheus/text_serializer.h>

namespace batchscope {

void ExportedPage::add(const QString &name, prometheus::MetricType type, const QString &help,
                       const Labels &labels, double value)
{
    prometheus::MetricFamily &family = m_families[name];
    if (family.name.empty())
        family = {name.toStdString(), help.toStdString(), type};
    prometheus::ClientMetric &series = family.metric.emplace_back();
    for (const auto &[label, text] : labels.asKeyValueRange())
        series.label.push_back({label.toStdString(), withControlsEscaped(text).toStdString()});
    series.gauge.value = series.counter.value = value;
}

void ExportedPage::addCounter(const QString &name, const QString &help, const Labels &labels, double value)
{
    add(name, prometheus::MetricType::Counter, help, labels, value);
}

void ExportedPage::addGauge(const QString &name, const QString &help, const Labels &labels, double value)
{
    add(name, prometheus::MetricType::Gauge, help, labels, value);
}

void ExportedPage::addBoundedGauge(const QString &name, const QString &help, const Labels &labels,
                                   std::optional<double> value)
{
    if (value && ++m_offered[{labels.value(u"context"_s), name}] <= limits::exportedSeries)
        addGauge(name, help, labels, *value);
}

std::string ExportedPage::text() &&
{
    for (const auto &[key, offered] : m_offered) {
        if (offered > limits::exportedSeries)
            addGauge(u"batchscope_series_left_out"_s,
                     u"Series of a metric that are beyond its limit, and so are not on this page."_s,
                     {{u"context"_s, key.first}, {u"metric"_s, key.second}},
                     double(offered - limits::exportedSeries));
    }
    std::vector<prometheus::MetricFamily> families;
    families.reserve(m_families.size());
    for (auto &[name, family] : m_families)
        families.push_back(std::move(family));
    return prometheus::TextSerializer().Serialize(families);
}

} // namespace batchscope
