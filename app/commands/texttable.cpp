#include "app/commands/texttable.h"

#include "models/items/columnfit.h"
#include "models/support/shortnames.h"

#include <numeric>

namespace batchscope {

namespace {

constexpr int columnGap = 2;

qsizetype longestWordIn(const QString &text)
{
    return std::ranges::max(text.split(u' '), {}, &QString::size).size();
}

std::vector<ColumnWish> wishesOf(const TextTable &table, bool wrapsHeader)
{
    constexpr qsizetype shortestName = 24;
    constexpr qsizetype shortestText = 14;
    std::vector<ColumnWish> wishes;
    for (const QStringList &row : table.rows) {
        const bool isHeader = table.hasHeader && &row == &table.rows.first();
        wishes.resize(std::max(wishes.size(), size_t(row.size())));
        for (qsizetype i = 0; i < row.size(); ++i) {
            ColumnWish &wish = wishes[size_t(i)];
            const qsizetype wanted = isHeader && wrapsHeader ? longestWordIn(row[i]) : row[i].size();
            const qsizetype least =
                isHeader || table.rightAligned.contains(i)
                    ? wanted
                    : std::min(wanted, i == table.nameColumn ? shortestName : shortestText);
            wish = {std::max(wish.wanted, int(wanted) + columnGap),
                    std::max(wish.least, int(least) + columnGap), table.optional.contains(i),
                    i == table.nameColumn};
        }
    }
    return wishes;
}

/// Returns each column's width, including the gap after it. The width is 0 for a column that is left out.
std::vector<int> widthsOf(const TextTable &table, std::optional<int> room)
{
    std::vector<int> widths;
    std::ranges::transform(wishesOf(table, false), std::back_inserter(widths), &ColumnWish::wanted);
    const auto fits = [&] { return !room || std::reduce(widths.begin(), widths.end()) <= *room; };
    std::vector<ColumnWish> wishes = fits() ? std::vector<ColumnWish>() : wishesOf(table, true);
    // A terminal cannot scroll sideways, so make more columns optional, from the right, until the table fits.
    for (auto wish = wishes.rbegin(); !fits() && wish != wishes.rend(); ++wish) {
        widths = fitColumns(wishes, *room);
        wish->isOptional = table.hasHeader;
    }
    return widths;
}

/// Returns the cells above and below a cell. When that cell is cut, it must stay distinct from these.
QStringList neighboursOf(const TextTable &table, qsizetype row, qsizetype column)
{
    constexpr qsizetype reach = 20;
    QStringList cells;
    for (qsizetype i = std::max(row - reach, qsizetype(0)); i < std::min(row + reach, table.rows.size()); ++i)
        cells.append(table.rows[i].value(column));
    return cells;
}

QString renderRow(const TextTable &table, qsizetype row, const std::vector<int> &widths,
                  const QString &indent)
{
    QList<QStringList> cells;
    qsizetype height = 1;
    for (const QString &text : table.rows[row]) {
        const int width = widths[size_t(cells.size())] - columnGap;
        cells.append(text.size() <= width || width < 0 ? QStringList{text}
                     : !text.contains(u' ')
                         ? QStringList{cutTo(text, width, neighboursOf(table, row, cells.size()))}
                         : linesOf(text, width, LongWords::Break));
        height = std::max(height, cells.last().size());
    }
    QString text;
    for (qsizetype number = 0; number < height; ++number) {
        QString line = indent;
        for (qsizetype i = 0; i < cells.size(); ++i) {
            const QString part = cells[i].value(number);
            if (const int width = widths[size_t(i)] - columnGap; width >= 0)
                line += (table.rightAligned.contains(i) ? part.rightJustified(width)
                                                        : part.leftJustified(width)) +
                        QString(columnGap, u' ');
        }
        while (line.endsWith(u' '))
            line.chop(1);
        text += line + u'\n';
    }
    return text;
}

} // namespace

QStringList linesOf(const QString &text, qsizetype width, LongWords longWords)
{
    width = std::max(width, qsizetype(1));
    QStringList lines{QString()};
    for (const QString &word : text.split(u' ')) {
        if (!lines.last().isEmpty() && lines.last().size() + 1 + word.size() > width)
            lines.append(QString());
        lines.last() += lines.last().isEmpty() ? word : u' ' + word;
        while (longWords == LongWords::Break && lines.last().size() > width) {
            const QString rest = lines.last().sliced(width);
            lines.last().truncate(width);
            lines.append(rest);
        }
    }
    return lines;
}

TextTable TextTable::of(const Table &table, RowOrder order)
{
    TextTable text{.rows = {QStringList()}, .hasHeader = true};
    for (const Column &column : table.columns) {
        if (column.kind == Column::Kind::Number)
            text.rightAligned.append(text.rows.first().size());
        if (column.shown != Column::Shown::Always)
            text.optional.append(text.rows.first().size());
        text.rows.first().append(column.shownTitle().toUpper());
    }
    for (const size_t row : arrangeRows(table, {}, order).rows) {
        QStringList &cells = text.rows.emplace_back();
        for (const Column &column : table.columns)
            cells.append(column.cell(row).text);
    }
    return text;
}

QString TextTable::render(const QString &indent, std::optional<int> width) const
{
    TextTable plain = *this;
    for (QStringList &row : plain.rows) {
        for (QString &cell : row)
            cell = plainLine(cell);
    }
    const std::vector<int> widths =
        widthsOf(plain, width ? std::optional(*width - int(indent.size()) + columnGap) : std::nullopt);
    QString text;
    for (qsizetype row = 0; row < rows.size(); ++row)
        text += renderRow(plain, row, widths, indent);

    QStringList leftOut;
    for (size_t i = 0; hasHeader && i < widths.size(); ++i) {
        if (widths[i] == 0)
            leftOut.append(plain.rows.first().value(qsizetype(i)));
    }
    if (leftOut.isEmpty())
        return text;
    const QString note = tr("No room for: %1. Pipe the output to see them.").arg(leftOut.join(u", "));
    return text + indent +
           linesOf(note, width.value_or(0) - indent.size(), LongWords::Break).join(u'\n' + indent) + u'\n';
}

} // namespace batchscope
