#pragma once

#include <vector>

namespace batchscope {

/// How much of a table's width one column asks for, in pixels or in characters.
struct ColumnWish {
    int wanted = 0; ///< The width that shows all of the column's text.
    int least = 0;
    bool isOptional = false;
    bool isName = false; ///< The column tells the rows apart, so it gets spare room first.
};

/// Returns a width for each column. The width is 0 for an optional column that has no room. The widths add up
/// to more than `room` only if the least widths of the required columns do.
std::vector<int> fitColumns(const std::vector<ColumnWish> &wishes, int room);

} // namespace batchscope
