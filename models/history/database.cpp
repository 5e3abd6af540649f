#include "models/history/database.h"

#include "models/history/tiers.h"
#include "models/history/usagetables.h"

#include <QJsonDocument>

#include <cmath>
#include <ranges>

namespace batchscope {
namespace {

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
        // A level seen at one moment still weighs something.
        const double weight = std::max(toSeconds(observation.span.to - observation.span.from), 0.001) * share;
        const double value = isLevel ? observation.value : observation.value * share;
        low = std::min(low, value);
        high = std::max(high, value);
        sum += isLevel ? value * weight : value;
        seconds += isLevel ? weight : 0;
    }
};

} // namespace

Result<std::unique_ptr<HistoryDatabase>> HistoryDatabase::open(const QString &path, bool readOnly)
{
    const auto openWith = [&](Sqlite::Access access) {
        auto database = std::make_unique<HistoryDatabase>(path, access);
        return database->prepare(readOnly).map([&] { return std::move(database); });
    };
    auto database = openWith(readOnly ? Sqlite::Access::Read : Sqlite::Access::Write);
    // The first to open a file makes an index of the log beside it. Where that fails, nobody is writing.
    if (readOnly && !database && database.error().kind == ErrorKind::Unavailable)
        return openWith(Sqlite::Access::ReadAlone);
    return database;
}

Result<void> HistoryDatabase::prepare(bool readOnly)
{
    const Result<HistoryFormat> format = readHistoryFormat(m_sql);
    if (!format)
        return fail(format.error());
    if (readOnly) {
        m_format = *format;
        return {};
    }
    if (*format == HistoryFormat::Empty)
        m_sql.run("PRAGMA auto_vacuum = FULL");
    // A write-ahead log lets other processes read meanwhile, and a killed writer lose no commit.
    m_sql.number("PRAGMA journal_mode = WAL");
    m_sql.run("PRAGMA synchronous = NORMAL");
    return upgradeHistoryFormat(m_sql, *format);
}

Result<std::vector<const ObjectEvent *>> HistoryDatabase::write(const std::vector<ObjectEvent> &events,
                                                                const std::vector<Observation> &observations,
                                                                Timestamp notBefore, Timestamp now,
                                                                const UsageRows &usage)
{
    std::vector<const ObjectEvent *> added;
    const Result<void> written = m_sql.inTransaction([&] {
        // What was pruned must not come back with the next list.
        const qint64 horizon = std::max(m_sql.number("SELECT time FROM horizon"), seconds(notBefore));
        std::vector<Observation> all = observations;
        for (const ObjectEvent &event : events) {
            const bool isNew =
                seconds(event.at) >= horizon &&
                m_sql.run(
                    "INSERT OR IGNORE INTO events (uid, event, ordinal, time, objects, resource,"
                    " namespace, name, managed, reason, waited) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    {QString::fromUtf8(event.uid), event.event, event.ordinal, seconds(event.at),
                     event.objects, event.resource, event.namespaceName, event.name, event.managed,
                     event.reason, event.waited ? QVariant(toSeconds(*event.waited)) : QVariant()}) > 0;
            if (!isNew)
                continue;
            added.push_back(&event);
            std::ranges::move(observationsOf(event), std::back_inserter(all));
            // A first list brings an event for every object, and an observation is several times its size.
            constexpr size_t mostAtOnce = 5000;
            if (all.size() >= mostAtOnce)
                addSamples(std::exchange(all, {}), now);
        }
        addSamples(all, now);
        writeUsageRows(m_sql, usage);
    });
    if (!written)
        m_ids.clear();
    return written.map([&] { return std::move(added); });
}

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

std::pair<std::vector<double>, std::vector<double>>
HistoryDatabase::read(const QList<qint64> &series, const TimeGrid &grid, Duration resolution)
{
    std::vector sums(grid.count, std::numeric_limits<double>::quiet_NaN());
    std::vector<double> weights(grid.count);
    QStringList ids;
    for (const qint64 id : series)
        ids.append(QString::number(id));
    m_sql.run("SELECT (time - ?) / ? AS bucket, total(sum), total(seconds) FROM samples"
              " WHERE series IN (SELECT value FROM json_each(?)) AND resolution = ? AND time BETWEEN ? AND ? "
              "GROUP BY bucket",
              {seconds(grid.start), seconds(grid.step), QString(u'[' + ids.join(u',') + u']'),
               seconds(resolution), seconds(floorTo(grid.range.from, resolution)),
               seconds(grid.range.to - 1ms)},
              [&](const QSqlQuery &row) {
                  if (const auto bucket = size_t(row.value(0).toLongLong()); bucket < grid.count) {
                      sums[bucket] = row.value(1).toDouble();
                      weights[bucket] = row.value(2).toDouble();
                  }
              });
    return {sums, weights};
}

