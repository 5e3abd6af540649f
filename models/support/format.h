#pragma once

#include "models/support/clock.h"

#include <QLocale>
#include <QString>

#include <optional>

/// Numbers as people read them, in the user's locale.
namespace batchscope {

QLocale numberLocale();

/// The dash that is shown in place of an unknown value.
QString unknownMark();

QString formatCount(qint64 count);
QString formatCount(std::optional<qint64> count);
/// "950", "12k", "3.4M".
QString formatRoughCount(qint64 count);
/// "1 job", "1,204 jobs".
QString countOf(qint64 count, const char *one, const char *many);
/// "0.25", "90.7", "1,280".
QString formatDecimal(double value);
QString formatDecimal(std::optional<double> value);
/// "1 core", "0.25 cores".
QString amountOf(double amount, const char *one, const char *many);
/// A positive number of hours below this is written as "under 0.1".
constexpr double leastHoursShown = 0.05;
/// "0.5", "under 0.1", "1,280".
QString formatHours(std::optional<double> hours);
/// "1 GPU-hour", "under 0.1 GPU-hours".
QString formatGpuHours(double hours);
/// Like `formatHours`. If `isLowerBound`, it gives "≥ 1,280", and shows zero as unknown.
QString formatHoursOrMore(std::optional<double> hours, bool isLowerBound);
QString formatBytes(double bytes);
/// Truncated, as kubectl top prints it.
QString formatPercent(std::optional<double> percent);
/// Formats a share as a rounded percentage, so that a period which lacks only its last recording interval
/// shows as 100%. A share between 0 and 1% is written as "under 1%".
QString formatShare(double percent);
/// "+12%", "-3%".
QString formatChange(std::optional<double> percent);
/// "42 s", "5 min", "3 h", "12 d".
QString formatAge(Duration age);
/// Local time, with its zone.
QString formatTime(Timestamp time);
QString formatYesNo(std::optional<bool> answer);

} // namespace batchscope
