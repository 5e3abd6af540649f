#include "models/history/adoptiontables.h"

#include "models/history/tiers.h"
#include "models/support/storedfile.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSqlQuery>

namespace batchscope {

namespace {

const QStringList &uptakeKeys()
{
    static const QStringList keys{u"unknown"_s, u"false"_s, u"true"_s, u"original"_s, u"copy"_s};
    return keys;
}

Uptake uptakeOf(const QString &key)
{
    return Uptake(std::max(uptakeKeys().indexOf(key), qsizetype(0)));
}

/// SQL for the uptake of a `created` event. Older formats have a job's MultiKueue role only in the table
/// `runs`.
constexpr auto uptakeOfEvent =
    "coalesce((SELECT CASE role WHEN 1 THEN 'original' WHEN 2 THEN 'copy' END FROM runs WHERE runs.uid = "
    "events.uid AND managed = 'true'), managed, 'unknown')";

/// SQL that works out the daily totals from the events. It gives rows for each namespace, and rows with an
/// empty namespace for the sum of all, so that two years of a whole fleet are few rows to read.
const QByteArray &totalsOfEvents()
{
    static const QByteArray select =
        QByteArray("SELECT iif(is_all, '', namespace) AS namespace, resource, ") + uptakeOfEvent +
        " AS managed, time - time % 86400 AS day, count(*) AS jobs FROM events, (SELECT 0 AS is_all UNION "
        "SELECT 1)"
        " WHERE objects = 'jobs' AND event = 'created' AND (is_all OR events.namespace != '')"
        " GROUP BY 1, 2, 3, 4";
    return select;
}

/// SQL for the times in which jobs were counted. They are cut off at the horizon, since a file that reached
/// its size limit has spans whose events are gone.
constexpr auto spansOfObjects =
    "SELECT max(started, horizon.time) AS started, max(ended) AS ended, min(value) AS whole"
    " FROM spans, horizon WHERE what = 'objects' AND ended > horizon.time GROUP BY 1";

QString jsonText(const QJsonArray &list)
{
    return QString::fromUtf8(QJsonDocument(list).toJson(QJsonDocument::Compact));
}

QJsonArray jsonList(const QVariant &text)
{
    return QJsonDocument::fromJson(text.toByteArray()).array();
}

void writeConfiguration(Sqlite &sql, const RecordedConfiguration &configuration)
{
    QJsonArray kinds;
    for (const auto &[integration, resource, installed, isCounted] : configuration.kinds)
        kinds.append(QJsonObject{{u"integration"_s, integration},
                                 {u"resource"_s, resource},
                                 {u"installed"_s, installed ? QJsonValue(*installed) : QJsonValue()},
                                 {u"counted"_s, isCounted}});
    sql.run(
        "WITH new (time, kueue, version, enabled, kinds) AS (VALUES (?, ?, coalesce(?, ''), ?, ?))"
        " INSERT OR REPLACE INTO configurations SELECT * FROM new WHERE (kueue, version, enabled, kinds) IS "
        "NOT"
        " (SELECT kueue, version, enabled, kinds FROM configurations AS old WHERE old.time <= new.time ORDER "
        "BY old.time DESC LIMIT 1)",
        {seconds(configuration.at),
         configuration.hasKueue ? QVariant(int(*configuration.hasKueue)) : QVariant(), configuration.version,
         configuration.enabled ? jsonText(QJsonArray::fromStringList(*configuration.enabled)) : QVariant(),
         jsonText(kinds)});
}

RecordedConfiguration configurationIn(const QSqlQuery &row)
{
    RecordedConfiguration configuration{.at = Timestamp(1s * row.value(0).toLongLong()),
                                        .version = row.value(2).toString()};
    if (!row.isNull(1))
        configuration.hasKueue = row.value(1).toBool();
    if (!row.isNull(3))
        configuration.enabled = toStringList(jsonList(row.value(3)));
    for (const QJsonValue kind : jsonList(row.value(4))) {
        const QJsonValue installed = kind[u"installed"];
        configuration.kinds.push_back({kind[u"integration"].toString(), kind[u"resource"].toString(),
                                       installed.isBool() ? std::optional(installed.toBool()) : std::nullopt,
                                       kind[u"counted"].toBool()});
    }
    return configuration;
}

using PiecesByKind = std::map<std::pair<QString, Uptake>, std::vector<AdoptionRows::Piece>>;

void readDays(Sqlite &sql, TimeRange range, const QStringList &namespaces, PiecesByKind &pieces)
{
    // Fetch all days of a kind as one row, since Qt's driver takes longer over each row than SQLite does.
    for (const QString &name : namespaces.isEmpty() ? QStringList{u""_s} : namespaces) {
        sql.run("SELECT resource, managed, group_concat(day), group_concat(jobs) FROM daily WHERE namespace "
                "= ? AND day >= ? AND day < ? GROUP BY resource, managed",
                {name, seconds(floorTo(range.from, 24h)), seconds(range.to - 1ms) + 1},
                [&](const QSqlQuery &row) {
                    const QString days = row.value(2).toString();
                    const QString jobs = row.value(3).toString();
                    const QList<QStringView> counts = QStringView(jobs).split(u',');
                    std::vector<AdoptionRows::Piece> &ofKind =
                        pieces[{row.value(0).toString(), uptakeOf(row.value(1).toString())}];
                    for (qsizetype i = 0; const QStringView day : QStringView(days).tokenize(u','))
                        ofKind.push_back({Timestamp(1s * day.toLongLong()), counts.value(i++).toLongLong()});
                });
    }
}

/// Moves the jobs that were created from `cut` until midnight out of the piece that starts at `from`.
void splitDay(Sqlite &sql, Timestamp from, Timestamp cut, const QStringList &namespaces, PiecesByKind &pieces)
{
    static const QByteArray select =
        QByteArray("SELECT resource, ") + uptakeOfEvent +
        ", namespace, count(*) FROM events"
        " WHERE time > ? AND time < ? AND objects = 'jobs' AND event = 'created' GROUP BY 1, 2, 3";
    sql.run(select.constData(), {seconds(cut - 1ms), seconds(floorTo(cut, 24h) + 24h)},
            [&](const QSqlQuery &row) {
                if (!namespaces.isEmpty() && !namespaces.contains(row.value(2).toString()))
                    return;
                std::vector<AdoptionRows::Piece> &ofKind =
                    pieces[{row.value(0).toString(), uptakeOf(row.value(1).toString())}];
                ofKind.push_back({from, -row.value(3).toLongLong()});
                ofKind.push_back({cut, row.value(3).toLongLong()});
            });
}

} // namespace

QString keyOf(Uptake uptake)
{
    return uptakeKeys().at(int(uptake));
}

void createAdoptionTables(Sqlite &sql)
{
    static const QByteArray noteRoles =
        QByteArray("UPDATE events SET managed = ") + uptakeOfEvent +
        " WHERE event = 'created' AND uid IN (SELECT uid FROM runs WHERE role != 0)";
    static const QByteArray fillDaily = "INSERT INTO daily " + totalsOfEvents();
    static const QByteArray fillCounted = QByteArray("INSERT INTO counted ") + spansOfObjects;
    sql.run("CREATE TABLE daily (namespace TEXT NOT NULL, resource TEXT NOT NULL, managed TEXT NOT NULL, day "
            "INTEGER NOT NULL,"
            " jobs INTEGER NOT NULL, PRIMARY KEY (namespace, resource, managed, day)) WITHOUT ROWID");
    sql.run("CREATE TABLE counted (started INTEGER PRIMARY KEY, ended INTEGER NOT NULL, whole INTEGER)");
    sql.run("CREATE TABLE configurations (time INTEGER PRIMARY KEY, kueue INTEGER, version TEXT, enabled "
            "TEXT, kinds TEXT)");
    sql.run(noteRoles.constData());
    sql.run(fillDaily.constData());
    sql.run(fillCounted.constData());
}

void imitateAdoptionTables(Sqlite &sql)
{
    static const QByteArray daily = "CREATE TEMP VIEW IF NOT EXISTS daily AS " + totalsOfEvents();
    static const QByteArray counted =
        QByteArray("CREATE TEMP VIEW IF NOT EXISTS counted AS ") + spansOfObjects;

    sql.run(daily.constData());
    sql.run(counted.constData());
    sql.run("CREATE TEMP TABLE IF NOT EXISTS configurations (time, kueue, version, enabled, kinds)");
}

void DailyCounter::count(qint64 time, const ObjectEvent &creation, const QString &uptake, int jobs)
{
    const qint64 day = seconds(floorTo(Timestamp(1s * time), 24h));
    m_jobs[{u""_s, creation.resource, uptake, day}] += jobs;
    if (!creation.namespaceName.isEmpty())
        m_jobs[{creation.namespaceName, creation.resource, uptake, day}] += jobs;
}

void DailyCounter::add(const ObjectEvent &creation)
{
    count(seconds(creation.at), creation, keyOf(creation.uptake), 1);
}

void DailyCounter::revise(const ObjectEvent &creation)
{
    const QString uid = QString::fromUtf8(creation.uid);
    std::optional<std::pair<qint64, QString>> stored;
    m_sql.run("SELECT time, managed FROM events WHERE uid = ? AND event = 'created' AND ordinal = 0", {uid},
              [&](const QSqlQuery &row) { stored = {row.value(0).toLongLong(), row.value(1).toString()}; });
    if (!stored || uptakeOf(stored->second) >= creation.uptake)
        return;
    m_sql.run("UPDATE events SET managed = ? WHERE uid = ? AND event = 'created' AND ordinal = 0",
              {keyOf(creation.uptake), uid});
    count(stored->first, creation, keyOf(uptakeOf(stored->second)), -1);
    count(stored->first, creation, keyOf(creation.uptake), 1);
}

void DailyCounter::write()
{
    for (const auto &[key, jobs] : std::exchange(m_jobs, {}))
        m_sql.run("INSERT INTO daily (namespace, resource, managed, day, jobs) VALUES (?, ?, ?, ?, ?) ON "
                  "CONFLICT DO UPDATE SET jobs = jobs + excluded.jobs",
                  {std::get<0>(key), std::get<1>(key), std::get<2>(key), std::get<3>(key), jobs});
}

void writeAdoptionReading(Sqlite &sql, const AdoptionReading &reading)
{
    if (reading.configuration)
        writeConfiguration(sql, *reading.configuration);
    if (!reading.counted)
        return;
    const auto &[span, isWhole] = *reading.counted;
    if (sql.run("UPDATE counted SET ended = ? WHERE ended = ? AND whole = ? AND started = (SELECT "
                "max(started) FROM counted WHERE started <= ?)",
                {seconds(span.to), seconds(span.from), int(isWhole), seconds(span.from)}) == 0)
        sql.run("INSERT INTO counted (started, ended, whole) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET "
                "ended = max(ended, excluded.ended), whole = min(whole, excluded.whole)",
                {seconds(span.from), seconds(span.to), int(isWhole)});
}

void copyAdoptionFromOther(Sqlite &sql)
{
    // Both files may have counted the same job. Days from the horizon on are counted again from the merged
    // events. For earlier days, the totals of the file that has more jobs are kept.
    static const QByteArray recount = "INSERT INTO daily SELECT * FROM (" + totalsOfEvents() +
                                      ") WHERE day >= (SELECT time FROM main.horizon)";
    sql.run("UPDATE main.events SET managed = theirs.managed FROM other.events AS theirs"
            " WHERE (theirs.uid, theirs.event, theirs.ordinal) = (events.uid, events.event, events.ordinal)"
            " AND instr(?, theirs.managed) > instr(?, coalesce(events.managed, ''))",
            {uptakeKeys().join(u' '), uptakeKeys().join(u' ')});
    sql.run("DELETE FROM main.daily WHERE (namespace, resource, day) IN (SELECT namespace, resource, day"
            " FROM (SELECT *, -jobs AS gain FROM main.daily UNION ALL SELECT *, jobs FROM other.daily)"
            " GROUP BY 1, 2, 3 HAVING (sum(gain), sum(gain * (managed != 'unknown'))) > (0, 0))");
    sql.run("INSERT INTO main.daily SELECT * FROM other.daily"
            " WHERE (namespace, resource, day) NOT IN (SELECT namespace, resource, day FROM main.daily)");
    sql.run("DELETE FROM daily WHERE day >= (SELECT time FROM main.horizon)");
    sql.run(recount.constData());
    sql.run("INSERT INTO counted SELECT * FROM other.counted WHERE true ON CONFLICT DO UPDATE SET ended = "
            "max(ended, excluded.ended)");
    sql.run("INSERT OR IGNORE INTO configurations SELECT * FROM other.configurations");
}

void deleteAdoptionBefore(Sqlite &sql, Timestamp time)
{
    const qint64 day = seconds(floorTo(time, 24h));
    sql.run("DELETE FROM daily WHERE day < ?", {day});
    sql.run("DELETE FROM counted WHERE ended < ?", {day});
    sql.run("UPDATE OR REPLACE counted SET started = ? WHERE started < ?", {day, day});
    // Keep the last configuration before that day, since it is still in force then.
    sql.run("DELETE FROM configurations WHERE time < (SELECT max(time) FROM configurations WHERE time < ?)",
            {day});
}

AdoptionRows readAdoptionRows(Sqlite &sql, const Period &period, const QStringList &namespaces)
{
    const Timestamp horizon(1s * sql.number("SELECT time FROM horizon"));
    AdoptionRows rows{.period = inWholeDaysBefore(horizon, period)};
    const std::array cuts{rows.period.before.from, rows.period.range.from, rows.period.range.to};

    PiecesByKind pieces;
    readDays(sql, {cuts.front(), cuts.back()}, namespaces, pieces);
    for (Timestamp last = Timestamp::min(); const Timestamp cut : cuts) {
        const Timestamp from = std::max(floorTo(cut, 24h), std::exchange(last, cut));
        if (from < cut)
            splitDay(sql, from, cut, namespaces, pieces);
    }
    for (auto &[kind, ofKind] : pieces)
        rows.created.push_back({kind.first, kind.second, std::move(ofKind)});

    rows.mayLackNamespaces = !namespaces.isEmpty() && pieces.empty();

    sql.run("SELECT started, ended, whole FROM counted ORDER BY started", {}, [&](const QSqlQuery &row) {
        rows.counted.push_back(
            {{Timestamp(1s * row.value(0).toLongLong()), Timestamp(1s * row.value(1).toLongLong())},
             row.value(2).toDouble() >= 1});
    });
    sql.run("SELECT time, kueue, version, enabled, kinds FROM configurations ORDER BY time", {},
            [&](const QSqlQuery &row) { rows.configurations.push_back(configurationIn(row)); });
    return rows;
}

} // namespace batchscope
