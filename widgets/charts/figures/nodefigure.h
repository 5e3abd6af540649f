#pragma once

#include "models/analysis/nodesurvey.h"
#include "widgets/charts/figures/figure.h"
#include "widgets/charts/figures/nodeview.h"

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

private:
    NodeSurvey m_survey;
    NodeView m_view;
};

} // namespace batchscope
