#include "models/cluster/logpatterns.h"

#include "models/support/files.h"
#include "models/support/limits.h"
#include "models/support/yaml.h"

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

qsizetype placeAmong(const QStringList &words, const YamlValue &value)
{
    const qsizetype place = words.indexOf(value.string());
    if (place < 0)
        value.reject(tr("\"%1\" takes one of: %2").arg(value.key(), words.join(u", ")));
    return std::max(place, qsizetype(0));
}

/// Drops the line break that ends a YAML block, which is not meant to be part of the pattern.
QString unfolded(QString text)
{
    if (text.endsWith(u'\n'))
        text.chop(1);
    return text;
}

LogClue clueOf(const YamlValue &entry)
{
    const auto cause = FailureCause(placeAmong(failureCauseKeys(), entry[u"cause"]));
    QString meaning = plainLine(entry[u"means"].string());
    if (meaning.endsWith(u'.'))
        meaning.chop(1);
    return {cause,
            entry[u"blame"].exists() ? Blame(placeAmong(blameKeys(), entry[u"blame"])) : usualBlameFor(cause),
            meaning, plainLine(entry[u"advice"].string())};
}

std::optional<QRegularExpression> expressionOf(const YamlValue &value)
{
    if (!value.exists())
        return std::nullopt;
    QRegularExpression expression(unfolded(value.string()), QRegularExpression::MultilineOption);
    if (!expression.isValid())
        value.reject(tr("\"regex\" is not a regular expression: %1").arg(expression.errorString()));
    else if (expression.match(u""_s).hasMatch())
        value.reject(tr("\"regex\" matches an empty text, and so would match every log"));
    return expression;
}

/// Whether the program printed many more lines, and only then raised an exception.
bool wentOnAfter(const QString &log, qsizetype position)
{
    constexpr qsizetype manyLines = 20;
    const qsizetype exception = log.indexOf(u"Traceback (most recent call last)");
    return exception > position &&
           QStringView(log).sliced(position, exception - position).count(u'\n') > manyLines;
}

/// The line of the log that contains `position`. A long line is cut around that position.
QString lineAt(const QString &log, qsizetype position)
{
    constexpr qsizetype longest = limits::quotedCharacters;
    const qsizetype start = position == 0 ? 0 : log.lastIndexOf(u'\n', position - 1) + 1;
    const qsizetype from = std::max(start, position - longest / 2);
    const QString line = plainLine(log.mid(from, longest + 1).section(u'\n', 0, 0), longest);
    return from > start ? u'…' + line : line;
}

} // namespace

Result<LogPatterns> LogPatterns::parse(const QByteArray &yaml)
{
    constexpr int formatVersion = 1;
    const Result<YamlNode::Pointer> document = parseYaml(yaml);
    if (!document)
        return fail(document.error());
    if (const std::optional<int> line = lineOfSecondDocument(yaml))
        return fail(tr("line %1: a second document begins here. List all under one \"patterns\"").arg(*line));

    std::optional<Error> problem;
    const YamlValue root(*document, &problem);
    root.rejectKeysBut(u"version patterns"_s);
    root.rejectRepeatedKeys();
    if (root.exists() && root[u"version"].integer() != formatVersion)
        root[u"version"].reject(tr("\"version\" must be %1").arg(formatVersion));

    LogPatterns read;
    for (const YamlValue &entry : root[u"patterns"].items()) {
        entry.rejectKeysBut(u"cause blame text regex means advice"_s);
        entry.rejectRepeatedKeys();
        const YamlValue text = entry[u"text"];
        Pattern pattern{clueOf(entry), text.isList() ? text.strings() : QStringList{text.string()},
                        expressionOf(entry[u"regex"])};
        std::ranges::transform(pattern.texts, pattern.texts.begin(), unfolded);
        pattern.texts.removeIf([](const QString &one) { return one.trimmed().isEmpty(); });
        if (pattern.texts.isEmpty() && !pattern.expression)
            entry.reject(tr("a pattern needs \"text\" or \"regex\""));
        read.m_patterns.push_back(std::move(pattern));
    }
    if (problem)
        return fail(*problem);
    return read;
}

const LogPatterns &LogPatterns::builtIn()
{
    static const Result<LogPatterns> patterns =
        readFile(u":/log-patterns.yaml"_s, limits::mebibyte).and_then(parse);
    if (!patterns)
        qFatal("The built-in log patterns are broken: %s", qPrintable(patterns.error().message));
    return *patterns;
}

Result<LogPatterns> LogPatterns::withFile(const QString &path)
{
    const Result<QByteArray> yaml = readFile(path, limits::mebibyte);
    if (!yaml)
        return yaml.error().kind == ErrorKind::NotFound ? Result<LogPatterns>(builtIn()) : fail(yaml.error());
    Result<LogPatterns> own = parse(*yaml);
    if (!own)
        return fail(tr("%1 is left out: %2.").arg(path, own.error().message));
    std::ranges::copy(builtIn().m_patterns, std::back_inserter(own->m_patterns));
    return own;
}

std::optional<LogClue> LogPatterns::find(const QString &log) const
{
    for (size_t rank = 0; !log.isEmpty() && rank < m_patterns.size(); ++rank) {
        const Pattern &pattern = m_patterns[rank];
        qsizetype last = -1;
        for (const QString &text : pattern.texts)
            last = std::max(last, log.lastIndexOf(text));
        if (pattern.expression) {
            for (const QRegularExpressionMatch &match : pattern.expression->globalMatch(log))
                last = std::max(last, match.capturedStart());
        }
        // Programs that search for a batch size run out of memory on purpose.
        if (last >= 0 && (pattern.clue.cause != FailureCause::GpuOutOfMemory || !wentOnAfter(log, last))) {
            LogClue clue = pattern.clue;
            clue.line = lineAt(log, last);
            clue.rank = rank;
            return clue;
        }
    }
    return std::nullopt;
}

} // namespace batchscope
