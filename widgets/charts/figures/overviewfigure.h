#pragma once

#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// The whole Overview as one picture.
class OverviewFigure : public Figure
{
public:
    QString id() const override { return u"overview"_s; }
    QString title() const override { return tr("Overview"); }
    QString subtitle(const Analysis &analysis) const override { return analysis.context.shortName(); }
    QSizeF smallestPage() const override { return {1360, 765}; }
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
    Sheet sheet(const Analysis &analysis) const override;
};

} // namespace batchscope
