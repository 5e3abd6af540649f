#pragma once

#include "models/items/table.h"
#include "models/support/platform/posix.h"

namespace batchscope {

enum class LongWords { Keep, Break };

/// Breaks the text at spaces, into lines of at most that many characters. It gives at least one.
QStringList linesOf(const QString &text, qsizetype width, LongWords longWords);

/// Text in aligned columns.
struct TextTable {
    QList<QStringList> rows;
    QList<qsizetype> rightAligned;
    QList<qsizetype> optional; ///< The columns that are left out first.
    bool hasHeader = false;    ///< Only then are columns left out, since the header names them.
    qsizetype nameColumn = 0;

    /// Within a width, phrases wrap and names are cut, and a last line names the columns that had no room.
    /// Without one, all is whole, and each row is one line.
    QString render(const QString &indent = {}, std::optional<int> width = terminalWidth()) const;

    static TextTable of(const Table &table, RowOrder order);
};

} // namespace batchscope
