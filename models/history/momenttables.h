#pragma once

#include "models/history/sqlite.h"
#include "models/history/timeset.h"
#include "models/moments/momenttracker.h"

/// The tables `moments` and `stretches`. Each function leaves its failure in the connection.
namespace batchscope {

/// With `isTemporary`, they stand in for those that an older file lacks, and the file stays as it is.
void createMomentTables(Sqlite &sql, bool isTemporary);
void writeMoments(Sqlite &sql, const MomentRows &rows);
/// Merges the small rows of single records, once there are enough of them.
void compactMoments(Sqlite &sql);
/// From the database that is attached as `other`.
void copyMomentsFromOther(Sqlite &sql);
void deleteMomentsBefore(Sqlite &sql, Timestamp horizon);
/// Deletes only whole chains, since a part of one frees nothing.
void deleteChainsBefore(Sqlite &sql, Timestamp horizon);

/// The times of which a moment can be read. Each span includes its end.
std::vector<TimeRange> readStretches(Sqlite &sql);
/// Nothing for a time that was not recorded. Throws if the rows are damaged.
std::optional<MomentParts> readMomentParts(Sqlite &sql, Timestamp at);

} // namespace batchscope
