#include "models/support/period.h"

#include "models/support/format.h"
#include "models/support/historylimits.h"

#include <QDate>
#include <QRegularExpression>
#include <QTime>

namespace batchscope {

namespace {

Result<QDateTime> parseMoment(const QString &option, const QString &text, const QDateTime &spansEnd)
{
    static const QRegularExpression days(uR"(\A(\d{1,4})d\z)"_s);
    static const QRegularExpression local(uR"(\A(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?))?\z)"_s);
    if (text == u"now")
        return spansEnd;
    if (const QRegularExpressionMatch match = days.match(text); match.hasMatch())
        return spansEnd.addDays(-match.captured(1).toInt());
    if (const std::optional<Duration> span = parseDuration(text))
        return spansEnd.addMSecs(-span->count());

    if (const QTime ofDay = QTime::fromString(text, text.count(u':') == 2 ? u"H:mm:ss"_s : u"H:mm"_s);
        ofDay.isValid()) {
        const QDate day = spansEnd.date().addDays(ofDay > spansEnd.time() ? -1 : 0);
        return parseMoment(option, day.toString(Qt::ISODate) + u'T' + ofDay.toString(Qt::ISODate), spansEnd);
    }

    const QRegularExpressionMatch match = local.match(text);
    const QDate date = QDate::fromString(match.captured(1), Qt::ISODate);
    const QTime time = QTime::fromString(match.captured(2), Qt::ISODate);
    if (date.isValid() && !match.hasCaptured(2))
        return date.startOfDay(spansEnd.timeZone());
    if (date.isValid() && time.isValid()) {
        QDateTime moment(date, time, spansEnd.timeZone());
        if (!moment.isValid() || moment.time() != time)
            return fail(
                tr("%1 is %2, which does not exist here: the clocks went forward then.").arg(option, text));
        return moment;
    }
    if (const std::optional<Timestamp> exact = parseRfc3339(text.toStdString()))
        return toDateTime(*exact).toTimeZone(spansEnd.timeZone());
    return fail(tr("%1 cannot be read: \"%2\" is not a span such as 7d, nor a time such as 2026-12-21 or "
                   "2026-12-21T09:00.")
                    .arg(option, plainLine(text, 60)));
}

} // namespace

Result<Period> parsePeriod(const QString &since, const QString &until, Timestamp now, const QTimeZone &zone)
{
    const QDateTime present = toDateTime(now).toTimeZone(zone);
    const QString last = until.trimmed().isEmpty() ? u"now"_s : until.trimmed();
    const Result<QDateTime> end = parseMoment(u"--until"_s, last, present);
    if (!end)
        return fail(end.error());
    const Result<QDateTime> start =
        parseMoment(u"--since"_s, since.trimmed(), parseDuration(last) ? present : *end);
    if (!start)
        return fail(start.error());

    const TimeRange asked{toTimestamp(*start), toTimestamp(*end)};
    if (asked.from > now)
        return fail(tr("The period lies in the future: it starts at %1.").arg(formatTime(asked.from)));
    if (asked.from > asked.to)
        return fail(tr("The period is reversed: --since (%1) is after --until (%2).")
                        .arg(formatTime(asked.from), formatTime(asked.to)));
    const TimeRange range{asked.from, std::min(asked.to, now)};
    if (range.from == range.to)
        return fail(tr("The period is empty: --since and --until are the same time."));
    if (range.to - range.from > mostHistory.retention)
        return fail(tr("The period is longer than the limit of %1 days.")
                        .arg(formatCount(qint64(mostHistory.retention.count()))));

    const bool isWholeDays = range == asked && start->time() == end->time() && start->date() != end->date();
    const Timestamp earlier = isWholeDays ? toTimestamp(start->addDays(-start->daysTo(*end)))
                                          : range.from - (range.to - range.from);
    return Period{range, {earlier, range.from}};
}

Result<Timestamp> parsePastTime(const QString &name, const QString &text, Timestamp now,
                                const QTimeZone &zone)
{
    return parseMoment(name, text.trimmed(), toDateTime(now).toTimeZone(zone))
        .map(toTimestamp)
        .and_then([&](Timestamp at) -> Result<Timestamp> {
            return at > now ? fail(tr("%1 is in the future.").arg(formatTime(at))) : Result<Timestamp>(at);
        });
}

QString formatRange(TimeRange range)
{
    return tr("%1 to %2")
        .arg(toDateTime(range.from).toString(u"d MMM yyyy HH:mm"),
             toDateTime(range.to).toString(u"d MMM yyyy HH:mm t"));
}

} // namespace batchscope
