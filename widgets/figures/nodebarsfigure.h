#pragma once

#include "widgets/figures/figure.h"
#include "widgets/figures/nodeview.h"

namespace batchscope {

/// Usage and requests within allocatable, on one scale: for each node where there is room, else for each
/// group.
class NodeBarsFigure : public Figure
{
public:
    explicit NodeBarsFigure(NodeView view = {}) : m_view(std::move(view)) {}

    NodeView &view() { return m_view; }

    QString id() const override { return u"node-requests"_s + m_view.idSuffix(); }
    QString title() const override { return tr("Used and requested"); }
    QString subtitle(const Analysis &analysis) const override;
    bool followsNamespaceFilter() const override { return false; }
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
    Sheet sheet(const Analysis &analysis) const override;

private:
    NodeView m_view;
};

} // namespace batchscope
