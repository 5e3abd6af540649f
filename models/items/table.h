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
    QString exact; ///< The cell's tooltip, such as the exact value of a rounded text.
    /// The time behind a cell that shows an age or a time. Files get this in place of `text`.
    std::optional<Timestamp> time;
};

struct Column {
    enum class Kind { Text, Number };
    enum class Shown { Always, IfRoom, OnRequest };

    QString title;
    Kind kind = Kind::Text;
    int widthInCharacters = 10; ///< The width to which long text may be cut when room is short.
    std::function<Cell(size_t row)> cell;
    std::function<SortKey(size_t row)> sortKey;
    /// The column's fixed key: its header in files, and its name in the window's stored state. It is unique
    /// within its table, is never translated, and stays the same when `title` changes.
    QString key;
    /// If set, replaces `title` on screen and `key` as the header in files. An empty string leaves the column
    /// out of files.
    std::optional<QString> titleFromData;
    QString meaning; ///< The header's tooltip: what the column shows, and where that comes from.
    Shown shown = Shown::Always;
    /// Where a click on a cell leads. Null for a column without links.
    std::function<std::optional<Drilldown>(size_t row)> link;
    /// Makes a cell's tooltip on demand, in place of `Cell::exact`. It is for tooltips that cost too much to
    /// make with every cell, and may be null.
    std::function<QString(size_t row)> explain;

    QString shownTitle() const { return titleFromData.value_or(title); }
};

struct RowFilter {
    QStringList words; ///< A row must match every word. Each table decides what a word matches.
    QString framework; ///< A framework's name. Empty for all frameworks.
    std::optional<JobState> state;
    std::optional<ReasonCode> reason;
    /// The `QueueId::key` of each queue or cohort to show. Only the tables of cohorts and of queue
    /// members use it. Empty to show all.
    std::optional<QSet<QByteArray>> queues;
};

/// One list as rows and columns, for the window and the terminal alike. It holds its rows and never changes,
/// so its functions run on any thread.
struct Table {
    std::vector<Column> columns;
    size_t rowCount = 0;
    std::function<QByteArray(size_t row)> key; ///< Identifies a row, even as the row's values change.
    std::function<bool(size_t row, const RowFilter &)> matches;
    /// Names the Kubernetes object of a row. Null for a table whose rows are not objects.
    std::function<ObjectName(size_t row)> object;
    /// Where a row leads when it is opened. Null for a table whose rows only show a detail.
    std::function<std::optional<Drilldown>(size_t row)> link;
    /// Prefetches the memory of some rows that come after `row`. Null for a table that is never long.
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

/// Some cells of a column, taken evenly from its rows, because measuring every cell would take too long.
struct ColumnSample {
    Cell longest;
    QStringList texts;
};
std::vector<ColumnSample> sampleColumns(const Table &table, const std::vector<size_t> &rows);

/// Returns the rows that pass the filter, sorted. Rows with equal values are ordered by key, so that they
/// keep their places between refreshes.
ArrangedRows arrangeRows(const Table &table, const RowFilter &filter, RowOrder order);

} // namespace batchscope
