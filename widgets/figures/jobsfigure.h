#pragma once

#include "widgets/figures/figure.h"

namespace batchscope {

/// A bar for each framework that has jobs, stacked by state.
class JobsFigure : public Figure
{
public:
    QString id() const override { return u"jobs-per-framework"_s; }
    QString title() const override { return tr("Jobs per framework"); }
    QString subtitle(const Analysis &analysis) const override;
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
};

} // namespace batchscope
