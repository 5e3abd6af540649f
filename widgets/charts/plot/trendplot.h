#pragma once

#include "widgets/charts/plot/chartscene.h"

namespace batchscope {

/// A small line of percentages in each of some rows of equal height, counted from the top.
struct TrendPlot {
    QRectF rect;
    std::vector<PlotSeries> rows; ///< All have the same number of values, which share the width equally.

    /// Where that row's line runs, from 0% at the bottom to 100% at the top.
    QRectF band(size_t row) const;
};

void drawTrendPlot(Canvas &canvas, const TrendPlot &plot);

/// A small line that runs from 0 at the bottom of its band to its highest value at the top.
struct Sparkline {
    QRectF band;
    PlotSeries line;
};

/// All bands lie within `rect`.
void drawSparklines(Canvas &canvas, const QRectF &rect, const std::vector<Sparkline> &lines);

} // namespace batchscope
