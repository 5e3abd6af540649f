#pragma once

#include <vector>

namespace batchscope {

/// What one column would like of a table's width, in pixels or in characters.
struct ColumnWish {
    int wanted = 0; ///< For all of its text.
    int least = 0;
    bool isOptional = false;
    bool isName = false; ///< It tells the rows apart, so it is served first.
};

/// A width for each column, which is 0 for an optional one that has no room. They add up to more than `room`
/// only where the least widths do.
std::vector<int> fitColumns(const std::vector<ColumnWish> &wishes, int room);

} // namespace batchscope
