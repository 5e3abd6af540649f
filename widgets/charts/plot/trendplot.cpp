#include "widgets/charts/plot/trendplot.h"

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
    // One chart holds all the lines, and counts its height as the canvas does, but from the bottom.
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

} // namespace batchscope
