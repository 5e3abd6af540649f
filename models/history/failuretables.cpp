#include "models/history/failuretables.h"

#include "models/history/tiers.h"
#include "models/support/limits.h"

#include <QVariant>

#include <span>

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

/// The columns, in the order in which `failureIn` reads them and `insertFailure` writes them.
constexpr auto failureColumns =
    "job, resource, namespace, name, labels, cause, blame, basis, reason, detail, advice, preemptor, pod, "
    "container, node, exit_code, time, log_read, started, ended, first_trouble, other_pods, unread_logs, "
    "gpu_hours, stopped_all, ended_job, awaits_logs, node_cleared, log_line";

QByteArray selectFailures(const char *rest)
{
    return "SELECT " + QByteArray(failureColumns) + rest;
}

template <typename Enum>
Enum enumWithKey(const QStringList &keys, const QString &key)
{
    return Enum(keys.contains(key) ? keys.indexOf(key) : keys.size() - 1);
}

FailurePtr failureIn(const QSqlQuery &row)
{
    int column = 0;
    const auto next = [&] { return row.value(column++); };
    const auto text = [&] { return next().toString(); };
    const auto time = [&] { return Timestamp(1s * next().toLongLong()); };
    const auto unlessNull = [&](auto read) {
        const bool isNull = row.isNull(column);
        const auto value = read();
        return isNull ? std::nullopt : std::optional(value);
    };
    return std::make_shared<const Failure>(
        Failure{.job = next().toByteArray(),
                .resource = text(),
                .namespaceName = text(),
                .name = text(),
                .labels = text(),
                .cause = enumWithKey<FailureCause>(failureCauseKeys(), text()),
                .blame = enumWithKey<Blame>(blameKeys(), text()),
                .basis = Failure::Basis(std::clamp(next().toInt(), 0, int(Failure::Basis::None))),
                .reason = text(),
                .detail = text(),
                .advice = text(),
                .preemptor = text(),
                .pod = text(),
                .container = text(),
                .node = text(),
                .exitCode = unlessNull([&] { return next().toLongLong(); }),
                .at = unlessNull(time),
                .isLogRead = next().toBool(),
                .attempt = {time(), time()},
                .firstTrouble = time(),
                .otherPods = next().toLongLong(),
                .unreadLogs = next().toLongLong(),
                .gpuHours = unlessNull([&] { return next().toDouble(); }),
                .stoppedAllPods = next().toBool(),
                .endedJob = next().toBool(),
                .awaitsLogs = next().toBool(),
                .isNodeCleared = next().toBool(),
                .logLine = text()});
}

struct LogText {
    QVariant line;
    QVariant tail;
};

void insertFailure(Sqlite &sql, const Failure &one, const LogText &log)
{
    static const QByteArray insert =
        "INSERT INTO failures (" + QByteArray(failureColumns) + ", log_tail) VALUES (?" +
        QByteArray(", ?").repeated(QByteArray(failureColumns).count(',') + 1) + ')';
    sql.run(insert.constData(), {QString::fromUtf8(one.job),
                                 one.resource,
                                 one.namespaceName,
                                 one.name,
                                 one.labels,
                                 keyOf(one.cause),
                                 keyOf(one.blame),
                                 int(one.basis),
                                 one.reason,
                                 one.detail,
                                 one.advice,
                                 one.preemptor,
                                 one.pod,
                                 one.container,
                                 one.node,
                                 one.exitCode ? QVariant(*one.exitCode) : QVariant(),
                                 one.at ? QVariant(seconds(*one.at)) : QVariant(),
                                 one.isLogRead,
                                 seconds(one.attempt.from),
                                 seconds(one.attempt.to),
                                 seconds(one.firstTrouble),
                                 one.otherPods,
                                 one.unreadLogs,
                                 one.gpuHours ? QVariant(*one.gpuHours) : QVariant(),
                                 one.stoppedAllPods,
                                 one.endedJob,
                                 one.awaitsLogs,
                                 one.isNodeCleared,
                                 log.line,
                                 log.tail});
}

void writeDiagnosis(Sqlite &sql, const OutcomeRows::Diagnosis &diagnosis, bool keepsLogText)
{
    static const QByteArray select = selectFailures(
        ", log_tail, rowid FROM failures WHERE job = ? AND (ended >= ? AND started <= ? OR ended_job)");
    const Failure &failure = *diagnosis.failure;
    LogText log;
    QList<qint64> earlier;
    bool wasDiagnosed = false;
    sql.run(select.constData(),
            {QString::fromUtf8(failure.job), seconds(failure.attempt.from), seconds(failure.attempt.to)},
            [&](const QSqlQuery &row) {
                const FailurePtr stored = failureIn(row);
                if (!stored->isSameAttemptAs(failure))
                    return;
                earlier.append(row.value(u"rowid"_s).toLongLong());
                wasDiagnosed |= !stored->pod.isEmpty() || failure.pod.isEmpty();
                if (stored->pod == failure.pod && stored->container == failure.container)
                    log = {row.value(u"log_line"_s), row.value(u"log_tail"_s)};
            });
    if (wasDiagnosed && !diagnosis.revises)
        return;
    for (const qint64 id : std::as_const(earlier))
        sql.run("DELETE FROM failures WHERE rowid = ?", {id});
    if (keepsLogText)
        log = {failure.logLine.isEmpty() ? log.line : failure.logLine,
               diagnosis.logTail ? *diagnosis.logTail : log.tail};
    insertFailure(sql, failure, log);
}

