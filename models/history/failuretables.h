#pragma once

#include "models/history/pastjob.h"
#include "models/history/sqlite.h"

namespace batchscope {

/// The tables `failures` and `endings`. Each function leaves its failure in the connection.

/// With `isTemporary`, they stand in for those that an older file lacks, and the file stays as it is.
void createFailureTables(Sqlite &sql, bool isTemporary);
void writeFailures(Sqlite &sql, const OutcomeRows &rows);
/// From the database that is attached as `other`.
void copyFailuresFromOther(Sqlite &sql);
void deleteFailuresBefore(Sqlite &sql, Timestamp horizon);
void deleteEndingsBefore(Sqlite &sql, Timestamp horizon);
/// Takes the log tail from the oldest quarter of the failures that have one. Returns false if none has.
bool dropOlderLogTails(Sqlite &sql);
/// Likewise for the attempts before each job's last one, of which a crash loop makes hundreds a day.
bool dropOlderRetries(Sqlite &sql);

/// Adds each job's last failure, and where jobs have lately ended.
void recallFailures(Sqlite &sql, JobMemory &memory, Timestamp now);
/// Its latest ones, the last first.
std::vector<FailurePtr> readFailuresOf(Sqlite &sql, const Uid &job);
/// Those that ended at that time or later.
std::vector<FailedAttempt> readFailedAttempts(Sqlite &sql, Timestamp from);
/// Fills in its last failure and log tail.
void readFailureOf(Sqlite &sql, PastJob &job);
PastFailures readPastFailures(Sqlite &sql, TimeRange range);

} // namespace batchscope
