#include "models/metrics/exposition.h"

#include "models/support/format.h"
#include "models/support/gzip.h"
#include "models/support/limits.h"

#include <QTextStream>
#include <QVarLengthArray>

#include <charconv>

namespace batchscope {
namespace {

using namespace std::string_view_literals;

constexpr auto nameCharacters = [] {
    std::array<bool, 256> table{};
    for (const char character : "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:"sv)
        table.at(size_t(character)) = true;
    return table;
}();

/// Reads one line from left to right.
struct Cursor {
    std::string_view rest;

    bool skipBlanks()
    {
        const size_t before = rest.size();
        while (!rest.empty() && (rest.front() == ' ' || rest.front() == '\t'))
            rest.remove_prefix(1);
        return rest.size() < before;
    }

    bool take(char character)
    {
        skipBlanks();
        const bool found = rest.starts_with(character);
        rest.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::string_view takeFirst(size_t length)
    {
        const std::string_view taken = rest.substr(0, length);
        rest.remove_prefix(taken.size());
        return taken;
    }

    std::string_view word()
    {
        skipBlanks();
        size_t length = 0;
        while (length < rest.size() && rest[length] != ' ' && rest[length] != '\t')
            ++length;
        return takeFirst(length);
    }

    std::string_view bareName()
    {
        size_t length = 0;
        while (length < rest.size() && nameCharacters[uchar(rest[length])])
            ++length;
        return takeFirst(length > 0 && rest.front() >= '0' && rest.front() <= '9' ? 0 : length);
    }

    std::optional<std::string_view> quoted()
    {
        if (!take('"'))
            return std::nullopt;
        for (size_t i = 0; i < rest.size(); i += rest[i] == '\\' ? 2 : 1) {
            if (rest[i] == '"')
                return takeFirst(i + 1).substr(0, i);
        }
        return std::nullopt;
    }

    /// Takes a bare or quoted name. Empty if there is none.
    std::string_view name()
    {
        skipBlanks();
        return rest.starts_with('"') ? quoted().value_or(std::string_view()) : bareName();
    }

    std::optional<double> number()
    {
        std::string_view text = word();
        if (text.starts_with('+') && !text.starts_with("+-"))
            text.remove_prefix(1);
        double value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
    }

    /// Reads labels up to and including the closing brace, and returns whether they were valid. A quoted name
    /// without a value is the metric's name, and `onLabel` gets no value for it.
    template <typename OnLabel>
    bool labels(OnLabel onLabel)
    {
        while (!take('}')) {
            const bool isQuoted = rest.starts_with('"');
            const std::string_view label = name();
            const bool hasValue = take('=');
            const std::optional<std::string_view> value = hasValue ? quoted() : std::nullopt;
            if (label.empty() || (hasValue ? !value : !isQuoted) || !onLabel(label, value))
                return false;
            if (!take(','))
                return take('}');
        }
        return true;
    }
};

/// Whether the rest of the line after the value is valid: a timestamp, an exemplar, both or neither.
bool hasValidTail(Cursor cursor)
{
    cursor.skipBlanks();
    if (!cursor.rest.empty() && !cursor.rest.starts_with('#') && !cursor.number())
        return false;
    if (!cursor.take('#'))
        return cursor.rest.empty();
    return cursor.take('{') && cursor.labels([](auto, auto) { return true; }) && cursor.number();
}

std::optional<Sample> parseSample(Cursor cursor)
{
    // More than any exporter has, and it keeps the search for a repeated name short.
    constexpr qsizetype mostLabels = 256;
    Sample sample{cursor.bareName()};
    const bool separated = cursor.skipBlanks();
    if (cursor.take('{')) {
        const std::string_view start = cursor.rest;
        QVarLengthArray<std::string_view, 16> seen;
        const bool valid = cursor.labels([&](std::string_view label, std::optional<std::string_view> value) {
            if (!value)
                return std::exchange(sample.name, label).empty();
            const bool isNew = !seen.contains(label);
            seen.append(label);
            return isNew && seen.size() <= mostLabels;
        });
        if (!valid)
            return std::nullopt;
        sample.labelText = start.substr(0, start.size() - cursor.rest.size() - 1);
    } else if (!separated) {
        return std::nullopt;
    }
    const std::optional<double> value = cursor.number();
    if (sample.name.empty() || !value || !hasValidTail(cursor))
        return std::nullopt;
    sample.value = *value;
    return sample;
}

Result<QByteArray> unpackedPage(const QByteArray &bytes)
{
    Result<QByteArray> page = isGzip(bytes) ? gunzip(bytes, limits::metricsPageBytes) : bytes;
    if (page && page->size() > limits::metricsPageBytes)
        return fail(tr("It is larger than the limit of %1.").arg(formatBytes(limits::metricsPageBytes)));
    return page;
}

} // namespace

QString unescapeText(std::string_view text)
{
    if (text.find('\\') == std::string_view::npos)
        return fromUtf8(text);
    std::string plain;
    for (size_t i = 0; i < text.size(); ++i) {
        const bool escapes =
            text[i] == '\\' && i + 1 < text.size() && "n\\\""sv.find(text[i + 1]) != std::string_view::npos;
        i += escapes ? 1 : 0;
        plain += escapes && text[i] == 'n' ? '\n' : text[i];
    }
    return fromUtf8(plain);
}

Labels Sample::labels() const
{
    Labels labels;
    Cursor{labelText}.labels([&](std::string_view label, std::optional<std::string_view> text) {
        if (text)
            labels.insert(unescapeText(label), unescapeText(*text));
        return true;
    });
    return labels;
}

Result<Exposition> Exposition::parseFile(const QByteArray &bytes)
{
    return unpackedPage(bytes).and_then(
        [](const QByteArray &text) { return parse(QTextStream(text).readAll().toUtf8()); });
}

Result<Exposition> Exposition::parse(const QByteArray &bytes)
{
    const Result<QByteArray> text = unpackedPage(bytes);
    if (!text)
        return fail(text.error());

    Exposition page;
    page.m_page = *text;
    Cursor lines{viewOf(page.m_page)};
    for (qsizetype number = 1; !lines.rest.empty(); ++number) {
        Cursor line{lines.takeFirst(lines.rest.find('\n'))};
        lines.takeFirst(1);
        line.rest.remove_suffix(line.rest.ends_with('\r') ? 1 : 0);
        if (line.take('#')) {
            page.readComment(line.rest);
        } else if (const std::optional<Sample> sample = parseSample(line)) {
            page.m_samples.push_back(*sample);
        } else if (!line.rest.empty() && page.m_badLines++ == 0) {
            page.m_firstBadLine = number;
        }
        if (std::ssize(page.m_samples) + std::ssize(page.m_families) > limits::metricsPageSamples)
            return fail(tr("It holds more than the limit of %1 samples.")
                            .arg(formatCount(limits::metricsPageSamples)));
    }
    if (page.m_samples.empty() && page.m_badLines > 0)
        return fail(tr("It is not a metrics page: none of its lines is a sample, starting with line %1.")
                        .arg(page.m_firstBadLine));
    return page;
}

void Exposition::readComment(std::string_view line)
{
    static const std::unordered_map<std::string_view, MetricType> types{{"counter", MetricType::Counter},
                                                                        {"gauge", MetricType::Gauge},
                                                                        {"histogram", MetricType::Histogram},
                                                                        {"summary", MetricType::Summary}};
    Cursor cursor{line};
    const std::string_view keyword = cursor.word();
    if (keyword != "TYPE" && keyword != "HELP")
        return;
    const std::string_view name = cursor.name();
    MetricFamily &family = m_families[name];
    family.name = name;
    cursor.skipBlanks();
    if (keyword == "HELP")
        family.help = cursor.rest;
    else if (const auto type = types.find(cursor.word()); type != types.end())
        family.type = type->second;
}

MetricFamily Exposition::familyOf(std::string_view sampleName) const
{
    for (const std::string_view suffix :
         {""sv, "_bucket"sv, "_sum"sv, "_count"sv, "_total"sv, "_created"sv}) {
        if (!sampleName.ends_with(suffix))
            continue;
        const auto family = m_families.find(sampleName.substr(0, sampleName.size() - suffix.size()));
        if (family != m_families.end() && (suffix.empty() || family->second.type != MetricType::Gauge))
            return family->second;
    }
    return {sampleName};
}

QString Exposition::describeBadLines() const
{
    return tr("%1 skipped, the first being line %2.")
        .arg(countOf(m_badLines, "bad line was", "bad lines were"))
        .arg(m_firstBadLine);
}

} // namespace batchscope
