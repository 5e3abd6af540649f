#pragma once

#include "models/fleet/adoption.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// The part of an AdoptionFigure that has a column for each cluster, and a cell for each integration in it.
class AdoptionMatrix
{
public:
    static constexpr double narrowestColumn = 19;

    /// It refers to the adoption, which must outlive the canvas' hit areas too.
    AdoptionMatrix(const Adoption &adoption, double width);

    /// The width in which a few clusters have their names upright, and many still have columns that can be
    /// read.
    static double wantedWidth(const Adoption &adoption);
    /// The room that the clusters' names need.
    double headerHeight() const;

    void drawHeader(Canvas &canvas, const QRectF &header) const;
    /// A row without a name has each cluster's total.
    void drawRow(Canvas &canvas, const QRectF &rect, const AdoptionRow &row) const;
    /// For the kinds of cell that these rows have.
    std::vector<Canvas::LegendEntry> legend(Canvas &canvas,
                                            const std::vector<const AdoptionRow *> &rows) const;

private:
    bool hasUprightNames() const;

    const Adoption &m_adoption;
    double m_columnWidth;
};

} // namespace batchscope
