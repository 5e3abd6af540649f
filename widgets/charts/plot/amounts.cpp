#include "widgets/charts/plot/amounts.h"

#include "models/support/format.h"
#include "models/support/text.h"

#include <algorithm>
#include <cmath>

namespace batchscope {

double readingScaleOf(double size, AmountUnit unit)
{
    if (unit == AmountUnit::Bytes)
        return std::pow(1024, std::floor(std::log(std::max(size, 1.0)) / std::log(1024)));
    if (unit == AmountUnit::Seconds)
        return size >= 3600 ? 3600 : size >= 60 ? 60 : size >= 1 ? 1 : 0.001;
    return 1;
}

QString formatAmount(double value, AmountUnit unit)
{
    if (unit == AmountUnit::Percent)
        return formatPercent(std::round(value));
    if (unit == AmountUnit::WholeSeconds)
        return value < 1 ? tr("under 1 s") : formatAmount(std::round(value), AmountUnit::Seconds);
    const double size = std::abs(value);
    if (value == 0 || size >= 1e15 || size < 1e-6 || (unit == AmountUnit::Plain && size < 0.001))
        return QString::number(value, 'g', 3);
    if (unit == AmountUnit::Bytes)
        return formatBytes(value);
    if (unit == AmountUnit::Plain)
        return formatDecimal(value);
    const double scale = readingScaleOf(size, unit);
    return (scale > 60  ? tr("%1 h")
            : scale > 1 ? tr("%1 min")
            : scale < 1 ? tr("%1 ms")
                        : tr("%1 s"))
        .arg(formatDecimal(value / scale));
}

} // namespace batchscope
