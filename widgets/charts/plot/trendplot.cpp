#include "widgets/charts/plot/trendplot.h"

#include <cmath>

namespace batchscope {

QRectF TrendPlot::band(size_t row) const
{
    const double height = rect.height() / double(rows.size());
    const double padding = std::max(height * 0.18, (height - 70) / 2);
    return {rect.left(), rect.top() + height * double(row) + padding, rect.width(), height - 2 * padding};
}

void drawTrendPlot(Canvas &canvas, const TrendPlot &plot)
{
    if (plot.rows.empty() || plot.rows.front().values.empty())
        return;
    // One chart holds all the lines. Its vertical coordinates are the canvas' units, counted from the bottom.
    ChartScene scene(canvas, plot.rect, {-0.5, double(plot.rows.front().values.size()) - 0.5},
                     {0, plot.rect.height()});
    for (size_t row = 0; row < plot.rows.size(); ++row) {
        const QRectF band = plot.band(row);
        PlotSeries line = plot.rows[row];
        for (double &value : line.values)
            value = plot.rect.bottom() - band.bottom() + band.height() * value / 100;
        scene.addLine(line);
    }
    scene.draw();
}

void drawSparklines(Canvas &canvas, const QRectF &rect, const std::vector<Sparkline> &lines)
{
    if (lines.empty())
        return;
    // One chart holds all the lines, since each chart costs milliseconds. It is a little wider than `rect`,
    // so that a dot at the end of a line is not cut off.
    const QRectF plot = rect.adjusted(0, 0, 3, 0);
    ChartScene scene(canvas, plot, {plot.left(), plot.right()}, {0, plot.height()});
    for (auto [band, line] : lines) {
        double highest = 1;
        for (const double value : line.values)
            highest = std::fmax(highest, value);
        for (double &value : line.values)
            value = plot.bottom() - band.bottom() + band.height() * value / highest;
        if (band.width() > 0 && line.values.size() > 1)
            scene.addLine(line, band.left(), band.width() / double(line.values.size() - 1));
    }
    scene.draw();
}

} // namespace batchscope
