// How a history database answers about single jobs and their failures.

#include "models/history/database.h"
#include "models/history/failuretables.h"
#include "models/history/forecasttable.h"
#include "models/history/jobtables.h"
#include "models/history/momenttables.h"
#include "models/history/usetable.h"

#include <QVariant>

namespace batchscope {

JobMemory HistoryDatabase::recall(bool withUses, Timestamp now)
{
    JobMemory memory;
    if (m_format == HistoryFormat::Empty)
        return memory;
    recallFailures(m_sql, memory, now);
    if (withUses)
        recallUses(m_sql, memory);
    return m_sql.takeFailure() ? memory : JobMemory();
}

Result<std::vector<PastJob>> HistoryDatabase::jobs(const PastJobQuery &query)
{
    std::vector<PastJob> found;
    if (m_format == HistoryFormat::Empty)
        return found;
    found = readJobs(m_sql, query);
    for (PastJob &job : found) {
        readFailureOf(m_sql, job);
        job.attempts = readFailuresOf(m_sql, job.run.uid);
        job.recorded = TimeSet(readStretches(m_sql));
        job.use = readUseOf(m_sql, job.run.uid);
    }
    return m_sql.takeFailure().map([&] { return std::move(found); });
}

Result<void> HistoryDatabase::forEachEndedJob(const QString &inName, const std::function<bool(PastJob)> &take)
{
    if (m_format != HistoryFormat::Empty)
        readEndedJobs(m_sql, inName, take);
    return m_sql.takeFailure();
}

Result<PastFailures> HistoryDatabase::failures(TimeRange range)
{
    PastFailures past = m_format != HistoryFormat::Empty ? readPastFailures(m_sql, range) : PastFailures();
    return m_sql.takeFailure().map([&] { return std::move(past); });
}

Recollection HistoryDatabase::recollect(Timestamp now)
{
    Recollection past = m_format != HistoryFormat::Empty ? readRecollection(m_sql, now) : Recollection();
    return m_sql.takeFailure() ? past : Recollection();
}

} // namespace batchscope
