#pragma once

#include "models/items/table.h"

namespace batchscope {

/// Rows for a spreadsheet. An unknown value is an empty cell.
struct Sheet {
    std::vector<std::vector<SortKey>> rows;

    /// Makes a header row, followed by the given rows of the table. Numbers are in their base units.
    static Sheet of(const Table &table, const std::vector<size_t> &rows);
    static Sheet of(const Table &table);

    /// RFC 4180 in UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe in front.
    QByteArray toCsv() const;
};

/// A function that holds a table's rows and makes their sheet when it is called. It may run on any thread.
using DeferredSheet = std::function<Sheet()>;

} // namespace batchscope
