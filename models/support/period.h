#pragma once

#include "models/support/series.h"

#include <QTimeZone>

namespace batchscope {

struct Period {
    TimeRange range;
    /// The period of the same length just before `range`. If `range` is whole days, this has the same number
    /// of days, even across a change of daylight saving time.
    TimeRange before;
};

/// Parses the two ends of a period. Each is a date, a local time, an RFC 3339 time, or a span such as 7d,
/// where a day is a calendar day. Spans count back from `now`, except that `since` counts back from an
/// `until` that is a date or time. If `until` is empty or in the future, the period ends at `now`.
Result<Period> parsePeriod(const QString &since, const QString &until, Timestamp now,
                           const QTimeZone &zone = QTimeZone::systemTimeZone());

/// Parses a time in any form that `parsePeriod` takes, and refuses a time in the future. A time of day means
/// its last occurrence. `name` is what error messages call the input.
Result<Timestamp> parsePastTime(const QString &name, const QString &text, Timestamp now,
                                const QTimeZone &zone = QTimeZone::systemTimeZone());

/// "18 Dec 2026 09:00 to 25 Dec 2026 09:00 CET".
QString formatRange(TimeRange range);

} // namespace batchscope