FailurePtr undiagnosed(const JobRun &run)
{
    const Timestamp end = run.ended.value_or(Timestamp());
    return std::make_shared<const Failure>(Failure{.job = run.uid,
                                                   .resource = run.resource,
                                                   .namespaceName = run.namespaceName,
                                                   .name = run.name,
                                                   .labels = run.labels,
                                                   .basis = Failure::Basis::None,
                                                   .at = run.ended,
                                                   .attempt = {end, end},
                                                   .firstTrouble = end,
                                                   .stoppedAllPods = true,
                                                   .endedJob = true});
}

} // namespace

void createFailureTables(Sqlite &sql, bool isTemporary)
{
    sql.createTable(
        "failures (job TEXT NOT NULL, resource TEXT, namespace TEXT, name TEXT, labels TEXT, cause TEXT,"
        " blame TEXT, basis INTEGER, reason TEXT, detail TEXT, advice TEXT, preemptor TEXT, pod TEXT,"
        " container TEXT, node TEXT, exit_code INTEGER, time INTEGER, log_read INTEGER,"
        " started INTEGER NOT NULL, ended INTEGER NOT NULL, first_trouble INTEGER, other_pods INTEGER,"
        " unread_logs INTEGER, gpu_hours REAL, stopped_all INTEGER, ended_job INTEGER, awaits_logs INTEGER,"
        " node_cleared INTEGER, log_line TEXT, log_tail TEXT)",
        isTemporary);
    sql.createTable("endings (node TEXT NOT NULL, job TEXT NOT NULL, time INTEGER NOT NULL,"
                    " PRIMARY KEY (node, job)) WITHOUT ROWID",
                    isTemporary);
    sql.run("CREATE INDEX failures_by_job ON failures (job, ended)");
    sql.run("CREATE INDEX failures_by_end ON failures (ended)");
}

void writeFailures(Sqlite &sql, const OutcomeRows &rows)
{
    for (const OutcomeRows::Diagnosis &diagnosis : rows.failures)
        writeDiagnosis(sql, diagnosis, rows.keepsLogText);
    for (const auto &[node, job, at] : rows.endings)
        sql.run("INSERT INTO endings (node, job, time) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET time = "
                "max(time, excluded.time)",
                {node, QString::fromUtf8(job), seconds(at)});
}

void copyFailuresFromOther(Sqlite &sql)
{
    static const QByteArray select = selectFailures(", log_tail FROM other.failures ORDER BY ended");
    sql.run(select.constData(), {}, [&sql](const QSqlQuery &row) {
        const QVariant tail = row.value(u"log_tail"_s);
        writeDiagnosis(sql,
                       {failureIn(row), false, tail.isNull() ? std::nullopt : std::optional(tail.toString())},
                       true);
    });
    sql.run("INSERT INTO endings (node, job, time) SELECT node, job, time FROM other.endings WHERE true"
            " ON CONFLICT DO UPDATE SET time = max(time, excluded.time)");
}

void deleteFailuresBefore(Sqlite &sql, Timestamp horizon)
{
    sql.run("DELETE FROM failures WHERE ended < ?", {seconds(horizon)});
}

void deleteEndingsBefore(Sqlite &sql, Timestamp horizon)
{
    sql.run("DELETE FROM endings WHERE time < ?", {seconds(horizon)});
}

bool dropOlderLogTails(Sqlite &sql)
{
    return sql.run(
               "UPDATE failures SET log_tail = NULL WHERE rowid IN (SELECT rowid FROM failures WHERE "
               "log_tail IS NOT NULL"
               " ORDER BY ended LIMIT (SELECT count(*) / 4 + 1 FROM failures WHERE log_tail IS NOT NULL))") >
           0;
}

bool dropOlderRetries(Sqlite &sql)
{
    return sql.run("DELETE FROM failures WHERE rowid IN (SELECT rowid FROM failures AS own WHERE EXISTS"
                   " (SELECT 1 FROM failures WHERE job = own.job AND ended > own.ended)"
                   " ORDER BY ended LIMIT (SELECT count(*) / 10 + 1 FROM failures))") > 0;
}

void recallFailures(Sqlite &sql, JobMemory &memory, Timestamp now)
{
    static const QByteArray select =
        selectFailures(" FROM failures AS own WHERE NOT EXISTS (SELECT 1 FROM failures WHERE job = own.job"
                       " AND ended > own.ended) ORDER BY ended DESC LIMIT ?");
    sql.run(select.constData(), {limits::failuresRecalled}, [&](const QSqlQuery &row) {
        FailurePtr failure = failureIn(row);
        memory.failures.insert(failure->job, failure);
    });
    sql.run("SELECT node, job, time FROM endings WHERE time >= ?", {seconds(now - failuresCountFor)},
            [&](const QSqlQuery &row) {
                memory.noteEnding(row.value(0).toString(), row.value(1).toByteArray(),
                                  Timestamp(1s * row.value(2).toLongLong()));
            });
}

