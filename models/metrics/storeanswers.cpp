#include "models/metrics/storeanswers.h"

#include "models/metrics/dcgmseries.h"
#include "models/metrics/matchers.h"
#include "models/metrics/promql.h"
#include "models/metrics/seriesshaping.h"

#include <cmath>
#include <map>

namespace batchscope {

namespace {

/// Whether the query's filter is applied to the answer and not in the PromQL, because the store's own series
/// may lack the filter's labels.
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

Result<void> checkIsOneCluster(const JsonValue &data, const QStringList &labels)
{
    for (const QString &label : labels) {
        QStringList choices;
        for (const JsonValue &result : data["result"].items())
            choices.append(matcherOf(label, {plainLine(result["metric"][label.toStdString()].string(), 80)}));
        choices.removeDuplicates();
        choices.sort();
        if (choices.size() > 1)
            return fail(tr("These series may be of several clusters, since the store has them for %1. Set "
                           "prometheus.selector to the matchers that pick this cluster.")
                            .arg(shortList(choices, 5)));
    }
    return {};
}

} // namespace

Result<SeriesSet> readRangeAnswer(const JsonValue &data, const SeriesQuery &query, const TimeGrid &grid,
                                  const ResourceByFramework &resources, const QStringList &mustAgree)
{
    if (const Result<void> isOne = checkIsOneCluster(data, mustAgree); !isOne)
        return fail(isOne.error());
    SeriesSet set{
        .grid = grid, .recordedSeconds = std::vector<double>(grid.count), .origin = u"Prometheus"_s};
    std::vector<Series> raw;
    for (const JsonValue &result : data["result"].items()) {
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
        if (const auto counter = recogniseJobCounter(series.labels.take(nameLabel).toStdString()))
            series.labels = counter->ourLabels(series.labels, resources);
        if (!filtersAnswer(query) || query.matches(series.labels))
            raw.push_back(std::move(series));
    }
    return shapeSeries(set, query, query.isHistogram ? separateBuckets(raw) : raw);
}

std::vector<MetricValue> readInstantAnswer(const JsonValue &data)
{
    std::vector<MetricValue> values;
    for (const JsonValue &result : data["result"].items()) {
        const std::vector<JsonValue> point = result["value"].items();
        bool isNumber = false;
        const double value = point.size() == 2 ? point[1].string().toDouble(&isNumber) : 0;
        if (isNumber)
            values.push_back({labelsOf(result), value});
    }
    return values;
}

} // namespace batchscope
