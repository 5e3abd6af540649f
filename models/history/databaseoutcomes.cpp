// How a history database answers about single jobs and their failures.

#include "models/history/database.h"
#include "models/history/failuretables.h"
#include "models/history/forecasttable.h"
#include "models/history/usetable.h"

#include <QVariant>

namespace batchscope {

bool HistoryDatabase::prepareOutcomes()
{
    if (m_format == HistoryFormat::Empty)
        return false;
    if (m_format < HistoryFormat::Current && !std::exchange(m_imitatesOutcomes, true)) {
        m_sql.run("PRAGMA temp_store = MEMORY");
        createForecastTable(m_sql, true);
        if (m_format < HistoryFormat::Version5) {
            createFailureTables(m_sql, true);
            createUseTable(m_sql, true);
        }
    }
    return true;
}

JobMemory HistoryDatabase::recall(bool withUses, Timestamp now)
{
    JobMemory memory;
    if (!prepareOutcomes())
        return memory;
    recallFailures(m_sql, memory, now);
    if (withUses)
        recallUses(m_sql, memory);
    return m_sql.takeFailure() ? memory : JobMemory();
}

Result<std::vector<PastJob>> HistoryDatabase::jobs(const PastJobQuery &query)
{
    std::vector<PastJob> found;
    if (!prepareOutcomes())
        return found;
    const auto add = [&found](const QSqlQuery &row) {
        found.push_back({{.uid = row.value(0).toByteArray(),
                          .resource = row.value(1).toString(),
                          .namespaceName = row.value(2).toString(),
                          .name = row.value(3).toString(),
                          .queue = row.value(4).toString(),
                          .labels = row.value(5).toString(),
                          .created = timeIn(row, 6),
                          .started = timeIn(row, 7),
                          .ended = timeIn(row, 8),
                          .failed = row.value(9).toBool()}});
    };
    static const QByteArray select = "SELECT uid, resource, namespace, name, queue, labels, created, "
                                     "started, ended, failed FROM runs WHERE ";
    static const QByteArray byUid = select + "uid = ?";
    // A name can be used again and again, and only the last job of each kind is wanted.
    static const QByteArray byName =
        select +
        "namespace = ? AND name = ? GROUP BY resource HAVING created IS max(created) ORDER BY created DESC";
    if (query.uid.isEmpty())
        m_sql.run(byName.constData(), {query.namespaceName, query.name}, add);
    else
        m_sql.run(byUid.constData(), {QString::fromUtf8(query.uid)}, add);

    for (PastJob &job : found) {
        const bool hasSucceeded =
            m_sql.number("SELECT count(*) FROM events WHERE uid = ? AND event = 'successful'",
                         {QString::fromUtf8(job.run.uid)}) > 0;
        job.state = job.run.failed ? JobState::Failed
                    : hasSucceeded ? JobState::Succeeded
                                   : JobState::Unknown;
        readFailureOf(m_sql, job);
        job.use = readUseOf(m_sql, job.run.uid);
    }
    return m_sql.takeFailure().map([&] { return std::move(found); });
}

Result<PastFailures> HistoryDatabase::failures(TimeRange range)
{
    PastFailures past = prepareOutcomes() ? readPastFailures(m_sql, range) : PastFailures();
    return m_sql.takeFailure().map([&] { return std::move(past); });
}

Recollection HistoryDatabase::recollect(Timestamp now)
{
    Recollection past = prepareOutcomes() ? readRecollection(m_sql, now) : Recollection();
    return m_sql.takeFailure() ? past : Recollection();
}

} // namespace batchscope
