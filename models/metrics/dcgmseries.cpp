#include "models/metrics/dcgmseries.h"

#include "models/metrics/gpuexporters.h"
#include "models/metrics/gpufaults.h"
#include "models/metrics/metricnature.h"
#include "models/support/limits.h"

#include <cmath>
#include <ranges>

namespace batchscope {

namespace {

/// After a longer silence, nothing is known of the time between two readings.
constexpr Duration longestDcgmSpan = 5min;

/// DCGM has four codes for "no value" in each of its three types of number.
bool isBlank(double value)
{
    const auto isCodeFrom = [value](double first) { return value >= first && value <= first + 3; };
    return !std::isfinite(value) || isCodeFrom(double(firstDcgmBlank)) || isCodeFrom(140'737'488'355'328) ||
           value >= 9.2e18;
}

TimeRange spanSince(Timestamp last, Timestamp now)
{
    return {now > last && now - last < longestDcgmSpan ? last : now - 1s, now};
}

Labels chartLabelsOf(const QString &node, const QString &metric, const Labels &theirs)
{
    const QString holder = dcgmExporter().labels.holderIn(theirs);
    Labels labels{
        {u"node"_s, node}, {u"gpu"_s, theirs.value(u"gpu"_s)}, {u"scraped_from"_s, u"dcgm-exporter"_s}};
    if (theirs.contains(u"GPU_I_ID"_s) && DcgmSeries::differsByMigInstance(metric))
        labels.insert(u"GPU_I_ID"_s, theirs[u"GPU_I_ID"_s]);
    if (!holder.isEmpty()) {
        labels.insert(u"namespace"_s, holder.section(u'/', 0, 0));
        labels.insert(u"pod"_s, holder.section(u'/', 1));
    }
    return labels;
}

/// The samples of one gauge for one device.
struct DeviceLevel {
    DeviceReading reading;
    QList<Labels> series; ///< The labels for each pod that holds the device, or else the device's own labels.

    void add(const Labels &ours, const Labels &theirs, double value)
    {
        reading.add(theirs, value);
        const auto isHeld = [](const Labels &labels) { return labels.contains(u"pod"_s); };
        if (!series.contains(ours))
            series.append(ours);
        if (std::ranges::any_of(series, isHeld))
            series.removeIf(std::not_fn(isHeld));
    }
};

} // namespace

bool DcgmSeries::isAboutDevices(const SeriesQuery &query)
{
    const QStringList labels = query.groupBy + query.filter.keys();
    return aggregationOf(query) != Aggregation::None && std::ranges::all_of(labels, [](const QString &label) {
               return label == u"node" || label == u"gpu";
           });
}

std::vector<Observation> DcgmSeries::advance(const QString &node, const Exposition &page,
                                             const QSet<QString> &wanted, Timestamp now)
{
    const Exporter before = std::exchange(m_exporters[node], {now});
    const TimeRange span = spanSince(before.readAt, now);
    std::vector<Observation> observations;
    std::map<QStringList, DeviceLevel> levels;
    std::string_view lastName;
    QString name;
    for (const Sample &sample : page.samples() | std::views::take(limits::chartedSamples)) {
        if (std::exchange(lastName, sample.name) != sample.name) {
            name = fromUtf8(sample.name);
            if (isDcgm(name) && !m_index.contains(name)) {
                const MetricFamily family = page.familyOf(sample.name);
                m_index.insert(name,
                               {family.type == MetricType::Counter ? MetricType::Counter : MetricType::Gauge,
                                unescapeText(family.help)});
            }
        }
        if (!wanted.contains(name) || !isDcgm(name) || isBlank(sample.value))
            continue;
        const Labels theirs = sample.labels();
        const Labels labels = chartLabelsOf(node, name, theirs);
        if (m_index[name].type == MetricType::Gauge) {
            levels[{name, labels[u"gpu"_s], labels[u"GPU_I_ID"_s]}].add(labels, theirs, sample.value);
            continue;
        }
        // A counter belongs to the device, whichever pod holds it.
        const QString key = name + u' ' + labels[u"gpu"_s];
        if (m_exporters[node].counters.contains(key))
            continue;
        m_exporters[node].counters.insert(key, sample.value);
        if (span.from == before.readAt && sample.value > before.counters.value(key, sample.value))
            observations.push_back(
                {name, labels, Observation::Kind::Increase, sample.value - before.counters[key], span});
    }
    for (const auto &[key, level] : levels) {
        for (const Labels &labels : level.series)
            observations.push_back(
                {key.first(), labels, Observation::Kind::Level, *level.reading.value(), span});
    }
    return observations;
}

std::vector<Observation> DcgmSeries::finishSweep(const QSet<QString> &wanted, Timestamp now)
{
    m_exporters.removeIf([now](const auto &entry) { return now - entry.value().readAt > longestDcgmSpan; });
    const QHash<QString, Timestamp> before = std::exchange(m_sweptAt, {});
    std::vector<Observation> observations;
    for (const QString &name : wanted) {
        if (!m_index.contains(name))
            continue;
        m_sweptAt.insert(name, now);
        const TimeRange span = spanSince(before.value(name), now);
        // A counter's first reading is only its baseline.
        if (m_index[name].type == MetricType::Gauge || span.from == before.value(name))
            observations.push_back(recording(name, span, {{u"component"_s, u"dcgm-exporter"_s}}));
    }
    return observations;
}

void DcgmSeries::offer(const QString &metric)
{
    const bool accumulates = metric.contains(u"TOTAL") || metric.endsWith(u"_COUNTER") ||
                             metric.endsWith(u"_REMAPPED_ROWS") || metric.endsWith(u"_VIOLATION");
    if (isDcgm(metric) && !m_index.contains(metric))
        m_index.insert(metric,
                       {accumulates && !metric.contains(u"_FB_") ? MetricType::Counter : MetricType::Gauge,
                        tr("From DCGM exporter")});
}

void DcgmSeries::label(const QHash<QString, std::shared_ptr<const NodeGpus>> &readings)
{
    QMap<QString, QSet<QString>> values{
        {u"node"_s, {}}, {u"gpu"_s, {}}, {u"namespace"_s, {}}, {u"pod"_s, {}}};
    for (const auto &[node, gpus] : readings.asKeyValueRange()) {
        for (const GpuDevice &device : gpus->devices) {
            if (device.vendor != dcgmExporter().vendor)
                continue;
            values[u"node"_s].insert(node);
            values[u"gpu"_s].insert(device.card());
            for (const QString &holder : device.pods) {
                values[u"namespace"_s].insert(holder.section(u'/', 0, 0));
                values[u"pod"_s].insert(holder.section(u'/', 1));
            }
        }
    }
    for (MetricInfo &info : m_index)
        info.labelValues = values;
}

} // namespace batchscope
