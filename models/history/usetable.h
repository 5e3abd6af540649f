#pragma once

#include "models/history/outcomerows.h"
#include "models/history/sqlite.h"

namespace batchscope {

/// The table `uses`, which has what each job used over its life. These functions report errors through
/// `Sqlite::takeFailure`.

/// With `isTemporary`, it stands in for the one that an older file lacks, and the file stays as it is.
void createUseTable(Sqlite &sql, bool isTemporary);
void writeUses(Sqlite &sql, const OutcomeRows &rows);
/// Merges in the rows of the database that is attached as `other`. If both databases have a job, the row that
/// was watched for longer is kept.
void copyUsesFromOther(Sqlite &sql);
void deleteUsesBefore(Sqlite &sql, Timestamp horizon);

/// Adds the use of each job that has not ended to `memory`.
void recallUses(Sqlite &sql, JobMemory &memory);
/// Null if there is none.
std::shared_ptr<const JobUse> readUseOf(Sqlite &sql, const Uid &job);

} // namespace batchscope
