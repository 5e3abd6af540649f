#pragma once

#include "models/history/schema.h"
#include "models/history/usagerows.h"

namespace batchscope {

/// The tables behind UsageRows. These functions report errors through `Sqlite::takeFailure`.

void writeUsageRows(Sqlite &sql, const UsageRows &rows);
/// With `isTemporary`, it stands in for the one that an older file lacks, and the file stays as it is.
void createCapacityTable(Sqlite &sql, bool isTemporary);
/// Ends each open run and hold at the last time that was recorded.
void closeOpenRows(Sqlite &sql, Timestamp now);
/// Merges in the rows of the database that is attached as `other`. Both databases must have the current
/// format, and no open rows.
void copyUsageFromOther(Sqlite &sql);
void deleteUsageBefore(Sqlite &sql, Timestamp horizon);

/// Reads every span, the capacity and idle stretches that overlap the range, and the runs that had not ended
/// a day before it. An open run is given the last recorded time as its end. The holds are left to
/// `readHolds`, since they are as many as all the rest, and another connection can read them meanwhile.
UsageRows readUsageRows(Sqlite &sql, TimeRange range);
std::vector<GpuHold> readHolds(Sqlite &sql, TimeRange range);
QString readClusterId(Sqlite &sql);
/// The spans whose `what` begins with `prefix`.
std::vector<RecordedSpan> readSpans(Sqlite &sql, const QString &prefix = {});
std::vector<IdleRun> readIdleRuns(Sqlite &sql, TimeRange range);

} // namespace batchscope
