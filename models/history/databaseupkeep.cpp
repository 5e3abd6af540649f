// How a history database is kept within its limits, and how two become one.

#include "models/history/adoptiontables.h"
#include "models/history/database.h"
#include "models/history/failuretables.h"
#include "models/history/forecasttable.h"
#include "models/history/momenttables.h"
#include "models/history/samplepacks.h"
#include "models/history/texts.h"
#include "models/history/tiers.h"
#include "models/history/usagetables.h"
#include "models/history/usetable.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace batchscope {
namespace {

constexpr std::array resolutions{tiers[0].resolution, tiers[1].resolution, tiers[2].resolution,
                                 summaryResolution};

enum class Which { OfNodes, All };

/// Returns the ids of the series as a JSON list. `OfNodes` includes the series that says when nodes were
/// observed.
QString idsOfSeries(Sqlite &sql, Which which)
{
    QJsonArray ids;
    sql.run("SELECT id, metric, json_extract(labels, '$.of') FROM series", {}, [&](const QSqlQuery &row) {
        const QString name = row.value(1).toString();
        const QString subject = name == metric::recorded ? row.value(2).toString() : metric::recordedAs(name);
        if (which == Which::All || subject == u"nodes")
            ids.append(row.value(0).toLongLong());
    });
    return QString::fromLatin1(QJsonDocument(ids).toJson(QJsonDocument::Compact));
}

QList<qint64> seriesOfNodeLoad(Sqlite &sql)
{
    QList<qint64> ids;
    sql.run("SELECT id FROM series WHERE metric IN (?, ?, ?)",
            {QString(metric::nodeCpu), QString(metric::nodeMemory), QString(metric::nodeGpu)},
            [&](const QSqlQuery &row) { ids.append(row.value(0).toLongLong()); });
    return ids;
}

void deleteSamplesBefore(Sqlite &sql, const QString &series, Duration resolution, Timestamp time)
{
    sql.run("DELETE FROM samples WHERE series IN (SELECT value FROM json_each(?)) AND resolution = ? AND "
            "time < ?",
            {series, seconds(resolution), seconds(floorTo(time, resolution))});
    sql.run("DELETE FROM packs WHERE series IN (SELECT value FROM json_each(?)) AND resolution = ? AND time "
            "< ? AND ended <= ?",
            {series, seconds(resolution), seconds(time), seconds(time)});
}

void deleteSamplesBefore(Sqlite &sql, const QString &series, Timestamp time)
{
    for (const Duration resolution : resolutions)
        deleteSamplesBefore(sql, series, resolution, time);
}

void deleteEventsBefore(Sqlite &sql, Timestamp horizon)
{
    sql.run("UPDATE horizon SET time = max(time, ?)", {seconds(horizon)});
    sql.run("DELETE FROM events WHERE time < ?", {seconds(horizon)});
}

qint64 usedBytes(Sqlite &sql)
{
    return (sql.number("PRAGMA page_count") - sql.number("PRAGMA freelist_count")) *
           sql.number("PRAGMA page_size");
}

/// Deletes the oldest events until the file fits, but keeps the last day of them. Events take more room than
/// all else about a job, and charts do not need them for their counts.
void thinEventsToFit(Sqlite &sql, qint64 maxBytes, Timestamp now)
{
    constexpr Duration alwaysKept = 24h;
    const Timestamp newest = std::min(Timestamp(1s * sql.number("SELECT max(time) FROM events")), now);
    const Timestamp oldest(1s * sql.number("SELECT min(time) FROM events"));
    for (Duration kept = newest - oldest; kept > alwaysKept && usedBytes(sql) > maxBytes;) {
        kept = std::max(kept * 9 / 10, alwaysKept);
        deleteEventsBefore(sql, newest - kept);
    }
}

/// Deletes the oldest samples of these series, a slice at a time, until the file fits. With `Which::All`, it
/// also deletes the events and moments of each slice.
void thinToFit(Sqlite &sql, Which which, qint64 maxBytes, Timestamp now)
{
    if (usedBytes(sql) <= maxBytes)
        return;
    const QString series = idsOfSeries(sql, which);
    std::optional<TimeRange> stored;
    sql.run("WITH ids AS (SELECT value FROM json_each(?)) SELECT min(time), max(time) FROM (SELECT time FROM "
            "samples WHERE series IN ids"
            " UNION ALL SELECT time FROM packs WHERE series IN ids)",
            {series}, [&](const QSqlQuery &row) {
                if (!row.isNull(0))
                    stored = {Timestamp(1s * row.value(0).toLongLong()),
                              Timestamp(1s * row.value(1).toLongLong())};
            });
    if (!stored)
        return;
    // Cut the slices by the stored times. Otherwise a clock that is ahead could put everything into the first
    // slice.
    constexpr Duration alwaysKept = 5min;
    const Timestamp newest = std::min(stored->to, now);
    for (Duration kept = newest - stored->from; kept > alwaysKept && usedBytes(sql) > maxBytes;) {
        kept = std::max(kept * 9 / 10, alwaysKept);
        deleteSamplesBefore(sql, series, newest - kept);
        if (which == Which::All) {
            deleteEventsBefore(sql, newest - kept);
            deleteChainsBefore(sql, newest - kept);
        }
    }
}

} // namespace

