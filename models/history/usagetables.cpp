#include "models/history/usagetables.h"

#include <QSet>

namespace batchscope {

namespace {

QVariant toColumn(std::optional<Timestamp> time)
{
    return time ? QVariant(qint64(time->time_since_epoch() / 1s)) : QVariant();
}

/// Null for an empty one, so that it does not replace what is known.
QVariant toColumn(const QString &text)
{
    return text.isEmpty() ? QVariant() : QVariant(text);
}

std::optional<Timestamp> timeIn(const QSqlQuery &row, int column)
{
    return row.isNull(column) ? std::nullopt : std::optional(Timestamp(1s * row.value(column).toLongLong()));
}

qint64 lastSeen(Sqlite &sql)
{
    return sql.number("SELECT max(ended) FROM spans WHERE what = ?", {QString(RecordedSpan::objects)});
}

} // namespace

void createUsageTables(Sqlite &sql)
{
    sql.run("CREATE TABLE runs (uid TEXT PRIMARY KEY, resource TEXT, namespace TEXT, name TEXT, queue TEXT, "
            "labels TEXT, role INTEGER, created INTEGER, started INTEGER, ended INTEGER, failed INTEGER) "
            "WITHOUT ROWID");
    sql.run("CREATE INDEX runs_by_end ON runs (ended)");
    sql.run("CREATE TABLE holds (pod TEXT PRIMARY KEY, job TEXT, namespace TEXT, labels TEXT, gpus REAL, "
            "started INTEGER NOT NULL, ended INTEGER) WITHOUT ROWID");
    sql.run("CREATE INDEX holds_by_end ON holds (ended)");
    sql.run("CREATE TABLE idle (pod TEXT NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL, gpus "
            "REAL, below REAL, PRIMARY KEY (pod, started)) WITHOUT ROWID");
    sql.run("CREATE INDEX idle_by_end ON idle (ended)");
    sql.run("CREATE TABLE spans (what TEXT NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL, value "
            "REAL, PRIMARY KEY (what, started)) WITHOUT ROWID");
    sql.run("CREATE TABLE cluster (id TEXT NOT NULL)");
    sql.run("INSERT INTO cluster VALUES ('')");
}

void writeUsageRows(Sqlite &sql, const UsageRows &rows)
{
    if (rows.areWhole) {
        const qint64 last = lastSeen(sql);
        sql.run("UPDATE runs SET ended = ? WHERE ended IS NULL", {last});
        sql.run("UPDATE holds SET ended = max(started, ?) WHERE ended IS NULL", {last});
    }
    if (!rows.clusterId.isEmpty())
        sql.run("UPDATE cluster SET id = ?", {rows.clusterId});

    // An end that is only our guess never replaces an earlier one. After a break nothing was seen to end, so
    // the guess is the start.
    for (const JobRun &job : rows.jobs) {
        const std::optional<Timestamp> guess = !job.isOver ? std::nullopt
                                               : rows.areWhole
                                                   ? std::max(job.started, job.created).value_or(rows.undated)
                                                   : std::optional(rows.undated);
        sql.run("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET queue = "
                "coalesce(excluded.queue, queue), labels = excluded.labels, role = max(role, excluded.role), "
                "started = min(coalesce(started, excluded.started), coalesce(excluded.started, started)), "
                "ended = iif(?, coalesce(ended, excluded.ended), excluded.ended), failed = excluded.failed",
                {QString::fromUtf8(job.uid), job.resource, job.namespaceName, job.name, toColumn(job.queue),
                 job.labels, int(job.role), toColumn(job.created), toColumn(job.started),
                 toColumn(job.ended ? job.ended : guess), job.failed, job.isOver && !job.ended});
    }
    for (const GpuHold &hold : rows.holds) {
        const std::optional<Timestamp> guess =
            hold.isOver ? std::optional(rows.areWhole ? hold.start : rows.undated) : std::nullopt;
        sql.run("INSERT INTO holds VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET job = "
                "iif(excluded.ended IS NULL, coalesce(excluded.job, job), coalesce(job, excluded.job)), "
                "ended = iif(?, coalesce(ended, excluded.ended), excluded.ended)",
                {QString::fromUtf8(hold.pod), toColumn(QString::fromUtf8(hold.job)), hold.namespaceName,
                 hold.labels, hold.gpus, toColumn(hold.start), toColumn(hold.end ? hold.end : guess),
                 hold.isOver && !hold.end});
    }
    for (const auto &[pod, stretch, below] : rows.idle)
        sql.run("INSERT OR REPLACE INTO idle VALUES (?, ?, ?, ?, ?)",
                {QString::fromUtf8(pod), toColumn(stretch.span.from), toColumn(stretch.span.to), stretch.gpus,
                 below});
    for (const auto &[what, value, span] : rows.spans)
        sql.run("INSERT OR REPLACE INTO spans VALUES (?, ?, ?, ?)",
                {what, toColumn(span.from), toColumn(span.to), value});
}

void deleteUsageBefore(Sqlite &sql, Timestamp horizon)
{
    for (const char *statement : {"DELETE FROM runs WHERE ended < ?", "DELETE FROM holds WHERE ended < ?",
                                  "DELETE FROM idle WHERE ended < ?", "DELETE FROM spans WHERE ended < ?"})
        sql.run(statement, {toColumn(horizon)});
    // What was deleted was not recorded, as far as coverage goes.
    sql.run("UPDATE OR REPLACE spans SET started = ? WHERE started < ?",
            {toColumn(horizon), toColumn(horizon)});
}

std::vector<IdleRun> readIdleRuns(Sqlite &sql, TimeRange range)
{
    std::vector<IdleRun> runs;
    sql.run(
        "SELECT pod, started, ended, gpus, below FROM idle WHERE ended >= ? AND started < ? ORDER BY ended",
        {toColumn(range.from), toColumn(range.to)}, [&](const QSqlQuery &row) {
            runs.push_back({row.value(0).toByteArray(),
                            {{*timeIn(row, 1), *timeIn(row, 2)}, row.value(3).toDouble()},
                            row.value(4).toDouble()});
        });
    return runs;
}

UsageRows readUsageRows(Sqlite &sql, TimeRange range)
{
    UsageRows rows{.idle = readIdleRuns(sql, range)};
    const Timestamp last(1s * lastSeen(sql));
    QSet<QString> texts;
    const auto text = [&](const QSqlQuery &row, int column) {
        return *texts.insert(row.value(column).toString());
    };

    // A pod can outlast its job's end, and still needs the job's queue and labels.
    sql.run("SELECT * FROM runs WHERE ended IS NULL OR ended >= ?", {toColumn(range.from - 24h)},
            [&](const QSqlQuery &row) {
                rows.jobs.push_back({row.value(0).toByteArray(), text(row, 1), text(row, 2),
                                     row.value(3).toString(), text(row, 4), text(row, 5),
                                     MultiKueueRole(row.value(6).toInt()), timeIn(row, 7), timeIn(row, 8),
                                     timeIn(row, 9).value_or(last), row.value(10).toBool()});
            });
    sql.run("SELECT * FROM holds WHERE (ended IS NULL OR ended >= ?) AND started < ?",
            {toColumn(range.from), toColumn(range.to)}, [&](const QSqlQuery &row) {
                rows.holds.push_back({row.value(0).toByteArray(), row.value(1).toByteArray(), text(row, 2),
                                      text(row, 3), row.value(4).toDouble(), *timeIn(row, 5),
                                      timeIn(row, 6).value_or(last)});
            });
    sql.run("SELECT what, value, started, ended FROM spans", {}, [&](const QSqlQuery &row) {
        rows.spans.push_back({text(row, 0), row.value(1).toDouble(), {*timeIn(row, 2), *timeIn(row, 3)}});
    });
    sql.run("SELECT id FROM cluster", {},
            [&](const QSqlQuery &row) { rows.clusterId = row.value(0).toString(); });
    return rows;
}

} // namespace batchscope
