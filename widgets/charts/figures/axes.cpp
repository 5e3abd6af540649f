#include "widgets/charts/figures/axes.h"

#include "models/support/format.h"

#include <QPainter>

#include <cmath>

namespace batchscope {
namespace {

using Unit = TimeChart::Unit;
constexpr int labelPixels = 11;

/// The unit that a value of this size is read in, in the base unit.
double scaleOf(double size, Unit unit)
{
    if (unit == Unit::Bytes)
        return std::pow(1024, std::floor(std::log(std::max(size, 1.0)) / std::log(1024)));
    if (unit == Unit::Seconds)
        return size >= 3600 ? 3600 : size >= 60 ? 60 : size >= 1 ? 1 : 0.001;
    return 1;
}

} // namespace

QString formatAmount(double value, Unit unit)
{
    if (unit == Unit::Percent)
        return formatPercent(std::round(value));
    const double size = std::abs(value);
    if (value == 0 || size >= 1e15 || size < 1e-6 || (unit == Unit::Plain && size < 0.001))
        return QString::number(value, 'g', 3);
    if (unit == Unit::Bytes)
        return formatBytes(value);
    if (unit == Unit::Plain)
        return formatDecimal(value);
    const double scale = scaleOf(size, unit);
    return (scale > 60  ? tr("%1 h")
            : scale > 1 ? tr("%1 min")
            : scale < 1 ? tr("%1 ms")
                        : tr("%1 s"))
        .arg(formatDecimal(value / scale));
}

ValueAxis ValueAxis::fit(const Canvas &canvas, const QRectF &area, double low, double high, Unit unit,
                         bool wholeNumbers)
{
    constexpr double largest = 1e300;
    low = std::max(low, -largest);
    high = std::min(high, largest);
    const double span = high - low > 1 / largest ? high - low : 1;
    const double rough = span / std::clamp(area.height() / 38, 2.0, 6.0);
    const double scale = scaleOf(rough * 2, unit);
    const double power = scale * std::pow(10, std::floor(std::log10(rough / scale)));
    double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    constexpr std::array clockSteps{30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0, 3600.0, 7200.0, 21600.0};
    if (unit == Unit::Seconds && rough > 20 && rough <= clockSteps.back())
        step = *std::ranges::lower_bound(clockSteps, rough);
    if (wholeNumbers)
        step = std::max(step, 1.0);

    ValueAxis axis{area, std::floor(low / step) * step, std::ceil((low + span) / step) * step, step, unit};
    double labelWidth = 24;
    for (const double value : {axis.low, axis.high, axis.high - step})
        labelWidth = std::max(labelWidth, canvas.widthOf(formatAmount(value, unit), {.pixels = labelPixels}));
    axis.plot.setLeft(area.left() + labelWidth + 8);
    return axis;
}

void ValueAxis::draw(Canvas &canvas) const
{
    for (int tick = qRound(low / step); tick <= qRound(high / step); ++tick) {
        const double y = yOf(tick * step);
        canvas.painter().setPen(QPen(canvas.theme().border, 1));
        canvas.painter().drawLine(QLineF(plot.left(), y, plot.right(), y));
        canvas.text({plot.left() - 126, y - 8, 120, 16}, formatAmount(tick * step, unit),
                    {canvas.theme().muted, Qt::AlignRight, labelPixels});
    }
}

void drawTimeAxis(Canvas &canvas, const TimeAxis &axis)
{
    constexpr std::array<Duration, 13> steps{1min, 2min, 5min, 10min, 15min, 30min, 1h,
                                             3h,   6h,   12h,  24h,   48h,   120h};
    const auto [from, to] = axis.range;
    const auto mostLabels = qint64(std::max(axis.plot.width() / 56, 2.0));
    const auto *round =
        std::ranges::find_if(steps, [&](Duration one) { return (to - from) / one <= mostLabels; });
    const Duration step = round == steps.end() ? 24h * ((to - from) / 24h / mostLabels + 1) : *round;

    const Duration offset = 1s * toDateTime(from).offsetFromUtc();
    for (Timestamp tick = floorTo(from + offset, step) - offset + step; tick < to; tick += step) {
        const QDateTime time = toDateTime(tick);
        const QString label = time.toString(step >= 24h || time.time() == QTime(0, 0) ? u"d MMM" : u"HH:mm");
        const double x = axis.xOf(tick);
        if (x + canvas.widthOf(label, {.pixels = labelPixels}) / 2 <= axis.plot.right() + 4)
            canvas.text({x - 35, axis.plot.bottom() + 2, 70, 16}, label,
                        {canvas.theme().muted, Qt::AlignHCenter, labelPixels});
    }
}

} // namespace batchscope
