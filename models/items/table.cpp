#include "models/items/table.h"

#include <QtEndian>

#include <algorithm>
#include <array>

namespace batchscope {
namespace {

/// The first 16 characters as numbers, which order texts as far as they go.
using TextStart = std::array<quint64, 2>;

TextStart startOf(QStringView text)
{
    constexpr char16_t beyondLatin1 = 0xff;
    std::array<quint8, sizeof(TextStart)> bytes{};
    for (size_t i = 0; const QChar character : text.left(bytes.size())) {
        bytes[i++] = quint8(std::min(character.unicode(), beyondLatin1));
        if (character.unicode() >= beyondLatin1)
            break;
    }
    return {qFromBigEndian<quint64>(bytes.data()), qFromBigEndian<quint64>(&bytes[sizeof(quint64)])};
}

/// A SortKey's contents, in a form that is cheap to move.
struct Keyed {
    size_t kind;
    double number;
    TextStart textStart;
    QStringView text;
    quint64 keyStart; ///< Settles nearly every tie, without a trip to the key's own memory.
    size_t row;

    int compareValue(const Keyed &other) const
    {
        if (number != other.number)
            return number < other.number ? -1 : 1;
        if (textStart != other.textStart)
            return textStart < other.textStart ? -1 : 1;
        return text.compare(other.text);
    }
};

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
    std::vector<SortKey> values;
    std::vector<Keyed> keyed;
    values.reserve(rows.size());
    keyed.reserve(rows.size());
    for (const size_t row : rows) {
        const SortKey &value = values.emplace_back(column.sortKey(analysis, row));
        const double *number = std::get_if<double>(&value);
        const QStringView text =
            std::holds_alternative<QString>(value) ? QStringView(std::get<QString>(value)) : QStringView();
        keyed.push_back({value.index(), number ? *number : 0, startOf(text), text,
                         startOf(table.key(analysis, row)), row});
    }
    std::ranges::sort(keyed, [&](const Keyed &left, const Keyed &right) {
        if (left.kind != right.kind)
            return left.kind > right.kind;
        if (const int difference = left.compareValue(right); difference != 0)
            return (difference < 0) == (order.direction == Qt::AscendingOrder);
        return left.keyStart != right.keyStart
                   ? left.keyStart < right.keyStart
                   : table.key(analysis, left.row) < table.key(analysis, right.row);
    });
    std::ranges::transform(keyed, rows.begin(), &Keyed::row);
    return rows;
}

} // namespace batchscope
