#pragma once

#include "models/history/sqlite.h"

namespace batchscope {

/// The formats of a history file, by their `user_version`. docs/history.md describes the tables.
enum class HistoryFormat {
    Empty = 0,    ///< The file has no tables yet.
    Version2 = 2, ///< Its holds have no node, GPU model or flavor, and its runs no scheduler.
    Version3 = 3, ///< It has no daily totals, and no configurations.
    Version4 = 4, ///< It has no diagnoses of failures, and nothing on what jobs used.
    Version5 = 5, ///< It has no forecasts.
    Version6 =
        6, ///< It has no moments, owners, stories or capacity, and spells out the texts of runs and holds.
    Current = 7,
};

/// Fails with Unsupported for a version that is not in the enum.
Result<HistoryFormat> readHistoryFormat(Sqlite &sql);

/// Lets a file of an earlier format be read as a current one that lacks some rows. The file stays as it is.
void imitateCurrentFormat(Sqlite &sql, HistoryFormat format);
/// Creates the tables of a new file, or migrates an older file, in one transaction.
Result<void> upgradeHistoryFormat(Sqlite &sql, HistoryFormat from);

} // namespace batchscope
