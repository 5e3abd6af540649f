#include "models/items/table.h"

#include <QtEndian>

#include <algorithm>
#include <array>

namespace batchscope {
namespace {

struct Keyed {
    SortKey value;
    quint64 keyStart; ///< Settles nearly every tie, without a trip to the key's own memory.
    size_t row;
};

int compareAlike(const SortKey &left, const SortKey &right)
{
    if (const QString *text = std::get_if<QString>(&left))
        return text->compare(std::get<QString>(right));
    return left < right ? -1 : int(right < left);
}

quint64 startOf(const QByteArray &key)
{
    std::array<char, sizeof(quint64)> bytes{};
    std::copy_n(key.begin(), std::min(size_t(key.size()), bytes.size()), bytes.begin());
    return qFromBigEndian<quint64>(bytes.data());
}

} // namespace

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

    const Column &column = table.columns.at(size_t(order.column));
    std::vector<Keyed> keyed;
    keyed.reserve(rows.size());
    for (const size_t row : rows)
        keyed.push_back({column.sortKey(analysis, row), startOf(table.key(analysis, row)), row});
    std::ranges::sort(keyed, [&](const Keyed &left, const Keyed &right) {
        if (left.value.index() != right.value.index())
            return left.value.index() > right.value.index();
        if (const int difference = compareAlike(left.value, right.value); difference != 0)
            return (difference < 0) == (order.direction == Qt::AscendingOrder);
        return left.keyStart != right.keyStart
                   ? left.keyStart < right.keyStart
                   : table.key(analysis, left.row) < table.key(analysis, right.row);
    });
    std::ranges::transform(keyed, rows.begin(), &Keyed::row);
    return rows;
}

} // namespace batchscope
