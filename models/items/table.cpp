#include "models/items/table.h"

namespace batchscope {

std::vector<size_t> arrangeRows(const Table &table, const Analysis &analysis, const RowFilter &filter,
                                RowOrder order)
{
    std::vector<size_t> rows;
    for (size_t row = 0, count = table.rowCount(analysis); row < count; ++row) {
        if (table.matches(analysis, row, filter))
            rows.push_back(row);
    }
    if (order.column < 0)
        return rows;

    struct Keyed {
        SortKey value;
        QByteArray key;
        size_t row;
    };
    const Column &column = table.columns.at(size_t(order.column));
    std::vector<Keyed> keyed;
    keyed.reserve(rows.size());
    for (const size_t row : rows) {
        keyed.push_back({column.sortKey(analysis, row), table.key(analysis, row), row});
    }
    std::ranges::sort(keyed, [&](const Keyed &left, const Keyed &right) {
        if (left.value.index() != right.value.index())
            return left.value.index() > right.value.index();
        if (left.value == right.value)
            return left.key < right.key;
        return (left.value < right.value) == (order.direction == Qt::AscendingOrder);
    });
    std::ranges::transform(keyed, rows.begin(), &Keyed::row);
    return rows;
}

} // namespace batchscope
