#include "models/metrics/promql.h"

#include "models/metrics/dcgmseries.h"
#include "models/metrics/metricnature.h"

#include <QRegularExpression>

#include <cmath>
#include <map>

namespace batchscope {
namespace {

constexpr auto counterLabel = "batchscope_counter"_L1;

QString quoted(QString text)
{
    return u'"' + text.replace(u'\\', u"\\\\"_s).replace(u'"', u"\\\""_s).replace(u'\n', u"\\n"_s) + u'"';
}

QString selector(const QString &metric, const Labels &filter, const QStringList &namespaces)
{
    QStringList matchers{u"__name__="_s + quoted(metric)};
    for (const auto &[label, value] : filter.asKeyValueRange())
        matchers.append(label + u'=' + quoted(value));
    QStringList patterns;
    for (const QString &name : namespaces)
        patterns.append(QRegularExpression::escape(name));
    if (!patterns.isEmpty())
        matchers.append(u"job_namespace=~"_s + quoted(patterns.join(u'|')));
    return u'{' + matchers.join(u',') + u'}';
}

/// At least two samples must fall in it, at a scrape interval of up to a minute.
QString window(Duration step)
{
    return u"[%1s]"_s.arg(std::max<Duration>(step, 2min) / 1s);
}

QString increase(const QString &series, Duration step)
{
    return u"rate(%1%2) * %3"_s.arg(series, window(step), QString::number(step / 1s));
}

std::optional<QString> operatorEventOf(const QString &metric)
{
    const auto found = std::ranges::find(jobEventNames(), metric, &metric::reportedByOperators);
    return found == jobEventNames().end() ? std::nullopt : std::optional(*found);
}

QString operatorQuery(const QString &event, const SeriesQuery &query, Duration step)
{
    QStringList generations;
    for (const QString &name : jobCounterNames(event)) {
        const QString series = selector(name, {}, query.namespaces);
        QString rises = increase(series, step);
        if (recogniseJobCounter(name.toStdString()).value_or(JobCounterName()).recounts()) {
            // A restart counts every existing job again, so its whole window is left out.
            rises =
                u"(%1) unless on (job, instance) (changes(process_start_time_seconds%2) > 0 or resets(%3%2) > 0)"_s
                    .arg(rises, window(step), series);
        }
        generations.append(
            uR"(label_replace(%1 by (framework, job_namespace) (%2), "%3", "%4", "", ""))"_s.arg(
                event == u"created" ? u"max"_s : u"sum"_s, rises, counterLabel, name));
    }
    return generations.join(u" or ");
}

/// Gives DCGM's series the labels that they have in our own history. Prometheus renames the `pod` and
/// `namespace` of a GPU's holder, and puts the exporter's own in their place.
QString withOurDcgmLabels(QString series)
{
    const auto set = [&series](const QString &label, const QString &value, const QString &from,
                               const QString &pattern) {
        series = u"label_replace(%1, %2, %3, %4, %5)"_s.arg(series, quoted(label), quoted(value),
                                                            quoted(from), quoted(pattern));
    };
    const auto copy = [&set](const QString &to, const QString &from) { set(to, u"$1"_s, from, u"(.+)"_s); };
    for (const QString &label : {u"namespace"_s, u"pod"_s})
        set(label, {}, u"pod"_s, u".*dcgm.*"_s);
    copy(u"pod"_s, u"exported_pod"_s);
    copy(u"namespace"_s, u"exported_namespace"_s);
    copy(u"Hostname"_s, u"hostname"_s);
    copy(u"Hostname"_s, u"node"_s);
    copy(u"node"_s, u"Hostname"_s);
    return series;
}

/// The function over time, and the aggregation across series.
std::pair<QString, QString> functionsFor(Aggregation how)
{
    const QString across = std::array{u"avg"_s, u"max"_s, u"min"_s, u"sum"_s, QString()}.at(size_t(how));
    const bool isExtreme = how == Aggregation::Maximum || how == Aggregation::Minimum;
    return {(isExtreme ? across : u"avg"_s) + u"_over_time"_s, across};
}

/// Whether the filter is applied to the answer, since the query's series may not have its labels yet.
bool filtersAnswer(const SeriesQuery &query)
{
    return !query.expression.isEmpty() || DcgmSeries::isDcgm(query.metric) || operatorEventOf(query.metric);
}

Labels labelsOf(const JsonValue &result)
{
    Labels labels;
    for (const JsonValue &label : result["metric"].members())
        labels.insert(fromUtf8(label.key()), label.string());
    return labels;
}

/// From cumulative buckets to separate ones.
std::vector<Series> separateBuckets(const std::vector<Series> &cumulative)
{
    std::map<std::map<QString, QString>, std::map<double, const Series *>> histograms;
    for (const Series &series : cumulative) {
        Labels labels = series.labels;
        if (const double upTo = labels.take(u"le"_s).toDouble(); !std::isnan(upTo))
            histograms[labels.toStdMap()][upTo] = &series;
    }
    std::vector<Series> separate;
    for (const auto &[labels, buckets] : histograms) {
        double above = 0;
        const Series *below = nullptr;
        for (const auto &[upTo, series] : buckets) {
            Series &bucket = separate.emplace_back(
                Series{inBucket(Labels(labels), std::min(above, upTo), upTo), series->values});
            for (size_t i = 0; below && i < bucket.values.size(); ++i)
                bucket.values[i] = std::max(bucket.values[i] - below->values[i], 0.0);
            above = upTo;
            below = series;
        }
    }
    return separate;
}

} // namespace

bool mayBeInPrometheus(const SeriesQuery &query)
{
    const QStringList labels = query.groupBy + query.filter.keys();
    if (labels.contains(u"scraped_from") || labels.contains(u"replica") ||
        query.metric.startsWith(u"custom:") || query.metric.startsWith(u"external:"))
        return false;
    return !query.metric.startsWith(u"batchscope_") || query.metric.startsWith(metric::jobs);
}

Result<QString> toPromQl(const SeriesQuery &query, Duration step, const QString &context)
{
    if (!query.expression.isEmpty())
        return query.expression;
    if (const std::optional<QString> event = operatorEventOf(query.metric))
        return operatorQuery(*event, query, step);

    static const QRegularExpression labelName(uR"(\A[A-Za-z_]\w*\z)"_s);
    for (const QString &label : query.groupBy + query.filter.keys()) {
        if (!labelName.match(label).hasMatch())
            return fail(tr("\"%1\" cannot be a label in PromQL.").arg(plainLine(label, 80)));
    }
    const bool isDcgm = DcgmSeries::isDcgm(query.metric);
    Labels filter = isDcgm ? Labels() : query.filter;
    const bool isOurs = query.metric.startsWith(metric::jobs);
    if (isOurs)
        filter.insert(u"context"_s, context);
    const QString series =
        selector(query.isHistogram ? query.metric + u"_bucket"_s : query.metric, filter, query.namespaces);
    const auto [overTime, across] = functionsFor(aggregationOf(query));
    QString inner = query.mode == SeriesQuery::Mode::Value ? u"%1(%2%3)"_s.arg(overTime, series, window(step))
                                                           : increase(series, step);
    // Two of `serve` may watch one cluster.
    if (isOurs)
        inner = u"max by (resource, job_namespace, managed, state) (%1)"_s.arg(inner);
    QStringList groups = query.isHistogram ? query.groupBy + QStringList{u"le"_s} : query.groupBy;
    if (isDcgm && query.mode == SeriesQuery::Mode::Value) {
        if (aggregationOf(query) == Aggregation::Sum) {
            // A GPU has a series for each pod that held it. Each counts for its part of the GPU's time.
            inner = u"sum_over_time(%1) / ignoring (%2) group_left sum without (%2) (count_over_time(%1))"_s.arg(
                series + window(step),
                u"pod, namespace, container, pod_uid, exported_pod, exported_namespace, exported_container"_s);
        }
        // Older exporters pass on DCGM's codes for "no value".
        inner = u"%1 < 1.4e14 unless max_over_time(%2%3) >= 2147483632 <= 2147483635"_s.arg(inner, series,
                                                                                            window(step));
    }
    if (isDcgm) {
        inner = withOurDcgmLabels(inner);
        groups += query.filter.keys();
        groups.removeDuplicates();
    }
    return across.isEmpty() ? inner : u"%1 by (%2) (%3)"_s.arg(across, groups.join(u", "), inner);
}

SeriesSet readRangeAnswer(const JsonValue &answer, const SeriesQuery &query, const TimeGrid &grid,
                          const ResourceByFramework &resources)
{
    SeriesSet set{
        .grid = grid, .recordedSeconds = std::vector<double>(grid.count), .origin = u"Prometheus"_s};
    std::vector<Series> raw;
    for (const JsonValue &result : answer["data"]["result"].items()) {
        Series series{labelsOf(result), std::vector(grid.count, std::numeric_limits<double>::quiet_NaN())};
        for (const JsonValue &point : result["values"].items()) {
            const std::vector<JsonValue> pair = point.items();
            if (pair.size() != 2)
                continue;
            const double end = double(pair[0].quantity().value_or(Quantity()).units()) -
                               toSeconds(grid.start.time_since_epoch());
            const double bucket = std::round(end / toSeconds(grid.step)) - 1;
            const double value = pair[1].string().toDouble();
            if (bucket >= 0 && bucket < double(grid.count) && std::isfinite(value)) {
                series.values[size_t(bucket)] = value;
                set.recordedSeconds[size_t(bucket)] = toSeconds(grid.step);
            }
        }
        if (const auto counter = recogniseJobCounter(series.labels.value(counterLabel).toStdString()))
            series.labels = counter->ourLabels(series.labels, resources);
        if (!filtersAnswer(query) || query.matches(series.labels))
            raw.push_back(std::move(series));
    }
    return shapeSeries(set, query, query.isHistogram ? separateBuckets(raw) : raw);
}

std::vector<MetricValue> readInstantAnswer(const JsonValue &answer)
{
    std::vector<MetricValue> values;
    for (const JsonValue &result : answer["data"]["result"].items()) {
        const std::vector<JsonValue> point = result["value"].items();
        bool isNumber = false;
        const double value = point.size() == 2 ? point[1].string().toDouble(&isNumber) : 0;
        if (isNumber)
            values.push_back({labelsOf(result), value});
    }
    return values;
}

} // namespace batchscope
