#pragma once

#include "models/nodes/rebalance.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// The load before and after a rebalancing, on each node that it touches.
class RebalanceFigure : public Figure
{
public:
    /// `preview` is empty while it loads.
    RebalanceFigure(Scope scope, std::optional<Rebalance> preview)
        : Figure(std::move(scope)), m_preview(std::move(preview))
    {
    }

    QString id() const override { return u"rebalance"_s; }
    QString title() const override { return tr("Rebalancing preview"); }
    QString subtitle() const override;
    QString basis() const override
    {
        return tr("The load of each hot node and of each node that would receive a pod, from the nodes' and "
                  "pods' usage in metrics.k8s.io.");
    }
    bool followsNamespaceFilter() const override { return false; }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;
    double heightForAllRows() const override;

private:
    std::optional<Rebalance> m_preview;
};

} // namespace batchscope
