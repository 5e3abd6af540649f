#pragma once

#include "widgets/charts/figures/figure.h"
#include "widgets/charts/figures/nodeview.h"

namespace batchscope {

/// A figure about nodes, whose measure and grouping can be chosen.
class NodeFigure : public Figure
{
public:
    explicit NodeFigure(NodeView view = {}) : m_view(std::move(view)) {}

    NodeView &view() { return m_view; }
    const NodeView &view() const { return m_view; }
    bool followsNamespaceFilter() const override { return false; }

private:
    NodeView m_view;
};

} // namespace batchscope
