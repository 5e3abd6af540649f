#pragma once

#include "models/support/series.h"
#include "widgets/charts/plot/amounts.h"
#include "widgets/charts/plot/chartscene.h"

namespace batchscope {

/// Series with a value for each bucket of a grid.
struct TimePlot {
    enum class Marks {
        Lines,
        Columns, ///< Stacked, for counts.
    };

    TimeGrid grid;
    std::vector<PlotSeries> series;
    Marks marks = Marks::Lines;
    AmountUnit unit = AmountUnit::Plain;
    std::vector<TimeRange> gaps;       ///< The times that were not recorded, which are hatched.
    std::vector<TimeRange> incomplete; ///< The columns that count only a part of their time.
};

/// Fills `area` with the plot and its axes, and returns where the times lie.
TimeAxis drawTimePlot(Canvas &canvas, const QRectF &area, const TimePlot &plot);

} // namespace batchscope
