#include "app/commands/console.h"

#include <QTextStream>

#include <cstdio>

namespace batchscope {
namespace {

bool write(std::FILE *stream, const QByteArray &bytes)
{
    const auto size = size_t(bytes.size());
    return std::fwrite(bytes.constData(), 1, size, stream) == size && std::fflush(stream) == 0;
}

} // namespace

ExitStatus printResult(const QByteArray &bytes)
{
    return write(stdout, bytes) ? ExitStatus::Done
                                : failure(tr("Cannot write the output: %1.").arg(qt_error_string()));
}

QByteArray toJsonText(const QJsonDocument &document, QJsonDocument::JsonFormat format)
{
    QByteArray text = document.toJson(format);
    // Qt has escaped all that lies below DEL. A large report mostly has nothing else, and is spared two
    // copies.
    if (std::ranges::all_of(std::as_const(text), [](char byte) { return uchar(byte) < 0x7f; }))
        return text;
    return withControlsEscaped(QString::fromUtf8(std::exchange(text, {}))).toUtf8();
}

bool confirm(const QString &question)
{
    write(stderr, plainLine(question).toUtf8() + " [y/N] ");
    const QString answer = QTextStream(stdin).readLine().trimmed().toLower();
    return answer == u"y" || answer == u"yes";
}

void warn(const QString &message)
{
    constexpr qsizetype longest = 20'000;
    write(stderr, "batchscope: " + plainLine(message, longest).toUtf8() + '\n');
}

ExitStatus failure(const QString &message)
{
    warn(message);
    return ExitStatus::Failed;
}

ExitStatus wrongUsage(const QString &message)
{
    warn(tr("%1 See batchscope --help.").arg(message));
    return ExitStatus::WrongUsage;
}

QString wrapped(const QString &text, const QString &firstIndent)
{
    constexpr qsizetype width = 110;
    QString lines;
    QString line = firstIndent;
    for (const QString &word : plainLine(text, text.size()).split(u' ')) {
        if (line.size() + word.size() > width && line.size() > firstIndent.size()) {
            lines += line.chopped(1) + u'\n';
            line = QString(firstIndent.size(), u' ');
        }
        line += word + u' ';
    }
    return lines + line.chopped(1) + u'\n';
}

QString periodHeading(const ContextLabel &context, size_t clusters, TimeRange range, const QString &coverage)
{
    QStringList parts{formatRange(range), coverage};
    // Several are counted in the coverage.
    if (clusters == 1)
        parts.prepend(plainLine(context.name));
    if (context.isDemo)
        parts.append(tr("Demo data"));
    return parts.join(u" · "_s) + u"\n\n"_s;
}

TextTable TextTable::of(const Table &table, RowOrder order)
{
    TextTable text{{QStringList()}};
    for (const Column &column : table.columns) {
        if (column.kind == Column::Kind::Number)
            text.rightAligned.append(text.rows.first().size());
        text.rows.first().append(column.shownTitle().toUpper());
    }
    for (const size_t row : arrangeRows(table, {}, order).rows) {
        QStringList &cells = text.rows.emplace_back();
        for (const Column &column : table.columns)
            cells.append(column.cell(row).text);
    }
    return text;
}

QString TextTable::render(const QString &indent) const
{
    QList<QStringList> cells = rows;
    QList<qsizetype> widths;
    for (QStringList &row : cells) {
        widths.resize(std::max(widths.size(), row.size()));
        for (qsizetype i = 0; i < row.size(); ++i) {
            row[i] = plainLine(row[i]);
            widths[i] = std::max(widths[i], row[i].size());
        }
    }
    QString text;
    for (const QStringList &row : std::as_const(cells)) {
        QString line = indent;
        for (qsizetype i = 0; i < row.size(); ++i)
            line += (rightAligned.contains(i) ? row[i].rightJustified(widths[i])
                                              : row[i].leftJustified(widths[i])) +
                    u"  "_s;
        while (line.endsWith(u' '))
            line.chop(1);
        text += line + u'\n';
    }
    return text;
}

} // namespace batchscope
