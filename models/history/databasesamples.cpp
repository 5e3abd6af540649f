// How a history database stores observations as samples, and answers charts from them.

#include "models/history/database.h"
#include "models/history/samplepacks.h"
#include "models/history/tiers.h"
#include "models/metrics/dcgmseries.h"
#include "models/metrics/metricnature.h"
#include "models/metrics/seriesshaping.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QSqlQuery>

#include <cmath>
#include <ranges>

namespace batchscope {
namespace {

QStringList gpuOf(const Labels &labels)
{
    return {labels.value(u"node"_s), labels.value(u"gpu"_s), labels.value(u"GPU_I_ID"_s)};
}

/// For a query that sums a DCGM metric, returns the seconds for which each GPU was sampled in each bucket.
/// Empty for any other query. A GPU has a series for each pod that held it, and each series must count only
/// for its part of the GPU's time.
std::map<QStringList, std::vector<double>> secondsByGpuOf(const SeriesQuery &query, const auto &series,
                                                          const auto &secondsOf)
{
    if (aggregationOf(query) != Aggregation::Sum || query.mode != SeriesQuery::Mode::Value ||
        !DcgmSeries::isDcgm(query.metric))
        return {};
    std::map<QStringList, QList<qint64>> seriesByGpu;
    for (const auto &[labels, ids] : series)
        seriesByGpu[gpuOf(labels)] += ids;
    std::map<QStringList, std::vector<double>> secondsByGpu;
    for (const auto &[gpu, ids] : seriesByGpu)
        secondsByGpu[gpu] = secondsOf(ids);
    return secondsByGpu;
}

/// Returns each step's mean. `sums` are levels that were added up over `seconds`.
std::vector<double> meansOf(const QString &name, std::vector<double> sums, const std::vector<double> &seconds,
                            const std::vector<double> &recordedSeconds)
{
    for (size_t i = 0; i < sums.size(); ++i) {
        // A state or namespace without jobs has no series, so it counts as zero for the time in which jobs
        // were recorded.
        if ((name == metric::jobs || name == metric::waitingJobs) && recordedSeconds[i] > 0)
            sums[i] = std::isnan(sums[i]) ? 0 : sums[i] / recordedSeconds[i];
        else
            sums[i] /= seconds[i];
    }
    return sums;
}

/// For charts of weeks, job durations are also kept once for each of these labels alone.
constexpr std::array summarisedBy{"resource"_L1, "job_namespace"_L1};

QString summaryOf(const QString &metric, const QString &label)
{
    return metric + u":by_"_s + label;
}

QString encode(const Labels &labels)
{
    QJsonObject object;
    for (const auto &[name, value] : labels.asKeyValueRange())
        object.insert(name, value);
    return QString::fromUtf8(QJsonDocument(object).toJson(QJsonDocument::Compact));
}

Labels decode(const QString &text)
{
    Labels labels;
    const QJsonObject object = QJsonDocument::fromJson(text.toUtf8()).object();
    for (auto label = object.begin(); label != object.end(); ++label)
        labels.insert(label.key(), label.value().toString());
    return labels;
}

struct Row {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
    double sum = 0;
    double seconds = 0;

