#pragma once

#include "models/history/schema.h"
#include "models/history/usagerows.h"

/// The shape of the tables `run_rows` and `hold_rows`, and of the views `runs` and `holds`, which spell their
/// texts out. Each function leaves its failure in the connection.
namespace batchscope {

/// The column `pod` has a UUID as its 16 bytes, which halves the largest index. Any other UID stays text.
QVariant keyOfPod(const Uid &pod);
Uid podOfKey(const QVariant &key);

/// Creates them, with the rows that a file of that format has in its tables `runs` and `holds`.
void createRunTables(Sqlite &sql, HistoryFormat from);
/// For a file of an earlier format that is only read: views of the same names, which are not stored.
void imitateRunTables(Sqlite &sql, HistoryFormat format);
/// From the database that is attached as `other`. Both must have the current format, and no open rows.
void copyRunsFromOther(Sqlite &sql);

} // namespace batchscope
