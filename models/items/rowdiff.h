#pragma once

#include <QByteArray>

#include <vector>

namespace batchscope {

/// How to get from one order of rows to the next in three steps that each cost the view one update:
/// append the new rows, move every row to its place with the removed ones last, and drop those.
struct RowDiff {
    std::vector<int> added;   ///< Positions in the new rows.
    std::vector<int> removed; ///< Positions in the old rows.
    /// The position after the move of each old row, followed by that of each added row.
    std::vector<int> destination;
    bool moves = false;

    /// The keys must be unique within each list.
    static RowDiff between(const std::vector<QByteArray> &oldKeys, const std::vector<QByteArray> &newKeys);
};

} // namespace batchscope
