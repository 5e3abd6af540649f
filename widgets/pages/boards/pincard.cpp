#include "widgets/pages/boards/pincard.h"

#include "widgets/charts/figures/boardfigure.h"

#include <QVBoxLayout>

namespace batchscope {

namespace {

constexpr int linesOfPinCard = 19;

} // namespace

PinCard::PinCard(const Pin &pin, Timeline &timeline, ChartSource &source)
    : m_chart(chartOfPin(pin)),
      m_source(source),
      // Charts that must read history or ask the monitor are refreshed less often. The others are drawn from
      // the analysis that the window already has.
      m_freshFor(m_chart.subject != Chart::Subject::Cluster || pin.chart == u"rebalance" ? 15s : 1s),
      m_figure([this] { showFigure(); })
{
    if (const std::optional<TimeChart> overTime = canBePinned(pin) ? timeChartOf(pin) : std::nullopt) {
        m_card = m_overTime = new TimeCard(timeline, *overTime);
    } else {
        m_card = new FigureCard(*missingFigure({}, m_chart.title, {}));
        m_card->statePeriod();
    }
    m_card->forbidPinning();
    m_card->setMinimumHeight(fontMetrics().height() * linesOfPinCard);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_card);
}

void PinCard::setScope(const std::optional<Scope> &scope)
{
    if (m_overTime)
        m_overTime->setScope(scope);
    else
        m_figure.follow(
            scope ? scope->context.name + u'\n' + scope->namespaces.join(u',') : QString(),
            [this] { return m_chart.load(m_source); }, m_freshFor);
}

void PinCard::showFigure()
{
    const FigurePtr figure = m_figure.answer().value_or(nullptr);
    m_card->setFigure(figure);
    if (figure)
        m_card->setMinimumSize(
            m_card->sizeFor(figure->leastArea()).expandedTo({0, fontMetrics().height() * linesOfPinCard}));
}

} // namespace batchscope
