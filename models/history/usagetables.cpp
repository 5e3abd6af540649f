#include "models/history/usagetables.h"

#include "models/history/tiers.h"

#include <QSet>

namespace batchscope {

namespace {

/// Null for an empty one, so that it does not replace what is known.
QVariant textOrNull(const QString &text)
{
    return text.isEmpty() ? QVariant() : QVariant(text);
}

/// A span that a wrong clock put after `now` does not count.
qint64 lastSeen(Sqlite &sql, Timestamp now = Timestamp::max())
{
    return sql.number("SELECT max(ended) FROM spans WHERE what = ? AND started <= ?",
                      {QString(RecordedSpan::objects), toColumn(now)});
}

struct Ending {
    std::optional<Timestamp> at;
    bool isGuess = false;
};

/// `told` is the end that the object gives. After a break nothing was seen to end, so `start` is the guess.
Ending endingOf(const UsageRows &rows, std::optional<Timestamp> told, bool isOver, Timestamp start)
{
    if (told)
        return {std::min(*told, rows.seenAt), *told > rows.seenAt};
    if (!isOver)
        return {};
    return {rows.isFullListing ? std::min(start, rows.seenAt) : rows.undated, true};
}

/// Completes an upsert. Its last value says whether the new end is a guess, which never replaces a known end.
/// A later end replaces an earlier one only if that one was set at the end of a recording, since nothing ends
/// after it was first seen to have.
QByteArray withEnding(const char *upsert)
{
    return upsert +
           QByteArray(
               ", ended = CASE WHEN ended IS NULL OR excluded.ended IS NULL THEN excluded.ended WHEN ? THEN "
               "ended "
               "WHEN excluded.ended <= ended OR ended IN (SELECT ended FROM spans WHERE what = 'objects') "
               "THEN excluded.ended ELSE ended END");
}

} // namespace

void closeOpenRows(Sqlite &sql, Timestamp now)
{
    const qint64 last = lastSeen(sql, now);
    sql.run("UPDATE runs SET ended = ? WHERE ended IS NULL", {last});
    sql.run("UPDATE holds SET ended = max(started, ?) WHERE ended IS NULL", {last});
}

void copyUsageFromOther(Sqlite &sql)
{
    sql.run(
        "INSERT INTO runs (uid, resource, namespace, name, queue, labels, role, created, started, ended,"
        " failed, scheduler) SELECT uid, resource, namespace, name, queue, labels, role, created, started,"
        " ended, failed, scheduler FROM other.runs WHERE true ON CONFLICT DO UPDATE SET"
        " started = coalesce(started, excluded.started), queue = coalesce(queue, excluded.queue),"
        " scheduler = coalesce(scheduler, excluded.scheduler),"
        " ended = excluded.ended, failed = excluded.failed WHERE excluded.ended > ended");
    sql.run("INSERT INTO holds (pod, job, namespace, labels, gpus, started, ended, node, gpu_model, flavor)"
            " SELECT pod, job, namespace, labels, gpus, started, ended, node, gpu_model, flavor"
            " FROM other.holds WHERE true ON CONFLICT DO UPDATE SET ended = max(ended, excluded.ended),"
            " node = coalesce(node, excluded.node), gpu_model = coalesce(gpu_model, excluded.gpu_model),"
            " flavor = coalesce(flavor, excluded.flavor)");
    sql.run("INSERT INTO idle (pod, started, ended, gpus, below) SELECT pod, started, ended, gpus, below"
            " FROM other.idle WHERE true ON CONFLICT DO UPDATE SET ended = max(ended, excluded.ended)");
    sql.run("INSERT INTO spans (what, started, ended, value) SELECT what, started, ended, value"
            " FROM other.spans WHERE true ON CONFLICT DO UPDATE SET ended = max(ended, excluded.ended)");
}

QString readClusterId(Sqlite &sql)
{
    QString id;
    sql.run("SELECT id FROM cluster", {}, [&](const QSqlQuery &row) { id = row.value(0).toString(); });
    return id;
}

void writeUsageRows(Sqlite &sql, const UsageRows &rows)
{
    if (rows.isFullListing)
        closeOpenRows(sql, rows.seenAt);
    if (!rows.clusterId.isEmpty())
        sql.run("UPDATE cluster SET id = ?", {rows.clusterId});

    static const QByteArray upsertRun = withEnding(
        "INSERT INTO runs (uid, resource, namespace, name, queue, labels, role, created, started, ended,"
        " failed, scheduler) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
        "queue = coalesce(excluded.queue, queue), scheduler = coalesce(excluded.scheduler, scheduler), "
        "labels = excluded.labels, role = max(role, excluded.role), "
        "started = iif(?, coalesce(started, excluded.started),"
        " min(coalesce(started, excluded.started), excluded.started)), "
        // An object that has merely gone does not take back a failure.
        "failed = iif(?, max(failed, excluded.failed), excluded.failed)");
    for (const JobRun &job : rows.jobs) {
        const std::optional<Timestamp> started =
            std::min(job.started ? job.started : job.stampedStart, std::optional(rows.seenAt));
        const Ending end =
            endingOf(rows, job.ended, job.isOver, std::max(started, job.created).value_or(rows.undated));
        sql.run(upsertRun.constData(),
                {QString::fromUtf8(job.uid), job.resource, job.namespaceName, job.name, textOrNull(job.queue),
                 job.labels, int(job.role), toColumn(job.created), toColumn(started), toColumn(end.at),
                 job.failed, textOrNull(job.scheduler), !job.started, end.isGuess, end.isGuess});
    }
    // These come before the holds, which open again what a full listing has closed.
    for (const GpuAccrual &accrual : rows.accruals) {
        sql.run("WITH part (gpus, since, until) AS (VALUES (?, ?, ?))"
                " UPDATE holds SET gpus = holds.gpus + (part.gpus - holds.gpus) * (until - "
                "max(coalesce(since, ended), started)) / (until - started)"
                " FROM part WHERE pod = ? AND until > max(coalesce(since, ended), started)",
                {accrual.gpus, toColumn(accrual.from), toColumn(accrual.to), QString::fromUtf8(accrual.pod)});
    }
    static const QByteArray upsertHold = withEnding(
        "INSERT INTO holds (pod, job, namespace, labels, gpus, started, ended, node, gpu_model, flavor)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
        " job = iif(excluded.ended IS NULL, coalesce(excluded.job, job), coalesce(job, excluded.job)),"
        " node = coalesce(node, excluded.node), gpu_model = coalesce(gpu_model, excluded.gpu_model),"
        " flavor = coalesce(flavor, excluded.flavor)");
    for (const GpuHold &hold : rows.holds) {
        const Ending end = endingOf(rows, hold.end, hold.isOver, hold.start);
        // A hold of no known size only ends one that was begun.
        if (hold.gpus <= 0) {
            sql.run("UPDATE holds SET ended = ? WHERE pod = ? AND ended IS NULL",
                    {toColumn(end.at), QString::fromUtf8(hold.pod)});
            continue;
        }
        sql.run(upsertHold.constData(),
                {QString::fromUtf8(hold.pod), textOrNull(QString::fromUtf8(hold.job)), hold.namespaceName,
                 hold.labels, hold.gpus, toColumn(std::min(hold.start, rows.seenAt)), toColumn(end.at),
                 textOrNull(hold.node), textOrNull(hold.gpuModel), textOrNull(hold.flavor), end.isGuess});
    }
    for (const auto &[pod, stretch, below] : rows.idle)
        sql.run("INSERT OR REPLACE INTO idle (pod, started, ended, gpus, below) VALUES (?, ?, ?, ?, ?)",
                {QString::fromUtf8(pod), toColumn(stretch.span.from), toColumn(stretch.span.to), stretch.gpus,
                 below});
    for (const auto &[what, value, span] : rows.spans)
        sql.run("INSERT OR REPLACE INTO spans (what, started, ended, value) VALUES (?, ?, ?, ?)",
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

UsageRows readUsageRows(Sqlite &sql, HistoryFormat format, TimeRange range)
{
    UsageRows rows{.idle = readIdleRuns(sql, range)};
    const Timestamp last(1s * lastSeen(sql));
    QSet<QString> texts;
    const auto text = [&](const QSqlQuery &row, int column) {
        return *texts.insert(row.value(column).toString());
    };

    const char *selectRuns =
        format == HistoryFormat::Version2
            ? "SELECT uid, resource, namespace, name, queue, labels, role, created, started, ended, failed,"
              " NULL FROM runs WHERE ended IS NULL OR ended >= ?"
            : "SELECT uid, resource, namespace, name, queue, labels, role, created, started, ended, failed,"
              " scheduler FROM runs WHERE ended IS NULL OR ended >= ?";
    // A pod can outlast its job's end, and still needs the job's queue and labels.
    sql.run(selectRuns, {toColumn(range.from - 24h)}, [&](const QSqlQuery &row) {
        rows.jobs.push_back({.uid = row.value(0).toByteArray(),
                             .resource = text(row, 1),
                             .namespaceName = text(row, 2),
                             .name = row.value(3).toString(),
                             .queue = text(row, 4),
                             .labels = text(row, 5),
                             .role = MultiKueueRole(row.value(6).toInt()),
                             .created = timeIn(row, 7),
                             .started = timeIn(row, 8),
                             .ended = timeIn(row, 9).value_or(last),
                             .failed = row.value(10).toBool(),
                             .scheduler = text(row, 11)});
    });
    const char *selectHolds =
        format == HistoryFormat::Version2
            ? "SELECT pod, job, namespace, labels, gpus, started, ended, NULL, NULL, NULL"
              " FROM holds WHERE (ended IS NULL OR ended >= ?) AND started < ?"
            : "SELECT pod, job, namespace, labels, gpus, started, ended, node, gpu_model, flavor"
              " FROM holds WHERE (ended IS NULL OR ended >= ?) AND started < ?";
    sql.run(selectHolds, {toColumn(range.from), toColumn(range.to)}, [&](const QSqlQuery &row) {
        rows.holds.push_back({.pod = row.value(0).toByteArray(),
                              .job = row.value(1).toByteArray(),
                              .namespaceName = text(row, 2),
                              .labels = text(row, 3),
                              .gpus = row.value(4).toDouble(),
                              .start = *timeIn(row, 5),
                              .end = timeIn(row, 6).value_or(last),
                              .node = text(row, 7),
                              .gpuModel = text(row, 8),
                              .flavor = text(row, 9)});
    });
    sql.run("SELECT what, value, started, ended FROM spans", {}, [&](const QSqlQuery &row) {
        rows.spans.push_back({text(row, 0), row.value(1).toDouble(), {*timeIn(row, 2), *timeIn(row, 3)}});
    });
    rows.clusterId = readClusterId(sql);
    return rows;
}

} // namespace batchscope
