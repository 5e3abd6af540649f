#pragma once

#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// A row for each Kueue integration: enabled, installed, and its jobs with and without a Workload.
class IntegrationsFigure : public Figure
{
public:
    QString id() const override { return u"integrations"_s; }
    QString title() const override { return tr("Kueue integrations"); }
    QString subtitle(const Analysis &analysis) const override;
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
    Sheet sheet(const Analysis &analysis) const override;
};

} // namespace batchscope
