#include "widgets/charts/plot/timeplot.h"

#include "widgets/charts/plot/ticks.h"

#include <cmath>

namespace batchscope {
namespace {

/// Larger values would overflow when they are added up or subtracted.
constexpr double largestPlotted = 1e300;

/// A value axis that runs from `first` to `last` times its step.
struct ValueSteps {
    double step = 1;
    int first = 0;
    int last = 1;
};

/// The unit of the value axis. A tick is an exact amount, even if the source knows only whole seconds.
AmountUnit axisUnitOf(const TimePlot &plot)
{
    return plot.unit == AmountUnit::WholeSeconds ? AmountUnit::Seconds : plot.unit;
}

ValueSteps stepsFor(const TimePlot &plot, double height)
{
    const bool isStacked = plot.marks == TimePlot::Marks::Columns;
    double low = 0;
    double high = plot.unit == AmountUnit::Percent ? 100 : 0;
    for (size_t bucket = 0; bucket < plot.grid.count; ++bucket) {
        double sum = 0;
        for (const PlotSeries &series : plot.series) {
            const double value = std::isfinite(series.values[bucket]) ? series.values[bucket] : 0;
            sum += std::max(value, 0.0);
            low = std::min(low, value);
            high = std::max(high, isStacked ? sum : value);
        }
    }
    low = std::max(low, -largestPlotted);
    high = std::min(high, largestPlotted);
    const double span = high - low > 1 / largestPlotted ? high - low : 1;
    double step = roundStep(span / std::clamp(height / 38, 2.0, 6.0), axisUnitOf(plot));
    if ((isStacked && high >= 1) || high == 0 || plot.unit == AmountUnit::WholeSeconds)
        step = std::max(step, 1.0);
    return {step, int(std::floor(low / step)), int(std::ceil((low + span) / step))};
}

std::vector<PlotSeries> inSteps(std::vector<PlotSeries> all, double step)
{
    for (PlotSeries &series : all) {
        for (double &value : series.values) {
            if (std::isfinite(value))
                value = std::clamp(value, -largestPlotted, largestPlotted) / step;
        }
    }
    return all;
}

std::vector<ChartScene::Label> timeLabels(const Canvas &canvas, const TimeAxis &axis, const TimeGrid &grid)
{
    std::vector<ChartScene::Label> labels;
    for (const auto &[time, text] : roundTimes(axis.range, qint64(std::max(axis.plot.width() / 56, 2.0)))) {
        // A bucket's coordinate is that of its middle.
        if (axis.xOf(time) + canvas.widthOf(text, {.pixels = axisLabelPixels}) / 2 <= axis.plot.right() + 4)
            labels.push_back({toSeconds(time - grid.start) / toSeconds(grid.step) - 0.5, text});
    }
    return labels;
}

} // namespace

TimeAxis drawTimePlot(Canvas &canvas, const QRectF &area, const TimePlot &plot)
{
    const TimeGrid &grid = plot.grid;
    QRectF rect = area.adjusted(0, 8, -4, -19);
    const auto [step, first, last] = stepsFor(plot, rect.height());
    std::vector<ChartScene::Label> valueLabels;
    double labelWidth = 24;
    for (int tick = first; tick <= last; ++tick) {
        valueLabels.push_back({double(tick), formatAmount(tick * step, axisUnitOf(plot))});
        labelWidth =
            std::max(labelWidth, canvas.widthOf(valueLabels.back().text, {.pixels = axisLabelPixels}));
    }
    rect.setLeft(rect.left() + labelWidth + 12);
    const TimeAxis time{rect, {grid.start, grid.startOf(grid.count)}};
    if (!rect.isValid() || grid.count == 0)
        return time;

    for (const TimeRange &gap : plot.gaps)
        canvas.hatch({QPointF(time.xOf(gap.from), rect.top()), QPointF(time.xOf(gap.to), rect.bottom())});

    for (const TimeRange &span : plot.incomplete)
        canvas.hatchInPart(
            {QPointF(time.xOf(span.from), rect.top()), QPointF(time.xOf(span.to), rect.bottom())});

    // Qt Charts clips to its plot, which would halve a line that runs along the first or last grid line.
    constexpr double overhang = 1;
    const double overhangInSteps = overhang * (last - first) / rect.height();
    ChartScene scene(canvas, rect.adjusted(0, -overhang, 0, overhang), {-0.5, double(grid.count) - 0.5},
                     {first - overhangInSteps, last + overhangInSteps});
    scene.addGrid(Qt::Vertical);
    scene.addLabels(Qt::Vertical, valueLabels, {canvas.theme().muted});
    scene.addLabels(Qt::Horizontal, timeLabels(canvas, time, grid), {canvas.theme().muted});
    const std::vector<PlotSeries> series = inSteps(plot.series, step);
    if (plot.marks == TimePlot::Marks::Columns) {
        constexpr double widestGap = 4;
        scene.addBars(Qt::Vertical, series, std::max(0.8, 1 - widestGap * double(grid.count) / rect.width()));
    } else {
        for (const PlotSeries &line : series)
            scene.addLine(line);
    }
    scene.draw();
    return time;
}

} // namespace batchscope
