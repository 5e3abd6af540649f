#include "widgets/charts/plot/barplot.h"

#include "models/support/format.h"
#include "widgets/charts/plot/ticks.h"
#include "widgets/kit/controls.h"

#include <QFontMetricsF>

#include <cmath>

namespace batchscope {
namespace {

constexpr double gapAfterName = 10;

/// The value at the right edge. If `end` is not positive and finite, any value will do, so it is 1.
double endOf(const BarPlot &plot)
{
    return plot.end > 0 && std::isfinite(plot.end) ? plot.end : 1;
}

double tickStepOf(const BarPlot &plot)
{
    const double mostTicks = std::clamp(std::floor(plot.rect.width() / 70), 2.5, 8.0);
    const double step = roundStep(endOf(plot) / mostTicks, plot.unit);
    return plot.countsWholes ? std::max(step, 1.0) : step;
}

void addValueAxis(ChartScene &scene, const Canvas &canvas, const BarPlot &plot, double step)
{
    const bool isRuler = plot.axis == BarPlot::Axis::Ruler;
    std::vector<ChartScene::Label> labels;
    for (int tick = 0; tick * step <= endOf(plot); ++tick) {
        const QString text = formatAmount(tick * step, plot.unit);
        // A ruler spans its figure, so a label at either end would reach out of the picture.
        const double half = canvas.widthOf(text, {.pixels = axisLabelPixels}) / 2;
        const bool isCutOff = isRuler && (tick == 0 || plot.xOf(tick * step) + half > plot.rect.right());
        labels.push_back({double(tick), isCutOff ? QString() : text});
    }
    scene.addLabels(Qt::Horizontal, labels, {.colour = canvas.theme().muted, .hasRuler = isRuler});
    if (!isRuler)
        scene.addGrid(Qt::Horizontal);
}

void addNameAxis(ChartScene &scene, const Canvas &canvas, const BarPlot &plot)
{
    const QFontMetricsF metrics(figureFont(plot.textPixels()));
    std::vector<ChartScene::Label> labels;
    for (qsizetype row = plot.names.size() - 1; row >= 0; --row) {
        labels.push_back({double(labels.size()), elided(metrics, plainLine(plot.names[row]),
                                                        plot.namesWidth - gapAfterName + 1, plot.names)});
    }
    scene.addLabels(Qt::Vertical, labels, {.colour = canvas.theme().text, .pixels = plot.textPixels()});
}

} // namespace

double BarPlot::xOf(double value) const
{
    return rect.left() + rect.width() * value / endOf(*this);
}

QRectF BarPlot::row(size_t index) const
{
    const double height = rect.height() / double(rows);
    return {rect.left(), rect.top() + height * double(index), rect.width(), height};
}

double BarPlot::barRoom() const
{
    constexpr double most = 110;
    return std::min(row(0).height(), most);
}

int BarPlot::textPixels() const
{
    return row(0).height() < 19 ? figureTextPixels - 1 : figureTextPixels;
}

double widthOfBarNames(const Canvas &canvas, const QStringList &names)
{
    double widest = 0;
    for (const QString &name : names)
        widest = std::max(widest, canvas.widthOf(plainLine(name)));
    return widest + gapAfterName + 2;
}

void drawBarPlot(Canvas &canvas, const BarPlot &plot)
{
    if (plot.rows == 0)
        return;
    // The chart counts values in steps of the axis, and rows from the bottom.
    const double step = tickStepOf(plot);
    for (const BarPlot::Layer &layer : plot.layers) {
        ChartScene scene(canvas, plot.rect, {0, endOf(plot) / step}, {-0.5, double(plot.rows) - 0.5});
        if (&layer == &plot.layers.front()) {
            addNameAxis(scene, canvas, plot);
            if (plot.axis != BarPlot::Axis::Hidden)
                addValueAxis(scene, canvas, plot, step);
        }
        std::vector<PlotSeries> stack = layer.stack;
        for (PlotSeries &segments : stack) {
            std::ranges::reverse(segments.values);
            for (double &value : segments.values)
                value /= step;
        }
        scene.addBars(Qt::Horizontal, stack, layer.thickness * plot.barRoom() / plot.row(0).height());
        scene.draw();
    }
}

} // namespace batchscope
