#pragma once

#include "models/history/outcomerows.h"
#include "models/history/sqlite.h"

namespace batchscope {

/// The table `uses`. Each function leaves its failure in the connection.

/// With `isTemporary`, it stands in for the one that an older file lacks, and the file stays as it is.
void createUseTable(Sqlite &sql, bool isTemporary);
void writeUses(Sqlite &sql, const OutcomeRows &rows);
/// From the database that is attached as `other`. Of two for one job, the one that was watched for longer
/// stays.
void copyUsesFromOther(Sqlite &sql);
void deleteUsesBefore(Sqlite &sql, Timestamp horizon);

/// Adds those of the jobs that had not ended.
void recallUses(Sqlite &sql, JobMemory &memory);
/// Null if there is none.
std::shared_ptr<const JobUse> readUseOf(Sqlite &sql, const Uid &job);

} // namespace batchscope
