#include "models/support/format.h"

#include "models/support/text.h"

#include <QLocale>

#include <array>
#include <cmath>

namespace batchscope {
QLocale numberLocale()
{
    // The C locale groups no digits, and is what a container or a cron job has.
    const QLocale current;
    return current.language() == QLocale::C ? QLocale(QLocale::English) : current;
}

QString unknownMark()
{
    return u"–"_s;
}

QString formatCount(qint64 count)
{
    return numberLocale().toString(count);
}

QString formatCount(std::optional<qint64> count)
{
    return count ? formatCount(*count) : unknownMark();
}

QString countOf(qint64 count, const char *one, const char *many)
{
    return formatCount(count) + u' ' + tr(count == 1 ? one : many);
}

QString formatDecimal(double value)
{
    const double size = std::abs(value);
    const double steps = size < 1 ? 1000 : size < 100 ? 10 : 1;
    return numberLocale().toString(std::round(value * steps) / steps, 'f', QLocale::FloatingPointShortest);
}

QString formatDecimal(std::optional<double> value)
{
    return value ? formatDecimal(*value) : unknownMark();
}

QString formatHours(std::optional<double> hours)
{
    if (!hours)
        return unknownMark();
    return *hours > 0 && *hours < leastHoursShown ? tr("under %1").arg(formatDecimal(0.1))
                                                  : formatDecimal(std::round(*hours * 10) / 10);
}

QString formatHoursOrMore(std::optional<double> hours, bool isLowerBound)
{
    if (!isLowerBound)
        return formatHours(hours);
    return hours > 0 ? QStringLiteral("≥ ") + formatHours(hours) : unknownMark();
}

QString amountOf(double amount, const char *one, const char *many)
{
    const QString number = formatDecimal(amount);
    return number + u' ' + tr(number == formatDecimal(1.0) ? one : many);
}

QString formatGpuHours(double hours)
{
    const QString number = formatHours(hours);
    return (number == formatHours(1.0) ? tr("%1 GPU-hour") : tr("%1 GPU-hours")).arg(number);
}

QString formatBytes(double bytes)
{
    constexpr std::array units{"B"_L1, "KiB"_L1, "MiB"_L1, "GiB"_L1, "TiB"_L1, "PiB"_L1, "EiB"_L1};
    size_t unit = 0;
    for (; std::abs(bytes) >= 1024 && unit + 1 < units.size(); ++unit)
        bytes /= 1024;
    return formatDecimal(bytes) + u' ' + units.at(unit);
}

QString formatPercent(std::optional<double> percent)
{
    // A mean of equal values can come out a hair below them.
    constexpr double slack = 1 + 1e-9;
    return percent ? numberLocale().toString(std::trunc(*percent * slack), 'f', 0) + u'%' : unknownMark();
}

QString formatShare(double percent)
{
    return percent > 0 && percent < 1 ? tr("under 1%") : formatPercent(std::round(percent));
}

QString formatAge(Duration age)
{
    age = std::max(age, Duration(0));
    if (age < 100s)
        return tr("%1 s").arg(age / 1s);
    // "1 h" would look shorter than the "99 min" before it.
    if (age < 2h)
        return tr("%1 min").arg(age / 1min);
    if (age < 48h)
        return tr("%1 h").arg(age / 1h);
    return tr("%1 d").arg(age / 24h);
}

QString formatChange(std::optional<double> percent)
{
    if (!percent)
        return unknownMark();
    // Adding zero turns a negative zero into a plain one.
    return (*percent >= 0.5 ? QStringLiteral("+") : QString()) + formatPercent(std::round(*percent) + 0.0);
}

QString formatTime(Timestamp time)
{
    return toDateTime(time).toString(u"yyyy-MM-dd HH:mm:ss t");
}

QString formatYesNo(std::optional<bool> answer)
{
    if (!answer)
        return tr("unknown");
    return *answer ? tr("yes") : tr("no");
}

QString formatRoughCount(qint64 count)
{
    if (count < 10'000)
        return formatCount(count);
    return count < 999'500 ? tr("%1k").arg(formatCount(qRound64(double(count) / 1e3)))
                           : tr("%1M").arg(numberLocale().toString(double(count) / 1e6, 'f', 1));
}

} // namespace batchscope
