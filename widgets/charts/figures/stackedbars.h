#pragma once

#include "widgets/charts/figures/figure.h"

namespace batchscope {

struct BarSegments {
    QColor colour;
    std::vector<qint64> values; ///< One for each row, from the top.
};

/// Where the bars were drawn, for labels and hit areas.
struct BarGeometry {
    QRectF plot;
    qint64 axisEnd = 1;
    size_t rows = 1;

    double xOf(qint64 value) const { return plot.left() + plot.width() * double(value) / double(axisEnd); }
    QRectF row(size_t index) const;
};

/// Horizontal stacked bars in `plot`, with a whole-number axis below it. The one place that uses Qt Charts.
/// Callers draw the rows' names themselves, since Qt Charts would read them as HTML.
BarGeometry drawStackedBars(Canvas &canvas, const QRectF &plot, const std::vector<BarSegments> &stack,
                            size_t rows);

} // namespace batchscope
