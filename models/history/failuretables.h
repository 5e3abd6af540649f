#pragma once

#include "models/history/pastjob.h"
#include "models/history/sqlite.h"

namespace batchscope {

/// The tables `failures` and `endings`. These functions report errors through `Sqlite::takeFailure`.

/// With `isTemporary`, they stand in for those that an older file lacks, and the file stays as it is.
void createFailureTables(Sqlite &sql, bool isTemporary);
void writeFailures(Sqlite &sql, const OutcomeRows &rows);
/// Merges in the rows of the database that is attached as `other`.
void copyFailuresFromOther(Sqlite &sql);
void deleteFailuresBefore(Sqlite &sql, Timestamp horizon);
void deleteEndingsBefore(Sqlite &sql, Timestamp horizon);
/// Removes the log tail from the oldest quarter of the failures that have one. Returns false if no failure
/// has one.
bool dropOlderLogTails(Sqlite &sql);
/// Deletes the oldest attempts that are not their job's last, up to a tenth of all failures. A crash loop
/// makes hundreds of these a day. Returns false if there are none.
bool dropOlderRetries(Sqlite &sql);

/// Adds each job's last failure, and where jobs have lately ended.
void recallFailures(Sqlite &sql, JobMemory &memory, Timestamp now);
/// The job's latest failures, the newest first.
std::vector<FailurePtr> readFailuresOf(Sqlite &sql, const Uid &job);
/// The failed attempts that ended at `from` or later.
std::vector<FailedAttempt> readFailedAttempts(Sqlite &sql, Timestamp from);
/// Fills in the job's last failure and its log tail.
void readFailureOf(Sqlite &sql, PastJob &job);
PastFailures readPastFailures(Sqlite &sql, TimeRange range);

} // namespace batchscope
