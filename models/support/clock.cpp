#include "models/support/clock.h"

#include "models/support/text.h"

#include <QHash>
#include <QRegularExpression>
#include <QTimeZone>

#include <algorithm>
#include <ctime>

namespace batchscope {

namespace {

/// Parses the form in which Kubernetes writes times. Parsing these with QDateTime would take a third of the
/// time to decode a pod.
std::optional<Timestamp> parseWholeSecondsInUtc(std::string_view text)
{
    constexpr std::string_view form = "0000-00-00T00:00:00Z";
    const auto fits = [](char character, char wanted) {
        return wanted == '0' ? character >= '0' && character <= '9' : character == wanted;
    };
    if (!std::ranges::equal(text, form, fits))
        return std::nullopt;
    const auto pair = [text](size_t at) { return (text[at] - '0') * 10 + (text[at + 1] - '0'); };
    const std::chrono::year_month_day date = std::chrono::year(pair(0) * 100 + pair(2)) / pair(5) / pair(8);
    if (!date.ok() || pair(11) > 23 || pair(14) > 59 || pair(17) > 59)
        return std::nullopt;
    return std::chrono::sys_days(date) + 1h * pair(11) + 1min * pair(14) + 1s * pair(17);
}

} // namespace

Timestamp systemNow()
{
    return std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
}

Timestamp toTimestamp(const QDateTime &time)
{
    return Timestamp(Duration(time.toMSecsSinceEpoch()));
}

QDateTime toDateTime(Timestamp time)
{
    return QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count());
}

std::optional<Timestamp> parseRfc3339(std::string_view text)
{
    if (const std::optional<Timestamp> usual = parseWholeSecondsInUtc(text))
        return usual;
    const QDateTime time = QDateTime::fromString(fromUtf8(text), Qt::ISODateWithMs);
    if (!time.isValid() || time.timeSpec() == Qt::LocalTime)
        return std::nullopt;
    return toTimestamp(time);
}

QString toRfc3339(Timestamp time)
{
    return QString::fromStdString(
        toRfc3339Bytes(std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count()));
}

std::string toRfc3339Bytes(qint64 seconds)
{
    constexpr qint64 yearOne = -62'135'596'800;
    constexpr qint64 lastSecondOf9999 = 253'402'300'799;
    const std::time_t time = std::clamp(seconds, yearOne, lastSecondOf9999);
    std::tm parts{};
    gmtime_r(&time, &parts);
    std::string text = "0000-00-00T00:00:00Z";
    const size_t length = std::strftime(text.data(), text.size() + 1, "%Y-%m-%dT%H:%M:%SZ", &parts);
    // strftime does not pad a year before 1000.
    if (const size_t missing = text.size() - length; missing > 0)
        text = std::string(missing, '0') + text.substr(0, length);
    return text;
}

std::optional<Duration> parseDuration(const QString &text)
{
    static const QRegularExpression part(uR"(\G(\d{1,9}(?:\.\d+)?)(ms|s|m|h|d))"_s);
    static const QHash<QString, Duration> units{
        {u"ms"_s, 1ms}, {u"s"_s, 1s}, {u"m"_s, 1min}, {u"h"_s, 1h}, {u"d"_s, 24h}};
    constexpr double longest = double(Duration(std::chrono::years(100)).count());

    double milliseconds = 0;
    qsizetype end = 0;
    for (const QRegularExpressionMatch &match : part.globalMatch(text)) {
        milliseconds += match.captured(1).toDouble() * double(units.value(match.captured(2)).count());
        end = match.capturedEnd();
    }
    if (end == 0 || end != text.size() || milliseconds > longest)
        return std::nullopt;
    return Duration(qRound64(milliseconds));
}

} // namespace batchscope
