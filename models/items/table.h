#pragma once

#include "models/analysis/analysis.h"

#include <variant>

namespace batchscope {

/// Unknown, a number or text. Unknown sorts last in either direction.
using SortKey = std::variant<std::monostate, double, QString>;

template <typename Number>
SortKey numberKey(const std::optional<Number> &value)
{
    return value ? SortKey(double(*value)) : SortKey();
}

/// A coloured mark before a cell's text. The theme chooses the colour.
using CellMark = std::variant<std::monostate, JobState, SourceState, NodeLoad>;

struct Cell {
    QString text;
    CellMark mark;
    QString exact;                 ///< For the tooltip, where the text is rounded.
    std::optional<Timestamp> time; ///< Of a cell that shows an age.
};

struct Column {
    enum class Kind { Text, Number };

    QString title;
    Kind kind = Kind::Text;
    int widthInCharacters = 10;
    std::function<Cell(const Analysis &, size_t row)> cell;
    std::function<SortKey(const Analysis &, size_t row)> sortKey;
    /// The column's fixed key: its header in files, and its name in the window's stored state. It is unique
    /// within its table, is never translated, and stays the same when `title` changes.
    QString key;
    /// For a title that depends on the data, which files then use too. A column that it gives none is left
    /// out of files.
    std::function<QString(const Analysis &)> titleIn;
};

struct RowFilter {
    QStringList words; ///< Each must occur in the row, in any case.
    const Framework *framework = nullptr;
    std::optional<JobState> state;
};

/// One list of an Analysis as rows and columns, for the window and the terminal alike.
/// Its functions are pure, and run on any thread.
struct Table {
    std::vector<Column> columns;
    std::function<size_t(const Analysis &)> rowCount;
    std::function<QByteArray(const Analysis &, size_t row)> key; ///< Stays the same as the row changes.
    std::function<bool(const Analysis &, size_t row, const RowFilter &)> matches;
    /// What makes kubectl describe the row. Null for a table whose rows are not objects.
    std::function<QStringList(const Analysis &, size_t row)> kubectlArguments;
    /// Asks for the memory of the rows after this one. Null for a table that is never long.
    std::function<void(const Analysis &, size_t row)> fetchAhead;
};

struct RowOrder {
    int column = -1; ///< Negative for the list's own order.
    Qt::SortOrder direction = Qt::AscendingOrder;
};

struct ArrangedRows {
    std::vector<size_t> rows;
    std::vector<QByteArray> keys;
};

/// The rows that pass the filter, sorted. Equal rows go by key, so that they keep their places.
ArrangedRows arrangeRows(const Table &table, const Analysis &analysis, const RowFilter &filter,
                         RowOrder order);

} // namespace batchscope
