#pragma once

#include "models/analysis/nodesurvey.h"
#include "widgets/charts/figures/figure.h"
#include "widgets/charts/figures/nodeview.h"

#include <algorithm>

namespace batchscope {

/// A figure about nodes, whose measure and grouping can be chosen.
class NodeFigure : public Figure
{
public:
    explicit NodeFigure(NodeSurvey survey, NodeView view = {})
        : Figure(survey.from.scope()), m_survey(std::move(survey)), m_view(std::move(view))
    {
    }
    bool followsNamespaceFilter() const override { return false; }

protected:
    const NodeSurvey &survey() const { return m_survey; }
    const NodeView &view() const { return m_view; }
    /// Adds the number of virtual nodes that are left out to the legend. It does so only in an exported
    /// picture, which has no table of nodes beside it.
    void noteVirtualNodes(std::vector<Canvas::LegendEntry> &legend, Canvas &canvas) const
    {
        if (const auto count = std::ranges::count_if(m_survey.nodes.rows, &NodeRow::isVirtual);
            count > 0 && canvas.fillsFrame())
            legend.push_back(canvas.swatch(tr("%1 virtual not shown").arg(count), Qt::transparent));
    }

private:
    NodeSurvey m_survey;
    NodeView m_view;
};

} // namespace batchscope
