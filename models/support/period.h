#pragma once

#include "models/support/series.h"

#include <QTimeZone>

namespace batchscope {

struct Period {
    TimeRange range;
    /// As long, just before it. For whole days, the same number of days, whatever the clocks did.
    TimeRange before;
};

/// Each end is a date, a local time, an RFC 3339 time, or a span such as 7d, where a day is a calendar day.
/// Spans count back from now, but `since` counts back from an `until` that is a date or time. An empty
/// `until`, or one in the future, is now.
Result<Period> parsePeriod(const QString &since, const QString &until, Timestamp now,
                           const QTimeZone &zone = QTimeZone::systemTimeZone());

/// A time that is not in the future, as `until` takes one. It may also be a time of day, which means its last
/// occurrence. `name` is what an error calls it.
Result<Timestamp> parsePastTime(const QString &name, const QString &text, Timestamp now,
                                const QTimeZone &zone = QTimeZone::systemTimeZone());

/// "18 Dec 2026 09:00 to 25 Dec 2026 09:00 CET".
QString formatRange(TimeRange range);

} // namespace batchscope
