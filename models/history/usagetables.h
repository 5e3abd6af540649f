#pragma once

#include "models/history/schema.h"
#include "models/history/usagerows.h"

namespace batchscope {

/// The tables behind UsageRows. Each function leaves its failure in the connection.

void writeUsageRows(Sqlite &sql, const UsageRows &rows);
/// With `isTemporary`, it stands in for the one that an older file lacks, and the file stays as it is.
void createCapacityTable(Sqlite &sql, bool isTemporary);
/// What is still open ends when it was last seen.
void closeOpenRows(Sqlite &sql, Timestamp now);
/// From the database that is attached as `other`. Both must have the current format, and no open rows.
void copyUsageFromOther(Sqlite &sql);
void deleteUsageBefore(Sqlite &sql, Timestamp horizon);

/// What overlaps the range, and every span. What is still open ends when it was last seen.
/// It leaves out the holds, which are as many as all the rest, and can be read meanwhile.
UsageRows readUsageRows(Sqlite &sql, TimeRange range);
std::vector<GpuHold> readHolds(Sqlite &sql, TimeRange range);
QString readClusterId(Sqlite &sql);
/// Those whose `what` begins with the prefix.
std::vector<RecordedSpan> readSpans(Sqlite &sql, const QString &prefix = {});
std::vector<IdleRun> readIdleRuns(Sqlite &sql, TimeRange range);

} // namespace batchscope
