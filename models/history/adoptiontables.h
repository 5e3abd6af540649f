#pragma once

#include "models/history/adoptionrows.h"
#include "models/history/objectevent.h"
#include "models/history/sqlite.h"

/// The tables behind AdoptionRows. Each function leaves its failure in the connection.
namespace batchscope {

/// Makes the tables, and fills them from the events and spans that the file has.
void createAdoptionTables(Sqlite &sql);
/// For a file of an earlier format that is only read: views of the same names, which are not stored.
void imitateAdoptionTables(Sqlite &sql);

/// The `managed` of a job's creation in the table of events.
QString keyOf(Uptake uptake);

/// Keeps the daily totals in step with the events of one transaction.
class DailyCounter
{
public:
    explicit DailyCounter(Sqlite &sql) : m_sql(sql) {}

    /// `creation` has just been stored.
    void add(const ObjectEvent &creation);
    /// `creation` was stored before, and may now tell more of its job.
    void revise(const ObjectEvent &creation);
    void write();

private:
    void count(qint64 time, const ObjectEvent &creation, const QString &uptake, int jobs);

    Sqlite &m_sql;
    std::map<std::tuple<QString, QString, QString, qint64>, qint64> m_jobs; ///< By the table's key.
};

void writeAdoptionReading(Sqlite &sql, const AdoptionReading &reading);
/// From the database that is attached as `other`, after its events and its horizon.
void copyAdoptionFromOther(Sqlite &sql);
void deleteAdoptionBefore(Sqlite &sql, Timestamp time);

/// `namespaces` is empty for all.
AdoptionRows readAdoptionRows(Sqlite &sql, const Period &period, const QStringList &namespaces);

} // namespace batchscope
