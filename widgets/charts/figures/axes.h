#pragma once

#include "widgets/charts/figures/figure.h"
#include "widgets/charts/figures/timecharts.h"

namespace batchscope {

QString formatAmount(double value, TimeChart::Unit unit);

/// A vertical axis with round ticks, and the plot that is left beside its labels.
struct ValueAxis {
    QRectF plot;
    double low = 0;
    double high = 1;
    double step = 1;
    TimeChart::Unit unit = TimeChart::Unit::Plain;

    static ValueAxis fit(const Canvas &canvas, const QRectF &area, double low, double high,
                         TimeChart::Unit unit, bool wholeNumbers);
    double yOf(double value) const { return plot.bottom() - plot.height() * (value - low) / (high - low); }
    void draw(Canvas &canvas) const;
};

/// Labels below the plot, at round local times.
void drawTimeAxis(Canvas &canvas, const TimeAxis &axis);

} // namespace batchscope
