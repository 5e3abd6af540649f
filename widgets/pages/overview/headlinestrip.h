#pragma once

#include "widgets/charts/figures/headlinesfigure.h"
#include "widgets/charts/timecard.h"

#include <QFrame>

namespace batchscope {

/// The Overview's row of large figures, with their trends.
class HeadlineStrip : public QFrame
{
    Q_OBJECT

public:
    /// The timeline's length must be `recentTime`.
    explicit HeadlineStrip(Timeline &timeline);

    /// A null analysis empties the strip.
    void setAnalysis(const AnalysisPtr &analysis);
    HeadlineTrends trends() const;

private:
    void showFigure();

    Timeline &m_timeline;
    FigureView *m_view;
    Scope m_scope;
    std::vector<Headline> m_headlines;
    std::map<Headline::Of, std::unique_ptr<SeriesFeed>> m_feeds;
};

} // namespace batchscope
