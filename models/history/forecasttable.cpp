#include "models/history/forecasttable.h"

#include "models/history/tiers.h"
#include "models/support/limits.h"

#include <QVariant>

namespace batchscope {

void createForecastTable(Sqlite &sql, bool isTemporary)
{
    sql.createTable("forecasts (job TEXT PRIMARY KEY, made INTEGER NOT NULL, queue TEXT, "
                    "earliest INTEGER, likely INTEGER,"
                    " latest INTEGER, unwidened INTEGER) WITHOUT ROWID",
                    isTemporary);
    sql.run("CREATE INDEX forecasts_by_time ON forecasts (made)");
}

void writeForecasts(Sqlite &sql, const std::vector<ScoredForecast> &forecasts)
{
    for (const ScoredForecast &one : forecasts) {
        sql.run("INSERT OR IGNORE INTO forecasts VALUES (?, ?, ?, ?, ?, ?, ?)",
                {QString::fromUtf8(one.job), seconds(one.madeAt), one.queue, toColumn(one.spread.earliest),
                 toColumn(one.spread.likely), toColumn(one.spread.latest), toColumn(one.unwidenedLatest)});
    }
}

void copyForecastsFromOther(Sqlite &sql)
{
    sql.run("INSERT OR REPLACE INTO main.forecasts SELECT * FROM other.forecasts AS theirs WHERE NOT EXISTS"
            " (SELECT 1 FROM main.forecasts WHERE job = theirs.job AND made <= theirs.made)");
}

void deleteForecastsBefore(Sqlite &sql, Timestamp horizon)
{
    sql.run("DELETE FROM forecasts WHERE made < ?", {seconds(horizon)});
}

std::vector<ScoredForecast> readForecasts(Sqlite &sql, TimeRange range, qint64 most)
{
    const Timestamp lastRecorded(1s * sql.number("SELECT max(ended) FROM spans WHERE what = 'objects'"));
    std::vector<ScoredForecast> forecasts;
    sql.run(
        "SELECT job, namespace, forecasts.queue, made, earliest, likely, latest, unwidened, started, ended"
        " FROM forecasts JOIN runs ON uid = job WHERE made >= ? AND made < ? AND coalesce(started, made) >= "
        "made"
        " ORDER BY made DESC LIMIT ?",
        {seconds(range.from), seconds(range.to), most}, [&](const QSqlQuery &row) {
            const std::optional<Timestamp> started = timeIn(row, 8);
            forecasts.push_back({row.value(0).toByteArray(),
                                 row.value(1).toString(),
                                 row.value(2).toString(),
                                 timeIn(row, 3).value_or(Timestamp()),
                                 {timeIn(row, 4), timeIn(row, 5), timeIn(row, 6)},
                                 timeIn(row, 7),
                                 started,
                                 started ? lastRecorded : timeIn(row, 9).value_or(lastRecorded)});
        });
    return forecasts;
}

Recollection readRecollection(Sqlite &sql, Timestamp now)
{
    constexpr Duration runsCountFor = 30 * 24h;
    constexpr Duration scoresCountFor = 14 * 24h;
    Recollection past{.forecasts =
                          readForecasts(sql, {now - scoresCountFor, now + 1s}, limits::runsRecalled)};
    // Leave out runs that end exactly when a recording does. Those jobs were only last seen then, and may
    // have gone on.
    sql.run("SELECT resource, namespace, name, queue, ended - started FROM runs WHERE ended >= ? AND ended > "
            "started"
            " AND ended NOT IN (SELECT ended FROM spans WHERE what = 'objects') ORDER BY ended DESC LIMIT ?",
            {seconds(now - runsCountFor), limits::runsRecalled}, [&](const QSqlQuery &row) {
                past.runs.push_back({{row.value(0).toString(), row.value(1).toString(),
                                      row.value(2).toString(), row.value(3).toString()},
                                     1s * row.value(4).toLongLong()});
            });
    return past;
}

} // namespace batchscope
