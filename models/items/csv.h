#pragma once

#include "models/items/table.h"

namespace batchscope {

/// Rows for a spreadsheet. Unknown is an empty cell.
struct Sheet {
    std::vector<std::vector<SortKey>> rows;

    /// With a header, and each number in its base unit.
    static Sheet of(const Table &table, const std::vector<size_t> &rows);
    static Sheet of(const Table &table);

    /// RFC 4180 in UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe in front.
    QByteArray toCsv() const;
};

/// Holds some rows, and makes their sheet later, on any thread.
using DeferredSheet = std::function<Sheet()>;

} // namespace batchscope
