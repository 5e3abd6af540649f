#include "widgets/pages/overview/headlinestrip.h"

#include <QBoxLayout>

namespace batchscope {

HeadlineStrip::HeadlineStrip(Timeline &timeline)
    : m_timeline(timeline), m_view(new FigureView(HeadlinesFigure({}, {}, {})))
{
    setProperty("role", u"card"_s);
    m_view->setFixedHeight(qCeil(HeadlinesFigure::height * fontInfo().pixelSize() / figureTextPixels));
    m_view->setMinimumWidth(fontMetrics().averageCharWidth() * 110);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 8, 14, 8);
    layout->addWidget(m_view);
}

void HeadlineStrip::setAnalysis(const AnalysisPtr &analysis)
{
    const std::vector<Headline> before =
        std::exchange(m_headlines, analysis ? headlinesOf(*analysis) : std::vector<Headline>());
    const Scope was = std::exchange(m_scope, analysis ? analysis->scope() : Scope());
    std::erase_if(m_feeds, [this](const auto &feed) {
        return std::ranges::count(m_headlines, feed.first, &Headline::of) == 0;
    });
    for (const Headline &headline : m_headlines) {
        std::unique_ptr<SeriesFeed> &feed = m_feeds[headline.of];
        if (!feed) {
            feed = std::make_unique<SeriesFeed>(m_timeline, this);
            connect(feed.get(), &SeriesFeed::changed, this, &HeadlineStrip::showFigure);
        }
        feed->setQuery(headline.trendQuery(m_scope.namespaces));
    }
    // Most analyses change none of these figures.
    if (before != m_headlines || was.isStale != m_scope.isStale || was.isPast != m_scope.isPast)
        showFigure();
}

HeadlineTrends HeadlineStrip::trends() const
{
    HeadlineTrends trends;
    for (const auto &[of, feed] : m_feeds)
        trends.emplace(of, feed->data());
    return trends;
}

void HeadlineStrip::showFigure()
{
    const FigurePtr figure =
        m_headlines.empty() ? nullptr : std::make_shared<HeadlinesFigure>(m_scope, m_headlines, trends());
    m_view->setAccessibleDescription(figure ? figure->subtitle() : QString());
    m_view->setFigure(figure);
}

} // namespace batchscope
