#include "models/items/csv.h"

#include "models/support/format.h"

#include <cmath>

namespace batchscope {
namespace {

/// Rounds away the error of a sum in floating point, which would show as 134783.99999999997.
double withoutNoise(double number)
{
    constexpr int digits = 12;
    return number == std::trunc(number) ? number : QString::number(number, 'g', digits).toDouble();
}

QString fieldOf(const SortKey &value)
{
    if (const double *number = std::get_if<double>(&value))
        return std::isfinite(*number)
                   ? QString::number(withoutNoise(*number), 'f', QLocale::FloatingPointShortest)
                   : QString();
    const QString *whole = std::get_if<QString>(&value);
    QString text = whole ? plainLine(*whole, whole->size()) : QString();
    if (!text.isEmpty() && u"=+-@＝＋－＠"_s.contains(text.front()))
        text.prepend(u'\'');
    // Semicolons are quoted too, because they separate cells in locales whose decimal mark is a comma.
    const bool needsQuotes = std::ranges::any_of(
        std::as_const(text), [](QChar one) { return one == u',' || one == u'"' || one == u';'; });
    return needsQuotes ? u'"' + text.replace(u'"', u"\"\""_s) + u'"' : text;
}

} // namespace

Sheet Sheet::of(const Table &table, const std::vector<size_t> &rows)
{
    Sheet sheet{{{}}};
    std::vector<Column> columns = table.columns;
    std::erase_if(columns, [](const Column &column) { return column.titleFromData == QString(); });
    for (const Column &column : columns)
        sheet.rows.front().emplace_back(column.titleFromData.value_or(column.key));
    for (const size_t row : rows) {
        std::vector<SortKey> &cells = sheet.rows.emplace_back();
        for (const Column &column : columns) {
            const Cell cell = column.cell(row);
            if (cell.time)
                cells.emplace_back(toRfc3339(*cell.time));
            else if (column.kind == Column::Kind::Number)
                cells.push_back(column.sortKey(row));
            else
                cells.emplace_back(cell.text == unknownMark() ? QString() : cell.text);
        }
    }
    return sheet;
}

Sheet Sheet::of(const Table &table)
{
    return of(table, arrangeRows(table, {}, {}).rows);
}

QByteArray Sheet::toCsv() const
{
    QByteArray bytes;
    for (const std::vector<SortKey> &row : rows) {
        QStringList fields;
        for (const SortKey &value : row)
            fields.append(fieldOf(value));
        bytes += fields.join(u',').toUtf8() + "\r\n";
    }
    // Add a byte order mark only if the text is not ASCII. Without the mark, Excel assumes a legacy code
    // page, but other readers prefer to have none.
    const bool isAscii =
        std::ranges::all_of(std::as_const(bytes), [](char byte) { return uchar(byte) < 0x80; });
    return isAscii ? bytes : "\xef\xbb\xbf" + bytes;
}

} // namespace batchscope
