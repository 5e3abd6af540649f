#include "widgets/charts/timecard.h"

#include <QEvent>

namespace batchscope {

SeriesFeed::SeriesFeed(Timeline &timeline, QWidget *viewer) : m_timeline(timeline), m_viewer(viewer)
{
    viewer->installEventFilter(this);
    connect(&timeline, &Timeline::refreshDue, this, [this] {
        // Skip the refresh while an answer is pending. Otherwise a slow query would always be cancelled
        // before it answers.
        if (m_answer.isFinished())
            fetch();
    });
    connect(&timeline, &Timeline::rangeChanged, this, &SeriesFeed::fetch);
    connect(&m_answer, &QFutureWatcherBase::finished, this, [this] {
        if (m_answer.isCanceled())
            return;
        m_data = std::make_shared<const SeriesSet>(m_answer.result());
        emit changed();
    });
}

void SeriesFeed::setQuery(const std::optional<SeriesQuery> &query)
{
    if (m_query == query)
        return;
    m_query = query;
    m_data.reset();
    fetch();
    emit changed();
}

void SeriesFeed::fetch()
{
    m_answer.future().cancel();
    const bool isSeen = m_viewer->isVisible() && !m_viewer->window()->isMinimized();
    m_answer.setFuture(m_query && isSeen ? m_timeline.fetch(*m_query) : QFuture<SeriesSet>());
}

bool SeriesFeed::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() == QEvent::Show)
        fetch();
    return false;
}

TimeCard::TimeCard(Timeline &timeline, const TimeChart &chart)
    : FigureCard(TimeFigure({}, chart, nullptr)), m_chart(chart), m_feed(timeline, this)
{
    constexpr int lines = 19;
    setMinimumHeight(fontMetrics().height() * lines);
    view().follow(timeline);
    connect(&m_feed, &SeriesFeed::changed, this, &TimeCard::showData);
}

void TimeCard::setChart(const TimeChart &chart)
{
    if (m_chart == chart)
        return;
    m_chart = chart;
    follow();
}

void TimeCard::setScope(std::optional<Scope> scope)
{
    // Most analyses change only the time, and drawing a chart again for each would be costly.
    const bool looksAlike = m_scope && scope && m_scope->namespaces == scope->namespaces &&
                            m_scope->isStale == scope->isStale && m_scope->isPast == scope->isPast;
    m_scope = std::move(scope);
    if (looksAlike)
        setFigureForExport(makeFigure());
    else
        follow();
}

void TimeCard::follow()
{
    m_feed.setQuery(m_scope ? std::optional(m_chart.queryFor(m_scope->namespaces)) : std::nullopt);
    showData();
}

void TimeCard::showData()
{
    setFigure(makeFigure());
}

FigurePtr TimeCard::makeFigure() const
{
    return m_scope ? std::make_shared<TimeFigure>(*m_scope, m_chart, m_feed.data()) : nullptr;
}

} // namespace batchscope
