#pragma once

#include "models/history/sqlite.h"
#include "models/history/timeset.h"
#include "models/moments/momenttracker.h"

/// The tables `moments` and `stretches`. These functions report errors through `Sqlite::takeFailure`.
namespace batchscope {

/// With `isTemporary`, they stand in for those that an older file lacks, and the file stays as it is.
void createMomentTables(Sqlite &sql, bool isTemporary);
void writeMoments(Sqlite &sql, const MomentRows &rows);
/// Merges the small rows that single records wrote into one row, once a chain has enough of them or has
/// ended.
void compactMoments(Sqlite &sql);
/// Merges in the chains of the database that is attached as `other`.
void copyMomentsFromOther(Sqlite &sql);
void deleteMomentsBefore(Sqlite &sql, Timestamp horizon);
/// Deletes the chains that ended before `horizon`, apart from the latest. It never shortens a chain, since
/// that would free no space.
void deleteChainsBefore(Sqlite &sql, Timestamp horizon);

/// The times for which a moment can be read. Each span includes its end.
std::vector<TimeRange> readStretches(Sqlite &sql);
/// Empty if that time was not recorded. Throws if the rows are damaged.
std::optional<MomentParts> readMomentParts(Sqlite &sql, Timestamp at);

} // namespace batchscope
