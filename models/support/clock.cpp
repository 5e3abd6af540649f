#include "models/support/clock.h"

#include "models/support/text.h"

#include <QHash>
#include <QRegularExpression>
#include <QTimeZone>

namespace batchscope {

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
    const QDateTime time = QDateTime::fromString(fromUtf8(text), Qt::ISODateWithMs);
    if (!time.isValid() || time.timeSpec() == Qt::LocalTime)
        return std::nullopt;
    return toTimestamp(time);
}

QString toRfc3339(Timestamp time)
{
    return toDateTime(time).toUTC().toString(Qt::ISODate);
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
