#include "models/support/logtext.h"

#include "models/support/limits.h"
#include "models/support/text.h"

#include <QRegularExpression>
#include <QStringList>

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

QByteArrayView lastStateOf(QByteArrayView line)
{
    while (line.endsWith('\r'))
        line.chop(1);
    return line.sliced(line.lastIndexOf('\r') + 1);
}

QString plainLogLine(QByteArrayView bytes)
{
    // Matches the three forms of escape sequence: with a string (such as OSC), with numbers (CSI), and short.
    static const QRegularExpression sequence(
        uR"(\x1b(?:[\]PX^_][^\a\x1b]*(?:\a|\x1b\\)|\[[0-?]*[ -/]*[@-~]|[ -/]*[0-~]))"_s);
    constexpr qsizetype half = limits::logLineBytes / 2;
    QString line = bytes.size() <= limits::logLineBytes ? QString::fromUtf8(bytes)
                                                        : QString::fromUtf8(bytes.first(half)) + u" … "_s +
                                                              QString::fromUtf8(bytes.last(half));
    if (line.contains(u'\x1b'))
        line.remove(sequence);
    return line.removeIf([](QChar character) { return character != u'\t' && isUnsafeToShow(character); });
}

} // namespace

QString plainLog(QByteArrayView bytes)
{
    QString text;
    text.reserve(bytes.size());
    while (!bytes.isEmpty()) {
        const qsizetype end = bytes.indexOf('\n');
        text += plainLogLine(lastStateOf(end < 0 ? bytes : bytes.first(end)));
        if (end < 0)
            break;
        text += u'\n';
        bytes = bytes.sliced(end + 1);
    }
    text.squeeze();
    return text;
}

QString endOfLog(const QString &log, qsizetype mostBytes)
{
    const QByteArray bytes = QStringView(log).right(mostBytes + 1).toUtf8();
    if (bytes.size() <= mostBytes)
        return log;
    const qsizetype cut = bytes.indexOf('\n', bytes.size() - mostBytes - 1);
    return cut < 0 ? QString() : QString::fromUtf8(bytes.sliced(cut + 1));
}

QStringList lastLinesOf(const QString &log, qsizetype count)
{
    QStringList lines = log.split(u'\n');
    lines.removeIf([](const QString &line) { return QStringView(line).trimmed().isEmpty(); });
    return lines.last(std::min(count, lines.size()));
}

} // namespace batchscope
