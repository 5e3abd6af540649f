#pragma once

#include "models/history/schema.h"
#include "models/history/usagerows.h"

/// The schema of the tables `run_rows` and `hold_rows`, and of the views `runs` and `holds`. The tables refer
/// to texts by number, and the views show the texts themselves. These functions report errors through
/// `Sqlite::takeFailure`.
namespace batchscope {

/// Returns the value of the column `pod` for this UID. A UUID is stored as its 16 bytes, which halves the
/// largest index. Any other UID stays text.
QVariant keyOfPod(const Uid &pod);
Uid podOfKey(const QVariant &key);

/// Creates the tables and views. It moves in the rows of the tables `runs` and `holds` that a file of format
/// `from` has.
void createRunTables(Sqlite &sql, HistoryFormat from);
/// Lets a file of an earlier format be read as if it had these tables and views. The stand-ins are temporary,
/// so the file is not changed.
void imitateRunTables(Sqlite &sql, HistoryFormat format);
/// Merges in the runs and holds of the database that is attached as `other`. Both databases must have the
/// current format, and no open rows.
void copyRunsFromOther(Sqlite &sql);

} // namespace batchscope
