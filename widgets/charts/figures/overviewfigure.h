#pragma once

#include "widgets/charts/figures/figure.h"
#include "widgets/charts/figures/headlinesfigure.h"
#include "widgets/charts/figures/integrationsfigure.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/charts/figures/nodeloadfigure.h"

namespace batchscope {

/// The whole Overview as one picture.
class OverviewFigure : public Figure
{
public:
    explicit OverviewFigure(const Analysis &analysis, const HeadlineTrends &trends = {});

    QString id() const override { return u"overview"_s; }
    QString title() const override { return tr("Overview"); }
    QString subtitle() const override { return scope().context.shortName(); }
    QString basis() const override { return tr("The figures, findings and charts of the Overview page."); }
    QSizeF leastArea() const override { return QSizeF(1360, 765) - roomAroundFigure; }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override { return m_sheet; }

private:
    HeadlinesFigure m_headlines;
    Sheet m_sheet;
    JobsFigure m_jobs;
    IntegrationsFigure m_integrations;
    NodeLoadFigure m_nodeLoad;
    std::vector<AttentionItem> m_attention;
    std::vector<ForecastWait> m_longestWaits;
};

} // namespace batchscope
