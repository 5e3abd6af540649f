#include "models/history/database.h"

#include "models/history/adoptiontables.h"
#include "models/history/failuretables.h"
#include "models/history/forecasttable.h"
#include "models/history/historyplace.h"
#include "models/history/jobtables.h"
#include "models/history/momenttables.h"
#include "models/history/tiers.h"
#include "models/history/usagetables.h"
#include "models/history/usetable.h"
#include "models/support/limits.h"

#include <ranges>

namespace batchscope {

Result<std::unique_ptr<HistoryDatabase>> HistoryDatabase::open(const QString &path, bool readOnly)
{
    const auto openWith = [&](Sqlite::Access access) {
        auto database = std::make_unique<HistoryDatabase>(path, access);
        if (!readOnly && !path.isEmpty())
            keepPrivate(path);
        return database->prepare(readOnly).map([&] { return std::move(database); });
    };
    auto database = openWith(readOnly ? Sqlite::Access::Read : Sqlite::Access::Write);
    // The first program to open a file creates an index of the write-ahead log beside it. If that fails,
    // nobody is writing the file, so it is safe to read it without locks.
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
        imitateCurrentFormat(m_sql, m_format);
        return m_sql.takeFailure();
    }
    if (*format == HistoryFormat::Empty)
        m_sql.run("PRAGMA auto_vacuum = FULL");
    // With a write-ahead log, other processes can read during a write, and a killed writer loses no commit.
    m_sql.number("PRAGMA journal_mode = WAL");
    m_sql.run("PRAGMA synchronous = NORMAL");
    return upgradeHistoryFormat(m_sql, *format);
}

Result<std::vector<const ObjectEvent *>>
HistoryDatabase::write(const std::vector<ObjectEvent> &events, const std::vector<Observation> &observations,
                       Timestamp notBefore, Timestamp now, const UsageRows &usage,
                       const AdoptionReading &adoption, const std::optional<MomentRows> &moments)
{
    std::vector<const ObjectEvent *> added;
    const Result<void> written = m_sql.inTransaction([&] {
        // Skip events before the horizon. Otherwise the next list would bring back events that were pruned.
        const qint64 horizon = std::max(m_sql.number("SELECT time FROM horizon"), seconds(notBefore));
        std::vector<Observation> all = observations;
        DailyCounter daily(m_sql);
        for (const ObjectEvent &event : events) {
            const bool isNew =
                seconds(event.at) >= horizon &&
                m_sql.run(
                    "INSERT OR IGNORE INTO events (uid, event, ordinal, time, objects, resource,"
                    " namespace, name, managed, reason, waited) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    {QString::fromUtf8(event.uid), event.event, event.ordinal, seconds(event.at),
                     event.objects, event.resource, event.namespaceName, event.name,
                     event.isCreationOfJob() ? keyOf(event.uptake) : event.managed, event.reason,
                     event.waited ? QVariant(toSeconds(*event.waited)) : QVariant()}) > 0;
            if (event.isCreationOfJob())
                isNew ? daily.add(event) : daily.revise(event);
            if (!isNew)
                continue;
            added.push_back(&event);
            std::ranges::move(observationsOf(event), std::back_inserter(all));
            // Write the samples in batches to save memory. A first list brings an event for every object, and
            // an observation is several times the size of an event.
            constexpr size_t mostAtOnce = 5000;
            if (all.size() >= mostAtOnce)
                addSamples(std::exchange(all, {}), now);
        }
        addSamples(all, now);
        daily.write();
        writeUsageRows(m_sql, usage);
        writeFailures(m_sql, usage.outcomes);
        writeUses(m_sql, usage.outcomes);
        writeForecasts(m_sql, usage.forecasts);
        writeAdoptionReading(m_sql, adoption);
        if (moments) {
            writeMoments(m_sql, *moments);
            writeStories(m_sql, moments->stories);
        }
    });
    // Free SQLite's page cache. The next write needs few of its pages, and each recorded cluster would keep
    // megabytes of them.
    m_sql.runOnce("PRAGMA shrink_memory");
    if (!written)
        m_ids.clear();
    return written.map([&] { return std::move(added); });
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

Result<UsageRows> HistoryDatabase::usageWithoutHolds(TimeRange range)
{
    if (m_format == HistoryFormat::Empty)
        return UsageRows();
    UsageRows rows = readUsageRows(m_sql, range);
    rows.attempts = readFailedAttempts(m_sql, range.from);
    rows.forecasts = readForecasts(m_sql, range, limits::objectsPerList);
    return m_sql.takeFailure().map([&] { return std::move(rows); });
}

Result<std::vector<GpuHold>> HistoryDatabase::holds(TimeRange range)
{
    std::vector<GpuHold> found =
        m_format == HistoryFormat::Empty ? std::vector<GpuHold>() : readHolds(m_sql, range);
    return m_sql.takeFailure().map([&] { return std::move(found); });
}

Result<AdoptionRows> HistoryDatabase::adoption(const Period &period, const QStringList &namespaces)
{
    if (m_format == HistoryFormat::Empty)
        return AdoptionRows{period};

    // Read in one transaction, so that the totals and the events agree even while another process writes.
    m_sql.run("BEGIN");
    AdoptionRows rows = readAdoptionRows(m_sql, period, namespaces);
    m_sql.run("COMMIT");
    return m_sql.takeFailure().map([&] { return std::move(rows); });
}

Result<std::vector<ObjectEvent>> HistoryDatabase::events(const EventQuery &query)
{
    std::vector<ObjectEvent> found;
    if (m_format == HistoryFormat::Empty)
        return found;
    m_sql.run("SELECT uid, ordinal, time, name FROM events WHERE time > ? AND time <= ? AND objects = ? AND "
              "event = ? AND resource = ? AND namespace = ? ORDER BY time DESC LIMIT ?",
              {seconds(query.range.from - 1ms), seconds(query.range.to - 1ms), query.objects, query.event,
               query.resource, query.namespaceName, limits::eventsListed},
              [&](const QSqlQuery &row) {
                  found.push_back({row.value(0).toByteArray(), query.objects, query.event,
                                   row.value(1).toLongLong(), Timestamp(1s * row.value(2).toLongLong()),
                                   query.resource, query.namespaceName, row.value(3).toString()});
              });
    return m_sql.takeFailure().map([&] { return std::move(found); });
}

Result<QString> HistoryDatabase::clusterId()
{
    if (m_format == HistoryFormat::Empty)
        return QString();
    const QString id = readClusterId(m_sql);
    return m_sql.takeFailure().map([&] { return QString(id); });
}

} // namespace batchscope