void HistoryDatabase::readRecording(SeriesSet &set, const SeriesQuery &query, Duration resolution)
{
    // Scopes follow one another in time and add up; components run side by side and do not.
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
        const std::vector<double> recorded = read({id}, set.grid, resolution).first;
        for (size_t i = 0; i < recorded.size(); ++i) {
            if (recorded[i] > 0) {
                total[i] += recorded[i];
                set.recordedSeconds[i] = std::max(set.recordedSeconds[i], total[i]);
                set.partial |= !whole;
            }
        }
    }
}

Result<SeriesSet> HistoryDatabase::query(const SeriesQuery &query, TimeRange range, Timestamp now)
{
    const bool perNode = metric::recordedAs(query.metric) == u"nodes";
    const auto *finest =
        std::find_if(tiers.begin() + (perNode ? 1 : 0), tiers.end() - 1,
                     [&](const Tier &tier) { return now - range.from <= tier.keptFor + 1min; });
    // Finer rows than the step needs keep the range's two ends exact.
    const TimeGrid grid = TimeGrid::covering(range, finest->resolution);
    SeriesSet set{.grid = grid, .recordedSeconds = std::vector<double>(grid.count)};
    readRecording(set, query, finest->resolution);

    const bool isSummarised = query.mode == SeriesQuery::Mode::Quantile && grid.step >= summaryResolution &&
                              query.filter.isEmpty() && query.namespaces.isEmpty() &&
                              query.groupBy.size() == 1 &&
                              std::ranges::count(summarisedBy, query.groupBy.first()) > 0;

    // Increases that end up in one series are summed by SQLite. Levels each need a mean of their own first.
    std::map<QStringList, std::pair<Labels, QList<qint64>>> merged;
    const QStringList telling = query.groupBy + QStringList{u"above"_s, u"le"_s};
    for (const auto &[id, labels] :
         seriesOf(isSummarised ? summaryOf(query.metric, query.groupBy.first()) : query.metric)) {
        QStringList key{query.mode == SeriesQuery::Mode::Value ? QString::number(id) : QString()};
        for (const QString &label : telling)
            key.append(labels.value(label));
        if (query.matches(labels))
            merged.try_emplace(key, labels, QList<qint64>()).first->second.second.append(id);
    }

    std::vector<Series> raw;
    for (const auto &[labels, ids] : merged | std::views::values) {
        auto [values, weights] = read(ids, grid, isSummarised ? summaryResolution : finest->resolution);
        for (size_t i = 0; query.mode == SeriesQuery::Mode::Value && i < grid.count; ++i) {
            // A state with no jobs has no series, and counts as none for as long as jobs were recorded.
            if (query.metric == metric::jobs && set.recordedSeconds[i] > 0)
                values[i] = std::isnan(values[i]) ? 0 : values[i] / set.recordedSeconds[i];
            else
                values[i] /= weights[i];
        }
        raw.push_back({labels, std::move(values)});
    }
    return m_sql.takeFailure().map([&] { return shapeSeries(set, query, raw); });
}

Trends HistoryDatabase::trends(double idlePercent, Timestamp now)
{
    Trends trends;
    const Duration resolution = tiers[1].resolution;
    m_sql.run(
        "SELECT json_extract(a.labels, '$.node'), x.time, x.seconds, x.sum / x.seconds, y.sum / y.seconds "
        "FROM series a CROSS JOIN series b CROSS JOIN samples x CROSS JOIN samples y WHERE a.metric = ? AND "
        "b.metric = ? AND b.labels = a.labels AND x.series = a.id AND x.resolution = ? AND x.time >= ? AND "
        "y.series = b.id AND y.resolution = x.resolution AND y.time = x.time ORDER BY x.time",
        {QString(metric::nodeCpu), QString(metric::nodeMemory), seconds(resolution),
         seconds(floorTo(now - LoadWindow::length, resolution))},
        [&](const QSqlQuery &row) {
            const Timestamp from(1s * row.value(1).toLongLong());
            trends.nodes[row.value(0).toString()].addSpan({from, from + 1s * row.value(2).toLongLong()},
                                                          {row.value(3).toDouble(), row.value(4).toDouble()});
        });
    for (const IdleRun &run : readIdleRuns(m_sql, {now - oldestUsableSample, now})) {
        if (run.belowPercent <= idlePercent)
            trends.idlePods.insert(run.pod, run.stretch);
    }
    return m_sql.takeFailure() ? trends : Trends();
}

Result<UsageRows> HistoryDatabase::usage(TimeRange range)
{
    if (m_format == HistoryFormat::Empty)
        return UsageRows();
    UsageRows rows = readUsageRows(m_sql, m_format, range);
    return m_sql.takeFailure().map([&] { return std::move(rows); });
}

Result<QString> HistoryDatabase::clusterId()
{
    if (m_format == HistoryFormat::Empty)
        return QString();
    const QString id = readClusterId(m_sql);
    return m_sql.takeFailure().map([&] { return QString(id); });
}

} // namespace batchscope
