#include "models/history/usagetables.h"

#include "models/history/runtables.h"
#include "models/history/texts.h"
#include "models/history/tiers.h"

#include <QSet>

namespace batchscope {

namespace {

/// Gives NULL for an empty text, so that an upsert keeps the stored value.
QVariant textOrNull(const QString &text)
{
    return text.isEmpty() ? QVariant() : QVariant(text);
}

/// The last time at which objects were recorded, in seconds. A span that a wrong clock put after `now` does
/// not count.
qint64 lastSeen(Sqlite &sql, Timestamp now = Timestamp::max())
{
    return sql.number("SELECT max(ended) FROM spans WHERE what = ? AND started <= ?",
                      {QString(RecordedSpan::objects), toColumn(now)});
}

struct Ending {
    std::optional<Timestamp> at;
    bool isGuess = false;
};

/// Decides which end to store. `told` is the end that the object gives. If the object is over without one,
/// its end is a guess. In a full listing the guess is `start`, since the object ended while nobody was
/// recording.
Ending endingOf(const UsageRows &rows, std::optional<Timestamp> told, bool isOver, Timestamp start)
{
    if (told)
        return {std::min(*told, rows.seenAt), *told > rows.seenAt};
    if (!isOver)
        return {};
    return {rows.isFullListing ? std::min(start, rows.seenAt) : rows.undated, true};
}

/// Appends the rule for the column `ended` to an upsert. The statement gains a last parameter, which says
/// whether the new end is a guess. A guess never replaces a stored end. A later end replaces an earlier one
/// only if the earlier one is the end of a recording, since an object cannot end after it was seen to have
/// ended.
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
    sql.run("UPDATE run_rows SET ended = ? WHERE ended IS NULL", {last});
    sql.run("UPDATE hold_rows SET ended = max(started, ?) WHERE ended IS NULL", {last});
}

void createCapacityTable(Sqlite &sql, bool isTemporary)
{
    sql.createTable("capacity (model TEXT NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL, held "
                    "REAL, free REAL,"
                    " unavailable REAL, waiting REAL, PRIMARY KEY (started, model)) WITHOUT ROWID",
                    isTemporary);
}

void copyUsageFromOther(Sqlite &sql)
{
    copyRunsFromOther(sql);
    sql.run("INSERT OR IGNORE INTO main.capacity SELECT * FROM other.capacity");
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

    TextNumbers numbers(sql);
    const auto numberOfOwner = [&](const std::optional<QString> &owner) {
        return owner ? numbers.of(*owner) : QVariant();
    };
    static const QByteArray upsertRun = withEnding(
        "INSERT INTO run_rows (uid, resource, namespace, name, queue, labels, role, created, started, ended, "
        "failed, scheduler, owner,"
        " succeeded) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
        // Keep the stored owner if the job names none, since only its pods may have named it.
        "owner = iif(?, coalesce(owner, excluded.owner), excluded.owner), succeeded = max(succeeded, "
        "excluded.succeeded), "
        "queue = coalesce(excluded.queue, queue), scheduler = coalesce(excluded.scheduler, scheduler), "
        "labels = excluded.labels, role = max(role, excluded.role), "
        "started = iif(?, coalesce(started, excluded.started),"
        " min(coalesce(started, excluded.started), excluded.started)), "
        // Keep a stored failure if the end is a guess, as it is for a job that was merely deleted.
        "failed = iif(?, max(failed, excluded.failed), excluded.failed)");
    for (const JobRun &job : rows.jobs) {
        const std::optional<Timestamp> started =
            std::min(job.started ? job.started : job.stampedStart, std::optional(rows.seenAt));
        const Ending end =
            endingOf(rows, job.ended, job.isOver, std::max(started, job.created).value_or(rows.undated));
        sql.run(upsertRun.constData(),
                {QString::fromUtf8(job.uid), numbers.of(job.resource), numbers.of(job.namespaceName),
                 job.name, numbers.ofKnown(job.queue), numbers.of(job.labels), int(job.role),
                 toColumn(job.created), toColumn(started), toColumn(end.at), job.failed,
                 numbers.ofKnown(job.scheduler), numberOfOwner(job.owner), job.succeeded,
                 job.owner.value_or(QString()).isEmpty(), !job.started, end.isGuess, end.isGuess});
    }
    // Write the accruals before the holds. An accrual may need the end that a full listing has just set, and
    // writing the hold clears that end again.
    for (const GpuAccrual &accrual : rows.accruals) {
        sql.run("WITH part (gpus, since, until) AS (VALUES (?, ?, ?))"
                " UPDATE hold_rows SET gpus = hold_rows.gpus + (part.gpus - hold_rows.gpus) * (until - "
                "max(coalesce(since, ended), started)) / (until - started)"
                " FROM part WHERE pod = ? AND until > max(coalesce(since, ended), started)",
                {accrual.gpus, toColumn(accrual.from), toColumn(accrual.to), keyOfPod(accrual.pod)});
    }
    static const QByteArray upsertHold = withEnding(
        "INSERT INTO hold_rows (pod, job, namespace, labels, gpus, started, ended, node, gpu_model, flavor, "
        "owner)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET owner = "
        "coalesce(excluded.owner, owner),"
        " job = iif(excluded.ended IS NULL, coalesce(excluded.job, job), coalesce(job, excluded.job)),"
        " node = coalesce(node, excluded.node), gpu_model = coalesce(gpu_model, excluded.gpu_model),"
        " flavor = coalesce(flavor, excluded.flavor)");
    for (const GpuHold &hold : rows.holds) {
        const Ending end = endingOf(rows, hold.end, hold.isOver, hold.start);
        // A hold without GPUs is never inserted. It only ends the pod's open hold, if there is one.
        if (hold.gpus <= 0) {
            sql.run("UPDATE hold_rows SET ended = ? WHERE pod = ? AND ended IS NULL",
                    {toColumn(end.at), keyOfPod(hold.pod)});
            continue;
        }
        sql.run(upsertHold.constData(),
                {keyOfPod(hold.pod), textOrNull(QString::fromUtf8(hold.job)), numbers.of(hold.namespaceName),
                 numbers.of(hold.labels), hold.gpus, toColumn(std::min(hold.start, rows.seenAt)),
                 toColumn(end.at), numbers.ofKnown(hold.node), numbers.ofKnown(hold.gpuModel),
                 numbers.ofKnown(hold.flavor), numberOfOwner(hold.owner), end.isGuess});
    }
    for (const auto &[pod, stretch, below] : rows.idle)
        sql.run("INSERT OR REPLACE INTO idle (pod, started, ended, gpus, below) VALUES (?, ?, ?, ?, ?)",
                {QString::fromUtf8(pod), toColumn(stretch.span.from), toColumn(stretch.span.to), stretch.gpus,
                 below});
    for (const auto &[what, value, span] : rows.spans)
        sql.run("INSERT OR REPLACE INTO spans (what, started, ended, value) VALUES (?, ?, ?, ?)",
                {what, toColumn(span.from), toColumn(span.to), value});
    for (const auto &[model, span, gpus] : rows.capacity)
        sql.run("INSERT OR REPLACE INTO capacity (model, started, ended, held, free, unavailable, waiting) "
                "VALUES (coalesce(?, ''), ?, ?, ?, ?, ?, ?)",
                {model, toColumn(span.from), toColumn(span.to), gpus.held, gpus.free, gpus.unavailable,
                 gpus.waiting});
}

void deleteUsageBefore(Sqlite &sql, Timestamp horizon)
{
    for (const char *statement :
         {"DELETE FROM run_rows WHERE ended < ?", "DELETE FROM hold_rows WHERE ended < ?",
          "DELETE FROM idle WHERE ended < ?", "DELETE FROM spans WHERE ended < ?",
          "DELETE FROM capacity WHERE ended < ?"})
        sql.run(statement, {toColumn(horizon)});
    // Shorten the spans that reach before the horizon, so that the deleted time counts as not recorded.
    sql.run("UPDATE OR REPLACE spans SET started = ? WHERE started < ?",
            {toColumn(horizon), toColumn(horizon)});
    sql.run("UPDATE OR REPLACE capacity SET started = ? WHERE started < ?",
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

std::vector<RecordedSpan> readSpans(Sqlite &sql, const QString &prefix)
{
    std::vector<RecordedSpan> spans;
    TextReader text(sql);
    sql.run("SELECT what, value, started, ended FROM spans", {}, [&](const QSqlQuery &row) {
        if (const QString what = text(row, 0); what.startsWith(prefix))
            spans.push_back({what, row.value(1).toDouble(), {*timeIn(row, 2), *timeIn(row, 3)}});
    });
    return spans;
}

UsageRows readUsageRows(Sqlite &sql, TimeRange range)
{
    UsageRows rows{.idle = readIdleRuns(sql, range), .spans = readSpans(sql)};
    const Timestamp last(1s * lastSeen(sql));
    TextReader text(sql);

    // Read the jobs of one more day, since a pod can outlast its job's end and still needs the job's queue
    // and labels. The `coalesce` keeps SQLite from using the index, through which a long period takes three
    // times as long as a scan of the whole table.
    sql.run("SELECT uid, resource, namespace, name, queue, labels, role, created, started, ended, failed, "
            "scheduler, owner"
            " FROM run_rows WHERE coalesce(ended >= ?, true)",
            {toColumn(range.from - 24h)}, [&](const QSqlQuery &row) {
                rows.jobs.push_back({.uid = row.value(0).toString().toUtf8(),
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
                                     .scheduler = text(row, 11),
                                     .owner = text.find(row, 12)});
            });

    sql.run("SELECT model, started, ended, held, free, unavailable, waiting FROM capacity WHERE started < ? "
            "AND ended > ?",
            {toColumn(range.to + 1s), toColumn(range.from)}, [&](const QSqlQuery &row) {
                rows.capacity.push_back({text(row, 0),
                                         {*timeIn(row, 1), *timeIn(row, 2)},
                                         {row.value(3).toDouble(), row.value(4).toDouble(),
                                          row.value(5).toDouble(), row.value(6).toDouble()}});
            });
    rows.clusterId = readClusterId(sql);
    return rows;
}

std::vector<GpuHold> readHolds(Sqlite &sql, TimeRange range)
{
    std::vector<GpuHold> holds;
    const Timestamp last(1s * lastSeen(sql));
    TextReader text(sql);
    // The `coalesce` keeps SQLite from using the index, which is slower than a scan for a long period.
    sql.run("SELECT pod, job, namespace, labels, gpus, started, ended, node, gpu_model, flavor, owner FROM "
            "hold_rows"
            " WHERE coalesce(ended >= ?, true) AND started < ?",
            {toColumn(range.from), toColumn(range.to)}, [&](const QSqlQuery &row) {
                holds.push_back({.pod = podOfKey(row.value(0)),
                                 .job = row.value(1).toString().toUtf8(),
                                 .namespaceName = text(row, 2),
                                 .labels = text(row, 3),
                                 .gpus = row.value(4).toDouble(),
                                 .start = *timeIn(row, 5),
                                 .end = timeIn(row, 6).value_or(last),
                                 .node = text(row, 7),
                                 .gpuModel = text(row, 8),
                                 .flavor = text(row, 9),
                                 .owner = text.find(row, 10)});
            });
    return holds;
}

} // namespace batchscope