Result<void> HistoryDatabase::prune(const Pruning &pruning, Timestamp now)
{
    const Result<void> pruned = m_sql.inTransaction([&] {
        if (pruning.surelyReached) {
            const QString all = idsOfSeries(m_sql, Which::All);
            for (const auto &[resolution, keptFor] : tiers)
                deleteSamplesBefore(m_sql, all, resolution, *pruning.surelyReached - keptFor - 10min);
            deleteEndingsBefore(m_sql, *pruning.surelyReached - failuresCountFor);
            packSamples(m_sql, seriesOfNodeLoad(m_sql), *pruning.surelyReached);
            if (pruning.retention) {
                const Timestamp horizon = *pruning.surelyReached - *pruning.retention;
                deleteSamplesBefore(m_sql, all, horizon);
                deleteEventsBefore(m_sql, horizon);
                deleteUsageBefore(m_sql, horizon);
                deleteFailuresBefore(m_sql, horizon);
                deleteUsesBefore(m_sql, horizon);
                deleteForecastsBefore(m_sql, horizon);
                deleteMomentsBefore(m_sql, horizon);
                deleteAdoptionBefore(m_sql, std::min(horizon, *pruning.surelyReached - dailyTotalsKept));
            }
        }
        compactMoments(m_sql);
        // Sweep the texts only once a day, since that reads every run and hold.
        if (!m_textsSweptAt || std::chrono::abs(now - *m_textsSweptAt) >= 24h) {
            m_textsSweptAt = now;
            deleteUnusedTexts(m_sql);
        }
        if (pruning.maxBytes) {
            while (usedBytes(m_sql) > *pruning.maxBytes && dropOlderLogTails(m_sql)) {
            }
            thinEventsToFit(m_sql, *pruning.maxBytes, now);
            thinToFit(m_sql, Which::OfNodes, *pruning.maxBytes, now);
            while (usedBytes(m_sql) > *pruning.maxBytes && dropOlderRetries(m_sql)) {
            }
            thinToFit(m_sql, Which::All, *pruning.maxBytes, now);
        }
        m_sql.run("DELETE FROM series WHERE NOT EXISTS (SELECT 1 FROM samples WHERE series = id)"
                  " AND NOT EXISTS (SELECT 1 FROM packs WHERE series = id)");
    });
    m_ids.clear();
    m_sql.number("PRAGMA wal_checkpoint(TRUNCATE)");
    const Result<void> shrunk = m_sql.takeFailure();
    return pruned ? shrunk : pruned;
}

Result<void> HistoryDatabase::thinEvents(qint64 most, Timestamp keptFrom)
{
    return m_sql.inTransaction([&] {
        const Timestamp oldestKept(
            1s * m_sql.number("SELECT time FROM events ORDER BY time DESC LIMIT 1 OFFSET ?", {most}));
        deleteEventsBefore(m_sql, std::min(keptFrom, oldestKept));
    });
}

Result<void> HistoryDatabase::mendHorizon(Timestamp now)
{
    m_sql.run("UPDATE horizon SET time = 0 WHERE time > ?", {seconds(now)});
    return m_sql.takeFailure();
}

Result<void> HistoryDatabase::seal(Timestamp now)
{
    return m_sql.inTransaction([&] { closeOpenRows(m_sql, now); }).and_then([this]() -> Result<void> {
        if (m_sql.number("PRAGMA wal_checkpoint(TRUNCATE)") != 0)
            return fail(ErrorKind::Unavailable, tr("another program is reading it"));
        return m_sql.takeFailure();
    });
}

Result<void> HistoryDatabase::merge(const QString &otherPath, Timestamp now)
{
    m_sql.run("ATTACH DATABASE ? AS other", {otherPath});
    const Result<void> merged = m_sql.inTransaction([&] {
        closeOpenRows(m_sql, now);
        copyUsageFromOther(m_sql);
        copyFailuresFromOther(m_sql);
        copyUsesFromOther(m_sql);
        copyForecastsFromOther(m_sql);
        copyMomentsFromOther(m_sql);
        m_sql.run("UPDATE horizon SET time = max(time, (SELECT time FROM other.horizon))");
        m_sql.run("INSERT OR IGNORE INTO events (uid, event, ordinal, time, objects, resource, namespace,"
                  " name, managed, reason, waited) SELECT uid, event, ordinal, time, objects, resource,"
                  " namespace, name, managed, reason, waited FROM other.events");
        copyAdoptionFromOther(m_sql);
        m_sql.run("INSERT OR IGNORE INTO series (metric, labels) SELECT metric, labels FROM other.series");
        // Keep the fuller of two samples. Both files derive samples from the same objects, so adding them up
        // would count events twice.
        m_sql.run("INSERT INTO samples (series, resolution, time, low, high, sum, seconds)"
                  " SELECT ours.id, resolution, time, low, high, sum, seconds FROM other.samples"
                  " JOIN other.series AS theirs ON theirs.id = series"
                  " JOIN main.series AS ours USING (metric, labels) WHERE true"
                  " ON CONFLICT DO UPDATE SET low = excluded.low, high = excluded.high, sum = excluded.sum,"
                  " seconds = excluded.seconds WHERE (excluded.seconds, excluded.sum) > (seconds, sum)");
        copyPacksFromOther(m_sql);
    });
    m_sql.run("DETACH DATABASE other");
    (void)m_sql.takeFailure();
    // The other file is deleted next, so a power cut must not undo the merge.
    return merged.and_then([&] { return seal(now); });
}

} // namespace batchscope