    void add(const Observation &observation, double share)
    {
        const bool isLevel = observation.kind == Observation::Kind::Level;
        // Give a level that was seen for only an instant a small weight, so that it still counts.
        const double weight = std::max(toSeconds(observation.span.to - observation.span.from), 0.001) * share;
        const double value = isLevel ? observation.value : observation.value * share;
        low = std::min(low, value);
        high = std::max(high, value);
        sum += isLevel ? value * weight : value;
        seconds += isLevel ? weight : 0;
    }
};

} // namespace

qint64 HistoryDatabase::idOf(const Observation &observation)
{
    const QString labels = encode(observation.labels);
    qint64 &id = m_ids[{observation.metric, labels}];
    if (id == 0) {
        m_sql.run("INSERT OR IGNORE INTO series (metric, labels) VALUES (?, ?)",
                  {observation.metric, labels});
        id = m_sql.number("SELECT id FROM series WHERE metric = ? AND labels = ?",
                          {observation.metric, labels});
    }
    return id;
}

void HistoryDatabase::addSamples(const std::vector<Observation> &observations, Timestamp now)
{
    std::map<std::tuple<qint64, qint64, qint64>, Row> rows;
    for (const Observation &observation : observations) {
        const qint64 id = idOf(observation);
        const auto [from, to] = observation.span;
        for (const QString label : summarisedBy) {
            const Labels &all = observation.labels;
            if (!all.contains(u"le"_s) || !all.contains(label))
                continue;
            const Labels alone{{label, all[label]}, {u"above"_s, all[u"above"_s]}, {u"le"_s, all[u"le"_s]}};
            rows[{idOf({summaryOf(observation.metric, label), alone}), seconds(summaryResolution),
                  seconds(floorTo(from, summaryResolution))}]
                .add(observation, 1);
        }
        for (const auto &[resolution, keptFor] : tiers) {
            if (resolution < observation.finest || now - to > keptFor)
                continue;
            Timestamp start = floorTo(from, resolution);
            do {
                const Duration overlap = std::min(to, start + resolution) - std::max(from, start);
                rows[{id, seconds(resolution), seconds(start)}].add(
                    observation, to > from ? toSeconds(overlap) / toSeconds(to - from) : 1);
                start += resolution;
            } while (start < to);
        }
    }
    for (const auto &[key, row] : rows) {
        m_sql.run(
            "INSERT INTO samples (series, resolution, time, low, high, sum, seconds)"
            " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET low = min(low, excluded.low),"
            " high = max(high, excluded.high), sum = sum + excluded.sum,"
            " seconds = seconds + excluded.seconds",
            {std::get<0>(key), std::get<1>(key), std::get<2>(key), row.low, row.high, row.sum, row.seconds});
    }
}

std::vector<HistoryDatabase::StoredSeries> HistoryDatabase::seriesOf(const QString &metric)
{
    std::vector<StoredSeries> found;
    m_sql.run("SELECT id, labels FROM series WHERE metric = ?", {metric}, [&](const QSqlQuery &row) {
        found.push_back({row.value(0).toLongLong(), decode(row.value(1).toString())});
    });
    return found;
}

HistoryDatabase::Buckets HistoryDatabase::read(const QList<qint64> &series, const TimeGrid &grid,
                                               Duration resolution, bool mayBePacked)
{
    const std::vector none(grid.count, std::numeric_limits<double>::quiet_NaN());
    Buckets buckets{none, none, none, none};
    QStringList ids;
    for (const qint64 id : series)
        ids.append(QString::number(id));
    m_sql.run("SELECT (time - ?) / ? AS bucket, total(sum), total(seconds), min(low), max(high) FROM samples"
              " WHERE series IN (SELECT value FROM json_each(?)) AND resolution = ? AND time BETWEEN ? AND ? "
              "GROUP BY bucket",
              {seconds(grid.start), seconds(grid.step), QString(u'[' + ids.join(u',') + u']'),
               seconds(resolution), seconds(floorTo(grid.range.from, resolution)),
               seconds(grid.range.to - 1ms)},
              [&](const QSqlQuery &row) {
                  if (const auto bucket = size_t(row.value(0).toLongLong()); bucket < grid.count) {
                      buckets.sums[bucket] = row.value(1).toDouble();
                      buckets.seconds[bucket] = row.value(2).toDouble();
                      buckets.lows[bucket] = row.value(3).toDouble();
                      buckets.highs[bucket] = row.value(4).toDouble();
                  }
              });
    const auto addPacked = [&](const StoredSample &sample) {
        const auto bucket = size_t((sample.time - seconds(grid.start)) / seconds(grid.step));
        if (bucket >= grid.count)
            return;
        const bool isFirst = std::isnan(buckets.sums[bucket]);
        buckets.sums[bucket] = sample.sum + (isFirst ? 0 : buckets.sums[bucket]);
        buckets.seconds[bucket] = sample.seconds + (isFirst ? 0 : buckets.seconds[bucket]);
        buckets.lows[bucket] = std::fmin(buckets.lows[bucket], sample.low);
        buckets.highs[bucket] = std::fmax(buckets.highs[bucket], sample.high);
    };
    for (const qint64 id : mayBePacked ? series : QList<qint64>())
        readPackedSamples(m_sql, id, resolution, {floorTo(grid.range.from, resolution), grid.range.to},
                          addPacked);
    return buckets;
}

void HistoryDatabase::readRecording(SeriesSet &set, const SeriesQuery &query, Duration resolution)
{
    // Add up the recorded time of one component's scopes, since they follow one another. Take the longest
    // time among components, since they run side by side.
    std::map<QString, std::vector<double>> byComponent;
    for (const auto &[id, labels] : seriesOf(metric::recorded)) {
        if (labels.value(u"of"_s) != metric::recordedAs(query.metric))
            continue;
        const QStringList visible = labels.value(u"namespaces"_s).split(u',', Qt::SkipEmptyParts);
        const auto seen = std::ranges::count_if(query.namespaces,
                                                [&](const QString &name) { return visible.contains(name); });
        if (!visible.isEmpty() && !query.namespaces.isEmpty() && seen == 0)
            continue;
        const bool whole = !labels.contains(u"lacks"_s) &&
                           (visible.isEmpty() || (seen > 0 && seen == query.namespaces.size()));

        std::vector<double> &total =
            byComponent.try_emplace(labels.value(u"component"_s), set.grid.count).first->second;
        const std::vector<double> recorded = read({id}, set.grid, resolution).sums;
        for (size_t i = 0; i < recorded.size(); ++i) {
            if (recorded[i] > 0) {
                total[i] += recorded[i];
                set.recordedSeconds[i] = std::max(set.recordedSeconds[i], total[i]);
                set.partial |= !whole;
            }
        }
    }
}

std::vector<Series> HistoryDatabase::surplusOf(const SeriesQuery &query, const TimeGrid &grid,
                                               Duration resolution)
{
    static const QRegularExpression countsEvents(uR"(\Abatchscope_([a-z]+)_([a-z]+)_total\z)"_s);
    const QRegularExpressionMatch counted = countsEvents.match(query.metric);
    // Make no correction for a query by `managed`. A job's `created` event is updated when the job turns out
    // to be managed, but its sample is not.
    if (!counted.hasMatch() || grid.count == 0 || query.groupBy.contains(u"managed") ||
        query.filter.contains(u"managed"_s))
        return {};

    std::vector<Series> surplus;
    const auto takeOut = [&](TimeRange beyond, size_t bucket) {
        m_sql.run(
            "SELECT resource, namespace, reason, count(*) FROM events WHERE time > ? AND time <= ? AND "
            "objects = ? AND event = ? GROUP BY 1, 2, 3",
            {seconds(beyond.from - 1ms), seconds(beyond.to - 1ms), counted.captured(1), counted.captured(2)},
            [&](const QSqlQuery &row) {
                Series series{{{u"resource"_s, row.value(0).toString()},
                               {u"job_namespace"_s, row.value(1).toString()},
                               {u"reason"_s, row.value(2).toString()}},
                              std::vector(grid.count, std::numeric_limits<double>::quiet_NaN())};
                series.values[bucket] = -row.value(3).toDouble();
                if (query.matches(series.labels))
                    surplus.push_back(std::move(series));
            });
    };
    const auto [from, to] = grid.range;
    takeOut({floorTo(from, resolution), from}, 0);
    takeOut({to, floorTo(to - 1ms, resolution) + resolution}, grid.count - 1);
    return surplus;
}

Result<SeriesSet> HistoryDatabase::query(const SeriesQuery &query, TimeRange range, Timestamp now)
{
    const bool perNode = metric::recordedAs(query.metric) == u"nodes";
    const Duration resolution = std::max(resolutionFor(range.from, now), tiers[perNode ? 1 : 0].resolution);
    // Read rows that are finer than the grid's step needs, to keep the two ends of the range exact.
    const TimeGrid grid = TimeGrid::covering(range, resolution);
    SeriesSet set{.grid = grid, .recordedSeconds = std::vector<double>(grid.count)};
    if (m_format == HistoryFormat::Empty)
        return set;
    readRecording(set, query, resolution);

    const bool isSummarised = query.mode == SeriesQuery::Mode::Quantile && grid.step >= summaryResolution &&
                              query.filter.isEmpty() && query.namespaces.isEmpty() &&
                              query.groupBy.size() == 1 &&
                              std::ranges::count(summarisedBy, query.groupBy.first()) > 0;

    // SQLite sums the increases that end up in one series. Levels are read one series at a time, since each
    // needs its own mean first.
    std::map<QStringList, std::pair<Labels, QList<qint64>>> merged;
    // A GPU has a series for each pod that held it, and counts once.
    const bool isByGpu = query.mode == SeriesQuery::Mode::Value && DcgmSeries::isDcgm(query.metric) &&
                         DcgmSeries::isAboutDevices(query);
    const QStringList telling = query.groupBy + QStringList{u"above"_s, u"le"_s};
    for (const auto &[id, labels] :
         seriesOf(isSummarised ? summaryOf(query.metric, query.groupBy.first()) : query.metric)) {
        QStringList key =
            isByGpu ? gpuOf(labels)
                    : QStringList{query.mode == SeriesQuery::Mode::Value ? QString::number(id) : QString()};
        for (const QString &label : telling)
            key.append(labels.value(label));
        if (query.matches(labels))
            merged.try_emplace(key, labels, QList<qint64>()).first->second.second.append(id);
    }

    const Aggregation how = aggregationOf(query);
    std::vector<Series> raw = surplusOf(query, grid, resolution);
    auto secondsByGpu = secondsByGpuOf(query, merged | std::views::values, [&](const QList<qint64> &ids) {
        return read(ids, grid, resolution).seconds;
    });
    for (const auto &[labels, ids] : merged | std::views::values) {
        auto [values, weights, lows, highs] =
            read(ids, grid, isSummarised ? summaryResolution : resolution, perNode);
        if (!secondsByGpu.empty())
            weights = secondsByGpu[gpuOf(labels)];
        if (query.mode == SeriesQuery::Mode::Value) {
            if (how == Aggregation::Maximum)
                values = highs;
            else if (how == Aggregation::Minimum)
                values = lows;
            else
                values = meansOf(query.metric, values, weights, set.recordedSeconds);
        }
        raw.push_back({labels, std::move(values)});
    }
    return m_sql.takeFailure().map([&] { return shapeSeries(set, query, raw); });
}

Result<void> HistoryDatabase::copyMetric(HistoryDatabase &other, const QString &name)
{
    const Result<void> copied = m_sql.inTransaction([&] {
        other.m_sql.run(
            "SELECT metric, labels, resolution, time, low, high, sum, seconds FROM series CROSS JOIN samples "
            "ON samples.series = id"
            " WHERE metric = ? OR (metric = ? AND json_extract(labels, '$.of') = ?)",
            {name, QString(metric::recorded), name}, [&](const QSqlQuery &row) {
                m_sql.run(
                    "INSERT INTO samples (series, resolution, time, low, high, sum, seconds) VALUES (?, ?, "
                    "?, ?, ?, ?, ?)"
                    " ON CONFLICT DO UPDATE SET low = excluded.low, high = excluded.high, sum = excluded.sum,"
                    " seconds = excluded.seconds WHERE (excluded.seconds, excluded.sum) > (seconds, sum)",
                    {idOf({row.value(0).toString(), decode(row.value(1).toString())}), row.value(2),
                     row.value(3), row.value(4), row.value(5), row.value(6), row.value(7)});
            });
    });
    if (!copied)
        m_ids.clear();
    const Result<void> read = other.m_sql.takeFailure();
    return copied ? read : copied;
}

} // namespace batchscope
