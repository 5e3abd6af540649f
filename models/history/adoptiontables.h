#pragma once

#include "models/history/adoptionrows.h"
#include "models/history/objectevent.h"
#include "models/history/sqlite.h"

/// The tables behind AdoptionRows. These functions report errors through `Sqlite::takeFailure`.
namespace batchscope {

/// Makes the tables, and fills them from the events and spans that the file has.
void createAdoptionTables(Sqlite &sql);
/// Lets a file of an earlier format be read as if it had these tables. The stand-ins are temporary, so the
/// file is not changed.
void imitateAdoptionTables(Sqlite &sql);

/// The text for this uptake in the column `managed` of a job's `created` event.
QString keyOf(Uptake uptake);

/// Keeps the daily totals in step with the events of one transaction.
class DailyCounter
{
public:
    explicit DailyCounter(Sqlite &sql) : m_sql(sql) {}

    /// Counts a job whose `created` event has just been stored.
    void add(const ObjectEvent &creation);
    /// Moves a job to another total if its `created` event is stored already, and `creation` has a later
    /// uptake.
    void revise(const ObjectEvent &creation);
    void write();

private:
    void count(qint64 time, const ObjectEvent &creation, const QString &uptake, int jobs);

    Sqlite &m_sql;
    std::map<std::tuple<QString, QString, QString, qint64>, qint64> m_jobs; ///< By the table's key.
};

void writeAdoptionReading(Sqlite &sql, const AdoptionReading &reading);
/// Merges in the totals, spans and configurations of the database that is attached as `other`. Call it after
/// the events and the horizon have been merged.
void copyAdoptionFromOther(Sqlite &sql);
void deleteAdoptionBefore(Sqlite &sql, Timestamp time);

/// `namespaces` is empty for all.
AdoptionRows readAdoptionRows(Sqlite &sql, const Period &period, const QStringList &namespaces);

} // namespace batchscope
