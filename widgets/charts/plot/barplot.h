#pragma once

#include "widgets/charts/plot/amounts.h"
#include "widgets/charts/plot/chartscene.h"

namespace batchscope {

/// The room that a visible value axis needs below a bar plot.
constexpr double barAxisHeight = 18;

/// Horizontal bars in rows of equal height, counted from the top.
struct BarPlot {
    /// Segments that lie end to end.
    struct Layer {
        double thickness = 0.66; ///< As a share of `barRoom`.
        std::vector<PlotSeries> stack;
    };
    enum class Axis {
        Hidden, ///< For bars in a column of a table, which have their figures beside them.
        Ruler,  ///< For bars with text between them, which grid lines would cross.
        Grid,
    };

    QRectF rect;
    size_t rows = 1;
    double end = 1;            ///< The value at the right edge.
    std::vector<Layer> layers; ///< Each is drawn over those before it.
    Axis axis = Axis::Hidden;
    AmountUnit unit = AmountUnit::Plain;
    bool countsWholes = false; ///< Keeps fractions off the axis.
    QStringList names;         ///< Plain text for an axis to the left of `rect`, if the rows are named there.
    double namesWidth = 0;     ///< The room for that axis. Longer names are elided.

    double xOf(double value) const;
    QRectF row(size_t index) const;
    /// The height that a bar's thickness is a share of. It is a row's height, up to a limit that keeps bars
    /// in tall rows from growing too thick.
    double barRoom() const;
    /// The size of text that suits the rows' height.
    int textPixels() const;
};

/// The room that these names need beside a bar plot.
double widthOfBarNames(const Canvas &canvas, const QStringList &names);

void drawBarPlot(Canvas &canvas, const BarPlot &plot);

} // namespace batchscope
