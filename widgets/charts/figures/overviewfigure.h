#pragma once

#include "models/analysis/headlines.h"
#include "widgets/charts/figures/figure.h"
#include "widgets/charts/figures/integrationsfigure.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/charts/figures/nodeloadfigure.h"

namespace batchscope {

/// The whole Overview as one picture.
class OverviewFigure : public Figure
{
public:
    explicit OverviewFigure(const Analysis &analysis);

    QString id() const override { return u"overview"_s; }
    QString title() const override { return tr("Overview"); }
    QString subtitle() const override { return scope().context.shortName(); }
    QSizeF leastArea() const override { return QSizeF(1360, 765) - roomAroundFigure; }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;

private:
    std::vector<Headline> m_headlines;
    JobsFigure m_jobs;
    IntegrationsFigure m_integrations;
    NodeLoadFigure m_nodeLoad;
    std::vector<AttentionItem> m_attention;
};

} // namespace batchscope
