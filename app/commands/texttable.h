#pragma once

#include "models/items/table.h"
#include "models/support/platform/posix.h"

namespace batchscope {

enum class LongWords { Keep, Break };

/// Breaks the text at spaces into lines of at most `width` characters, and returns at least one line. With
/// `LongWords::Keep`, a longer word stays whole.
QStringList linesOf(const QString &text, qsizetype width, LongWords longWords);

/// Text in aligned columns.
struct TextTable {
    QList<QStringList> rows;
    QList<qsizetype> rightAligned;
    QList<qsizetype> optional; ///< The columns that are left out first.
    /// Columns are left out only if there is a header, which gives their names for the note below the table.
    bool hasHeader = false;
    qsizetype nameColumn = 0;

    /// Renders the table. With a width, phrases wrap, names are cut, and a last line names the columns that
    /// had no room. Without a width, no column is narrowed, and each row is one line.
    QString render(const QString &indent = {}, std::optional<int> width = terminalWidth()) const;

    static TextTable of(const Table &table, RowOrder order);
};

} // namespace batchscope
