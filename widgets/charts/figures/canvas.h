#pragma once

#include "models/analysis/drilldown.h"
#include "models/cluster/source.h"
#include "models/support/series.h"
#include "widgets/kit/theme.h"

#include <QRectF>

class QPainter;

namespace batchscope {

/// A part of a figure that has a tooltip, and may be a link.
struct HitArea {
    QRectF rect;
    std::function<QString()> explain;
    std::optional<Drilldown> drilldown;
};

struct TextStyle {
    QColor colour;
    Qt::Alignment alignment = Qt::AlignLeft;
    int pixels = figureTextPixels;
    QFont::Weight weight = QFont::Normal;
};

/// Maps between times and the x coordinates of a chart over time.
struct TimeAxis {
    QRectF plot;
    TimeRange range;

    double xOf(Timestamp time) const
    {
        return plot.left() + plot.width() * toSeconds(time - range.from) / toSeconds(range.to - range.from);
    }
    QRectF columnOf(TimeRange span) const
    {
        return {QPointF(xOf(span.from), plot.top()), QPointF(xOf(span.to), plot.bottom())};
    }

    Timestamp timeAt(double x) const
    {
        const double share = std::clamp((x - plot.left()) / plot.width(), 0.0, 1.0);
        return range.from + std::chrono::duration_cast<Duration>((range.to - range.from) * share);
    }
};

/// The room that a legend of one line takes from a figure.
constexpr double legendLineHeight = 27;

/// What a picture's margins, heading and caption take.
constexpr QSizeF roomAroundFigure(60, 132);

/// What a figure draws with.
class Canvas
{
public:
    Canvas(QPainter &painter, const Theme &theme);

    QPainter &painter() { return m_painter; }
    const Theme &theme() const { return m_theme; }

    /// One line of plain text, centred vertically and elided to fit.
    void text(const QRectF &rect, const QString &text, const TextStyle &style);
    double widthOf(const QString &text, const TextStyle &style = {}) const;
    /// Returns the height taken.
    double paragraph(const QRectF &rect, const QString &text, const TextStyle &style);

    void box(const QRectF &rect, const QColor &colour, double radius);
    /// Marks a time that was not recorded.
    void hatch(const QRectF &rect);
    /// Marks a time that was recorded only in part.
    void hatchInPart(const QRectF &rect);

    struct LegendEntry {
        QString label;
        std::function<void(const QRectF &)> drawSwatch;
        std::optional<Drilldown> link;
    };
    LegendEntry swatch(const QString &label, const QColor &colour);
    /// Draws a legend along the bottom of `area`, on as many lines as it needs, and takes that room from
    /// `area`.
    void legend(QRectF &area, const std::vector<LegendEntry> &entries);

    /// Draws a frame with a heading, for a figure within another. Returns the room inside.
    QRectF panel(const QRectF &rect, const QString &title, const QString &subtitle);
    /// Draws a message in place of a figure that has nothing to draw.
    void notice(const QRectF &area, const QString &title, const QString &body);
    /// The notice for a source that gave nothing. `subject` is what is missing, as in "Nodes".
    void sourceNotice(const QRectF &area, const QString &subject, const Source &source);

    /// Whether all that was drawn is a notice, or axes around nothing.
    bool isBlank() const { return m_isBlank; }
    void setBlank(bool isBlank) { m_isBlank = isBlank; }

    /// Makes figures stretch their rows over the whole height. It is set for an exported picture, and not in
    /// the window.
    void fillFrame() { m_fillsFrame = true; }
    bool fillsFrame() const { return m_fillsFrame; }
    /// The height of each of `rows` rows that share `room`. Unless the canvas `fillsFrame`, it is at most
    /// `tallestInWindow`.
    double rowHeight(double room, size_t rows, double tallestInWindow) const;

    void setTimeAxis(const TimeAxis &axis) { m_timeAxis = axis; }
    const std::optional<TimeAxis> &timeAxis() const { return m_timeAxis; }
    void addHitArea(HitArea area) { m_hitAreas.push_back(std::move(area)); }
    /// Reserves memory, for a figure that has thousands of hit areas.
    void expectHitAreas(size_t count) { m_hitAreas.reserve(count); }
    std::vector<HitArea> takeHitAreas() { return std::exchange(m_hitAreas, {}); }

private:
    QPainter &m_painter;
    const Theme &m_theme;
    std::vector<HitArea> m_hitAreas;
    std::optional<TimeAxis> m_timeAxis;
    bool m_isBlank = false;
    bool m_fillsFrame = false;
};

} // namespace batchscope
