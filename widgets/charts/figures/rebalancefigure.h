#pragma once

#include "models/nodes/rebalance.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// The load before and after a rebalancing, on each node that it touches.
class RebalanceFigure : public Figure
{
public:
    /// Nothing while it loads.
    void setPreview(std::optional<Rebalance> preview) { m_preview = std::move(preview); }

    QString id() const override { return u"rebalance"_s; }
    QString title() const override { return tr("Rebalancing preview"); }
    QString subtitle(const Analysis &analysis) const override;
    bool followsNamespaceFilter() const override { return false; }
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
    Sheet sheet(const Analysis &analysis) const override;

private:
    std::optional<Rebalance> m_preview;
};

} // namespace batchscope
