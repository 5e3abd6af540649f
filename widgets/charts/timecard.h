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

    /// Setting a different query, or none, drops the data at once.
    void setQuery(const std::optional<SeriesQuery> &query);
    /// Null while the data loads.
    const std::shared_ptr<const SeriesSet> &data() const { return m_data; }

signals:
    void changed();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void fetch();

    Timeline &m_timeline;
    QWidget *m_viewer;
    std::optional<SeriesQuery> m_query;
    std::shared_ptr<const SeriesSet> m_data;
    QFutureWatcher<SeriesSet> m_answer;
};

/// A chart over time that follows the timeline and the namespace filter.
class TimeCard : public FigureCard
{
    Q_OBJECT

public:
    TimeCard(Timeline &timeline, const TimeChart &chart);

    void setChart(const TimeChart &chart);
    /// Without a scope the card is empty, and asks for nothing.
    void setScope(std::optional<Scope> scope);
    const SeriesFeed &feed() const { return m_feed; }

private:
    void follow();
    void showData();
    FigurePtr makeFigure() const;

    TimeChart m_chart;
    std::optional<Scope> m_scope;
    SeriesFeed m_feed;
};

} // namespace batchscope
