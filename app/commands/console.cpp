#include "app/commands/console.h"

#include "models/support/platform/posix.h"

#include <QTextStream>

#include <cerrno>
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
    surviveClosedPipes();
    // A reader such as head closes the pipe once it has all that it wants.
    return write(stdout, bytes) || errno == EPIPE
               ? ExitStatus::Done
               : failure(tr("Cannot write the output: %1.").arg(qt_error_string()));
}

QByteArray toJsonText(const QJsonDocument &document, QJsonDocument::JsonFormat format)
{
    QByteArray text = document.toJson(format);
    // Qt has already escaped the control characters below DEL. If the text has no byte from DEL up, return it
    // as it is, which saves two copies of a large report.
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
    warn(tr("%1 Add --help to see the usage.").arg(message));
    return ExitStatus::WrongUsage;
}

QString wrapped(const QString &text, const QString &firstIndent)
{
    constexpr int widest = 110;
    const QString indent(firstIndent.size(), u' ');
    const std::optional<int> terminal = terminalWidth();
    const QStringList lines = linesOf(plainLine(text, text.size()),
                                      std::min(terminal.value_or(widest), widest) - firstIndent.size(),
                                      terminal ? LongWords::Break : LongWords::Keep);
    return firstIndent + lines.join(u'\n' + indent) + u'\n';
}

QString fitted(const QString &line)
{
    return terminalWidth() ? wrapped(line) : line + u'\n';
}

QString periodHeading(const ContextLabel &context, size_t clusters, TimeRange range, const QString &coverage)
{
    QStringList parts{formatRange(range), coverage};
    // Name only a single cluster. If there are several, `coverage` counts them.
    if (clusters == 1)
        parts.prepend(plainLine(context.name));
    if (context.isDemo)
        parts.append(tr("Demo data"));
    return fitted(parts.join(u" · "_s)) + u'\n';
}

} // namespace batchscope
