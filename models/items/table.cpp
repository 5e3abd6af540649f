#include "models/items/table.h"

#include <QtEndian>

#include <algorithm>
#include <array>
#include <thread>

namespace batchscope {
namespace {

/// The first 16 characters of a text, packed into numbers that compare as the texts do. If two of these are
/// equal, the whole texts must be compared.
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
    /// The first 8 bytes of the row's key. They settle nearly every tie without reading the key's own memory.
    quint64 keyStart;
    size_t position;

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

Keyed keyedBy(const SortKey &value, const QByteArray &key, size_t position)
{
    const double *number = std::get_if<double>(&value);
    const QStringView text =
        std::holds_alternative<QString>(value) ? QStringView(std::get<QString>(value)) : QStringView();
    return {value.index(), number ? *number : 0, startOf(text), text, startOf(key), position};
}

ArrangedRows sorted(ArrangedRows unsorted, std::vector<Keyed> keyed, Qt::SortOrder direction)
{
    std::ranges::sort(keyed, [&](const Keyed &left, const Keyed &right) {
        if (left.kind != right.kind)
            return left.kind > right.kind;
        if (const int difference = left.compareValue(right); difference != 0)
            return (difference < 0) == (direction == Qt::AscendingOrder);
        return left.keyStart != right.keyStart ? left.keyStart < right.keyStart
                                               : unsorted.keys[left.position] < unsorted.keys[right.position];
    });
    ArrangedRows result;
    result.rows.reserve(keyed.size());
    result.keys.reserve(keyed.size());
    for (const Keyed &one : keyed) {
        result.rows.push_back(unsorted.rows[one.position]);
        result.keys.push_back(std::move(unsorted.keys[one.position]));
    }
    return result;
}

/// Returns, for each row, whether it matches the filter. Two threads share the work, because looking for a
/// word in every text of a row is slow.
std::vector<char> searchOnTwoThreads(const Table &table, const RowFilter &filter)
{
    std::vector<char> found(table.rowCount);
    const auto search = [&](size_t from, size_t to) {
        for (size_t row = from; row < to; ++row) {
            if (table.fetchAhead)
                table.fetchAhead(row);
            found[row] = char(table.matches(row, filter));
        }
    };
    std::thread firstHalf(search, size_t(0), found.size() / 2);
    search(found.size() / 2, found.size());
    firstHalf.join();
    return found;
}

} // namespace

ArrangedRows arrangeRows(const Table &table, const RowFilter &filter, RowOrder order)
{
    const size_t count = table.rowCount;
    const Column *column = order.column < 0 ? nullptr : &table.columns.at(size_t(order.column));
    ArrangedRows matching;
    std::vector<SortKey> values;
    std::vector<Keyed> keyed;
    matching.rows.reserve(count);
    matching.keys.reserve(count);
    values.reserve(column ? count : 0);
    keyed.reserve(column ? count : 0);
    constexpr size_t manyRows = 10'000;
    const bool isSearched = count >= manyRows && !filter.words.isEmpty();
    const std::vector<char> found = isSearched ? searchOnTwoThreads(table, filter) : std::vector<char>();
    // Filter and collect the keys in a single pass, because loading a row's record costs more than the work
    // on it.
    for (size_t row = 0; row < count; ++row) {
        if (isSearched && !found[row])
            continue;
        if (table.fetchAhead)
            table.fetchAhead(row);
        if (!isSearched && !table.matches(row, filter))
            continue;
        matching.rows.push_back(row);
        const QByteArray &key = matching.keys.emplace_back(table.key(row));
        if (column)
            keyed.push_back(keyedBy(values.emplace_back(column->sortKey(row)), key, keyed.size()));
    }
    if (column)
        return sorted(std::move(matching), std::move(keyed), order.direction);
    return matching;
}

std::vector<ColumnSample> sampleColumns(const Table &table, const std::vector<size_t> &rows)
{
    constexpr size_t sampled = 120;
    std::vector<ColumnSample> samples(table.columns.size());
    for (size_t i = 0; i < rows.size(); i += 1 + rows.size() / sampled) {
        for (size_t column = 0; ColumnSample & sample : samples) {
            Cell cell = table.columns[column++].cell(rows[i]);
            sample.texts.append(cell.text);
            if (cell.text.size() > sample.longest.text.size())
                sample.longest = std::move(cell);
        }
    }
    return samples;
}

} // namespace batchscope
