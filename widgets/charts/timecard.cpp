#include "widgets/charts/timecard.h"

#include <QEvent>

namespace batchscope {

SeriesFeed::SeriesFeed(Timeline &timeline, QWidget *viewer) : m_timeline(timeline), m_viewer(viewer)
{
    viewer->installEventFilter(this);
    connect(&timeline, &Timeline::refreshDue, this, [this] {
        // A slow answer is waited for, or it would never come.
        if (m_answer.isFinished())
            fetch();
    });
    connect(&timeline, &Timeline::rangeChanged, this, &SeriesFeed::fetch);
    connect(&m_answer, &QFutureWatcherBase::finished, this, [this] {
        if (m_answer.isCanceled())
            return;
        m_data = m_answer.result();
        emit changed();
    });
}

void SeriesFeed::setQuery(const std::optional<SeriesQuery> &query)
{
    if (std::exchange(m_query, query) == query)
        return;
    m_data.reset();
    fetch();
    emit changed();
}

void SeriesFeed::fetch()
{
    m_answer.future().cancel();
    m_answer.setFuture(m_query && m_viewer->isVisible() ? m_timeline.fetch(*m_query) : QFuture<SeriesSet>());
}

bool SeriesFeed::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() == QEvent::Show)
        fetch();
    return false;
}

TimeCard::TimeCard(Timeline &timeline, const TimeChart &chart)
    : FigureCard(std::make_unique<TimeFigure>(chart)),
      m_figure(static_cast<TimeFigure &>(figure())),
      m_feed(timeline, this)
{
    constexpr int lines = 19;
    setMinimumHeight(fontMetrics().height() * lines);
    view().follow(timeline);
    connect(&m_feed, &SeriesFeed::changed, this, [this] {
        m_figure.setData(m_feed.data());
        FigureCard::setAnalysis(analysis());
    });
}

void TimeCard::setChart(const TimeChart &chart)
{
    m_figure.setChart(chart);
    redraw();
}

void TimeCard::setAnalysis(AnalysisPtr analysis)
{
    const std::optional<SeriesQuery> query =
        analysis ? std::optional(m_figure.queryFor(analysis->settings.namespaces)) : std::nullopt;
    FigureCard::setAnalysis(std::move(analysis));
    m_feed.setQuery(query);
}

} // namespace batchscope