std::vector<FailurePtr> readFailuresOf(Sqlite &sql, const Uid &job)
{
    static const QByteArray select =
        selectFailures(" FROM failures WHERE job = ? ORDER BY ended DESC LIMIT 20");
    std::vector<FailurePtr> failures;
    sql.run(select.constData(), {QString::fromUtf8(job)},
            [&](const QSqlQuery &row) { failures.push_back(failureIn(row)); });
    return failures;
}

std::vector<FailedAttempt> readFailedAttempts(Sqlite &sql, Timestamp from)
{
    std::vector<FailedAttempt> attempts;
    sql.run("SELECT job, cause, blame, started, ended, gpu_hours, stopped_all, node, namespace FROM failures "
            "WHERE ended >= ?",
            {seconds(from)}, [&](const QSqlQuery &row) {
                attempts.push_back({row.value(0).toByteArray(),
                                    enumWithKey<FailureCause>(failureCauseKeys(), row.value(1).toString()),
                                    enumWithKey<Blame>(blameKeys(), row.value(2).toString()),
                                    {timeIn(row, 3).value_or(from), timeIn(row, 4).value_or(from)},
                                    row.value(5).toDouble(),
                                    row.value(6).toBool(),
                                    row.value(7).toString(),
                                    row.value(8).toString()});
            });
    return attempts;
}

void readFailureOf(Sqlite &sql, PastJob &job)
{
    static const QByteArray select =
        selectFailures(", log_tail FROM failures WHERE job = ? ORDER BY ended DESC LIMIT 1");
    sql.run(select.constData(), {QString::fromUtf8(job.run.uid)}, [&](const QSqlQuery &row) {
        job.failure = failureIn(row);
        if (const QVariant tail = row.value(u"log_tail"_s); !tail.isNull())
            job.logTail = tail.toString();
    });
    if (!job.failure && job.run.failed)
        job.failure = undiagnosed(job.run);
}

PastFailures readPastFailures(Sqlite &sql, TimeRange range)
{
    static const QByteArray select =
        selectFailures(" FROM failures WHERE ended >= ? AND coalesce(time, ended) <= ?");
    // Also read the earlier attempts of jobs whose pods were all stopped. What such a job lost depends on
    // what its earlier attempts had lost already.
    static const QByteArray selectEarlier =
        selectFailures(" FROM failures WHERE job IN (SELECT job FROM failures WHERE ended >= ? AND "
                       "stopped_all) AND +ended < ?");
    const qint64 from = seconds(range.from);
    const qint64 to = seconds(range.to);

    PastFailures past;
    const auto add = [&past](const QSqlQuery &row) { past.failures.push_back(failureIn(row)); };
    sql.run(selectEarlier.constData(), {from, from}, add);
    sql.run(select.constData(), {from, to}, add);
    sql.run("SELECT uid, resource, namespace, name, labels, ended FROM runs WHERE ended BETWEEN ? AND ? AND "
            "failed"
            " AND NOT EXISTS (SELECT 1 FROM failures WHERE job = uid)",
            {from, to}, [&](const QSqlQuery &row) {
                past.failures.push_back(undiagnosed({.uid = row.value(0).toByteArray(),
                                                     .resource = row.value(1).toString(),
                                                     .namespaceName = row.value(2).toString(),
                                                     .name = row.value(3).toString(),
                                                     .labels = row.value(4).toString(),
                                                     .ended = timeIn(row, 5)}));
            });
    sql.run(
        "WITH failing AS (SELECT job FROM failures WHERE ended >= ?"
        " UNION SELECT uid FROM runs WHERE ended >= ? AND failed)"
        " SELECT job, gpus, started, coalesce(ended, ?) FROM holds WHERE job IN failing AND (ended IS NULL"
        " OR ended >= (SELECT min(coalesce(started, created, 0)) FROM runs WHERE uid IN failing))",
        {from, from, to}, [&](const QSqlQuery &row) {
            past.holds.push_back({.job = row.value(0).toByteArray(),
                                  .gpus = row.value(1).toDouble(),
                                  .start = timeIn(row, 2).value_or(Timestamp()),
                                  .end = timeIn(row, 3)});
        });
    sql.run("SELECT uid, owner FROM runs WHERE uid IN (SELECT job FROM failures WHERE ended >= ? UNION "
            "SELECT uid FROM runs"
            " WHERE ended >= ? AND failed)",
            {from, from}, [&](const QSqlQuery &row) {
                past.owners.insert(row.value(0).toByteArray(), row.value(1).toString());
            });
    sql.run("SELECT started, ended FROM spans WHERE what = ?", {QString(RecordedSpan::objects)},
            [&](const QSqlQuery &row) {
                past.recorded.push_back(
                    {timeIn(row, 0).value_or(Timestamp()), timeIn(row, 1).value_or(Timestamp())});
            });
    return past;
}

} // namespace batchscope
