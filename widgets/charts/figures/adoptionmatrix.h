#pragma once

#include "models/fleet/adoption.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// The part of an AdoptionFigure that has a column for each cluster, and a cell for each integration in it.
class AdoptionMatrix
{
public:
    static constexpr double narrowestColumn = 19;

    /// The matrix refers to `adoption`, which must outlive both the matrix and the canvas' hit areas.
    AdoptionMatrix(const Adoption &adoption, double width);

    /// The width that the matrix would like. It lets a few clusters have horizontal names, and gives many
    /// clusters columns that can still be read.
    static double wantedWidth(const Adoption &adoption);
    /// The room that the clusters' names need.
    double headerHeight() const;

    void drawHeader(Canvas &canvas, const QRectF &header) const;
    /// Draws a cell for each cluster. For the row of totals, whose name is empty, each cell has the cluster's
    /// total.
    void drawRow(Canvas &canvas, const QRectF &rect, const AdoptionRow &row) const;
    /// The legend's entries for the kinds of cell that these rows have.
    std::vector<Canvas::LegendEntry> legend(Canvas &canvas,
                                            const std::vector<const AdoptionRow *> &rows) const;

private:
    bool hasUprightNames() const;

    const Adoption &m_adoption;
    double m_columnWidth;
};

} // namespace batchscope
