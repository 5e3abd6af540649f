#pragma once

#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/timefigure.h"
#include "widgets/charts/timeline.h"

#include <QFutureWatcher>

namespace batchscope {

/// One query's latest answer for a widget, fetched only while that widget is visible.
class SeriesFeed : public QObject
{
    Q_OBJECT

public:
    SeriesFeed(Timeline &timeline, QWidget *viewer);

    /// Another query, or none, drops the data at once.
    void setQuery(const std::optional<SeriesQuery> &query);
    const std::optional<SeriesSet> &data() const { return m_data; }

signals:
    void changed();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void fetch();

    Timeline &m_timeline;
    QWidget *m_viewer;
    std::optional<SeriesQuery> m_query;
    std::optional<SeriesSet> m_data;
    QFutureWatcher<SeriesSet> m_answer;
};

/// A chart over time that follows the timeline and the namespace filter.
class TimeCard : public FigureCard
{
    Q_OBJECT

public:
    TimeCard(Timeline &timeline, const TimeChart &chart);

    void setChart(const TimeChart &chart);
    void setAnalysis(AnalysisPtr analysis) override;
    const TimeFigure &timeFigure() const { return m_figure; }

private:
    TimeFigure &m_figure;
    SeriesFeed m_feed;
};

} // namespace batchscope
