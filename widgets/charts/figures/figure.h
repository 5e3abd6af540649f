#pragma once

#include "models/analysis/scope.h"
#include "models/items/csv.h"
#include "models/support/boards.h"
#include "widgets/charts/figures/canvas.h"

namespace batchscope {

/// A chart with its data, which it can draw at any size. A figure never changes. The window and exports draw
/// the same figure, so they agree.
class Figure
{
public:
    explicit Figure(Scope scope) : m_scope(std::move(scope)) {}
    virtual ~Figure() = default;

    const Scope &scope() const { return m_scope; }
    /// The figure's name on the command line, which also names its file.
    virtual QString id() const = 0;
    virtual QString title() const = 0;
    /// Units and scope, and whether the data is partial or stale.
    virtual QString subtitle() const = 0;
    /// Sentences on what the figure counts and where that comes from, for a tooltip.
    virtual QString basis() const { return {}; }
    /// Whether the namespace filter applies to the figure.
    virtual bool followsNamespaceFilter() const { return true; }
    /// An export is laid out at about this size and then scaled, so that text stays in proportion.
    virtual QSizeF smallestPage() const
    {
        return QSizeF(880, 495).expandedTo(leastArea() + roomAroundFigure);
    }
    /// The smallest area in which all rows can be read. Only a figure that never leaves a row out needs to
    /// override it.
    virtual QSizeF leastArea() const { return {0, 0}; }
    /// The height that the figure needs to show every row. An export is scaled down to give it that height,
    /// as long as its text stays legible.
    virtual double heightForAllRows() const { return 0; }
    /// Empty for a figure of the present.
    virtual std::optional<TimeRange> period() const { return std::nullopt; }
    /// Formats the figure's period, or else the time of its data.
    QString describeTime() const;
    /// The subtitle with `describeTime` in front, unless it has that already. Use it where nothing else says
    /// which period or moment the figure shows.
    QString datedSubtitle() const;
    /// Why the figure's data is missing or is not what was asked for. Empty if the data is fine.
    virtual std::optional<Error> problem() const { return std::nullopt; }
    /// What a board stores when the figure is pinned.
    virtual Pin asPin() const { return {.chart = id()}; }

    virtual void draw(Canvas &canvas, QRectF area) const = 0;
    /// Whether `draw` would give the same picture and tooltips as for `other`. Returning false is always
    /// safe.
    virtual bool drawsLike(const Figure & /*other*/) const { return false; }
    /// The numbers that the figure draws, for export as CSV.
    virtual Sheet sheet() const = 0;

private:
    Scope m_scope;
};

using FigurePtr = std::shared_ptr<const Figure>;

/// Puts "Stale", "Loading" or "Partial" in front of `text` if one of those applies to the sources or to
/// `coverage`.
QString qualified(const QString &text, Coverage coverage, const std::vector<const Source *> &drawnFrom);

} // namespace batchscope
