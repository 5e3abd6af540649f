#include "models/metrics/seriesshaping.h"

#include "models/metrics/metricnature.h"
#include "models/metrics/observation.h"

#include <cmath>
#include <map>
#include <numeric>

namespace batchscope {

namespace {

using Mode = SeriesQuery::Mode;
using Bounds = std::pair<double, double>;
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// Estimates a quantile as Prometheus does: it interpolates within a bucket, and gives the last finite bound
/// for a value beyond that bound.
double quantileOf(const std::map<Bounds, double> &counts, double quantile, bool inWholeSeconds)
{
    double rank = 0;
    for (const auto &[bounds, count] : counts)
        rank += count * quantile;
    double last = unknown;
    for (const auto &[bounds, count] : counts) {
        if (count <= 0)
            continue;
        const auto [above, upTo] = bounds;
        last = std::isinf(upTo) ? above : above + (upTo - above) * std::min(rank / count, 1.0);
        if (inWholeSeconds)
            last = above == 0 ? 0 : std::min(std::round(last), std::floor(upTo));
        rank -= count;
        if (rank <= 0)
            break;
    }
    return last;
}

Series quantiles(const std::vector<const Series *> &members, size_t buckets, const SeriesQuery &query)
{
    std::vector<std::map<Bounds, double>> counts(buckets + 1);
    for (const Series *member : members) {
        const Bounds bounds{member->labels.value(u"above"_s).toDouble(),
                            member->labels.value(u"le"_s).toDouble()};
        for (size_t i = 0; i < buckets; ++i) {
            if (member->values[i] > 0) {
                counts[i][bounds] += member->values[i];
                counts.back()[bounds] += member->values[i];
            }
        }
    }
    Series series{.overall = quantileOf(counts.back(), query.quantile, isInWholeSeconds(query))};
    for (size_t i = 0; i < buckets; ++i)
        series.values.push_back(quantileOf(counts[i], query.quantile, isInWholeSeconds(query)));
    return series;
}

Series sums(const std::vector<const Series *> &members, const std::vector<double> &recorded, Mode mode)
{
    Series series;
    double total = 0;
    double known = 0;
    for (size_t i = 0; i < recorded.size(); ++i) {
        // An event is dated from its object, so one may be known where nothing was recorded.
        double sum = mode != Mode::Value && recorded[i] > 0 ? 0 : unknown;
        for (const Series *member : members) {
            if (!std::isnan(member->values[i]))
                sum = (std::isnan(sum) ? 0 : sum) + member->values[i];
        }
        if (mode == Mode::Rate && recorded[i] <= 0)
            sum = unknown;
        if (!std::isnan(sum)) {
            total += sum;
            known += mode == Mode::Rate ? recorded[i] : 1;
        }
        series.values.push_back(mode == Mode::Rate ? sum / recorded[i] : sum);
    }
    series.overall = mode == Mode::Increase ? total : total / known;
    return series;
}

/// `how` is the mean, the maximum or the minimum. Unknown values take no part.
double combine(const std::vector<double> &values, Aggregation how)
{
    double result = unknown;
    double known = 0;
    for (const double value : values) {
        if (std::isnan(value))
            continue;
        ++known;
        result = known == 1                    ? value
                 : how == Aggregation::Maximum ? std::max(result, value)
                 : how == Aggregation::Minimum ? std::min(result, value)
                                               : result + (value - result) / known;
    }
    return result;
}

Series combined(const std::vector<const Series *> &members, size_t buckets, Aggregation how)
{
    Series series;
    std::vector<double> atOneTime(members.size());
    for (size_t i = 0; i < buckets; ++i) {
        std::ranges::transform(members, atOneTime.begin(),
                               [i](const Series *member) { return member->values[i]; });
        series.values.push_back(combine(atOneTime, how));
    }
    series.overall = combine(series.values, how);
    return series;
}

/// Rounds the values to whole numbers, keeping their total, by rounding the running total. Fractions arise
/// because a rise between two scrapes is spread over several buckets, and because Prometheus extrapolates.
void roundToWholes(Series &series)
{
    double exact = 0;
    double shown = 0;
    for (double &value : series.values) {
        if (std::isnan(value))
            continue;
        exact += std::max(value, 0.0);
        value = std::round(exact) - shown;
        shown += value;
    }
    series.overall = shown;
}

} // namespace

SeriesSet shapeSeries(SeriesSet set, const SeriesQuery &query, const std::vector<Series> &raw)
{
    const Aggregation how = aggregationOf(query);
    std::map<std::map<QString, QString>, std::vector<const Series *>> groups;
    for (const Series &series : raw) {
        std::map<QString, QString> key =
            how == Aggregation::None ? series.labels.toStdMap() : std::map<QString, QString>();
        for (const QString &label : query.groupBy)
            key[label] = series.labels.value(label);
        groups[key].push_back(&series);
    }
    const bool isWhole = countsWholes(query);
    for (const auto &[key, members] : groups) {
        Series series = query.mode == Mode::Quantile ? quantiles(members, set.grid.count, query)
                        : how == Aggregation::Sum    ? sums(members, set.recordedSeconds, query.mode)
                                                     : combined(members, set.grid.count, how);
        if (isWhole)
            roundToWholes(series);
        series.labels = Labels(key);
        if (!std::isnan(series.overall) && (query.mode != Mode::Increase || series.overall > 0))
            set.series.push_back(std::move(series));
    }
    std::ranges::stable_sort(set.series, std::greater(), &Series::overall);
    return set;
}

} // namespace batchscope
