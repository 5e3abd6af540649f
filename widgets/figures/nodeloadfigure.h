#pragma once

#include "widgets/figures/figure.h"
#include "widgets/figures/nodeview.h"

namespace batchscope {

/// A tile for each node, in groups, coloured by one measure.
class NodeLoadFigure : public Figure
{
public:
    explicit NodeLoadFigure(NodeView view = {}) : m_view(std::move(view)) {}

    NodeView &view() { return m_view; }

    QString id() const override { return u"node-load"_s + m_view.idSuffix(); }
    QString title() const override { return tr("Node load"); }
    QString subtitle(const Analysis &analysis) const override;
    bool followsNamespaceFilter() const override { return false; }
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
    Sheet sheet(const Analysis &analysis) const override;

private:
    NodeView m_view;
};

} // namespace batchscope
