#pragma once

#include "widgets/charts/figures/figure.h"

#include <memory>

namespace batchscope {

/// A colour, and a value for each row or bucket. A value that is not finite is unknown, and is not drawn.
struct PlotSeries {
    QColor colour;
    std::vector<double> values;
};

/// The size of the text that names an axis' values.
constexpr int axisLabelPixels = 11;

/// One chart of Qt Charts, built for one drawing on the GUI thread. Only its source file uses that module's
/// types. Figures call `drawBarPlot`, `drawTimePlot` and `drawTrendPlot`, which lay a chart out and use this
/// class to draw it.
///
/// The value at index i of a series lies at coordinate i.
class ChartScene
{
public:
    /// The coordinates at the two ends of a side of the plot.
    struct Span {
        double from = 0;
        double to = 1;
    };
    struct Label {
        double at = 0;
        QString text; ///< Plain text, which may come from a cluster.
    };
    struct LabelStyle {
        QColor colour;
        int pixels = axisLabelPixels;
        bool hasRuler = false; ///< Adds a line along the plot, with a tick for each label.
    };

    ChartScene(Canvas &canvas, const QRectF &plot, Span horizontal, Span vertical);
    ~ChartScene();

    /// Adds a grid line at each whole coordinate of that axis.
    void addGrid(Qt::Orientation axis);
    /// Puts labels, in rising order, below or to the left of the plot. The caller makes sure that they fit.
    void addLabels(Qt::Orientation axis, const std::vector<Label> &labels, const LabelStyle &style);

    /// Adds stacked bars that grow in that direction. `thickness` is their share of a row or bucket.
    /// Call it only once, since Qt Charts would put a second stack beside the first.
    void addBars(Qt::Orientation direction, const std::vector<PlotSeries> &stack, double thickness);
    /// Adds a line that breaks where a value is unknown. A value between two breaks becomes a dot.
    /// Its first value lies at `start`, and the others follow `step` apart.
    void addLine(const PlotSeries &line, double start = 0, double step = 1);

    void draw();

private:
    struct Parts;

    Canvas &m_canvas;
    QRectF m_plot;
    std::unique_ptr<Parts> m_parts;
};

} // namespace batchscope
