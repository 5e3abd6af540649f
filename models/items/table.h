#pragma once

#include "models/admission/reasoncode.h"
#include "models/analysis/drilldown.h"
#include "models/cluster/catalogue.h"
#include "models/cluster/objectname.h"
#include "models/cluster/source.h"
#include "models/nodes/noderows.h"

#include <variant>

namespace batchscope {

/// Unknown, a number or text. Unknown sorts last in either direction.
using SortKey = std::variant<std::monostate, double, QString>;

template <typename Number>
SortKey numberKey(const std::optional<Number> &value)
{
    return value ? SortKey(double(*value)) : SortKey();
}

/// How full a quota is, in shares of the nominal amount.
struct QuotaMeter {
    double own = 0;
    double borrowed = 0;
    double lent = 0;
};

/// A coloured mark before a cell's text. The theme chooses the colour.
using CellMark = std::variant<std::monostate, JobState, SourceState, NodeLoad, Health, Blame, QuotaMeter>;

struct Cell {
    QString text;
    CellMark mark;
    QString exact;                 ///< For the tooltip, where the text is rounded.
    std::optional<Timestamp> time; ///< Of a cell that shows an age.
};

struct Column {
    enum class Kind { Text, Number };
    enum class Shown { Always, IfRoom, OnRequest };

    QString title;
    Kind kind = Kind::Text;
    int widthInCharacters = 10; ///< What longer text keeps when room is short.
    std::function<Cell(size_t row)> cell;
    std::function<SortKey(size_t row)> sortKey;
    /// The column's fixed key: its header in files, and its name in the window's stored state. It is unique
    /// within its table, is never translated, and stays the same when `title` changes.
    QString key;
    /// A title that depends on the data, which files then use too. An empty one leaves the column out of
    /// files.
    std::optional<QString> titleFromData;
    QString meaning; ///< What it counts and where that comes from, for its header's tooltip.
    Shown shown = Shown::Always;
    /// Where a click on a cell leads. Null for a column without links.
    std::function<std::optional<Drilldown>(size_t row)> link;
    /// A cell's tooltip, where that costs too much to make with each cell. It may be null.
    std::function<QString(size_t row)> explain;

    QString shownTitle() const { return titleFromData.value_or(title); }
};

struct RowFilter {
    QStringList words; ///< Each must occur in the row, in any case.
    QString framework; ///< Its name. Empty for all.
    std::optional<JobState> state;
    std::optional<ReasonCode> reason;
    std::optional<QSet<QByteArray>>
        queues; ///< By `QueueId::key`, for a list of cohorts or of what is in queues.
};

/// One list as rows and columns, for the window and the terminal alike. It holds its rows and never changes,
/// so its functions run on any thread.
struct Table {
    std::vector<Column> columns;
    size_t rowCount = 0;
    std::function<QByteArray(size_t row)> key; ///< Stays the same as the row changes.
    std::function<bool(size_t row, const RowFilter &)> matches;
    /// Null for a table whose rows are not objects.
    std::function<ObjectName(size_t row)> object;
    /// Where a row leads when it is opened. Null for a table whose rows only show a detail.
    std::function<std::optional<Drilldown>(size_t row)> link;
    /// Asks for the memory of the rows after this one. Null for a table that is never long.
    std::function<void(size_t row)> fetchAhead;
    std::shared_ptr<const Catalogue> catalogue; ///< Keeps the frameworks alive, if rows point to any.
};

struct RowOrder {
    int column = -1; ///< Negative for the list's own order.
    Qt::SortOrder direction = Qt::AscendingOrder;
};

struct ArrangedRows {
    std::vector<size_t> rows;
    std::vector<QByteArray> keys;
};

/// Some cells of a column, spread over its rows. Looking at them all would take too long.
struct ColumnSample {
    Cell longest;
    QStringList texts;
};
std::vector<ColumnSample> sampleColumns(const Table &table, const std::vector<size_t> &rows);

/// The rows that pass the filter, sorted. Equal rows go by key, so that they keep their places.
ArrangedRows arrangeRows(const Table &table, const RowFilter &filter, RowOrder order);

} // namespace batchscope
