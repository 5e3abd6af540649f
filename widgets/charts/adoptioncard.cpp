#include "widgets/charts/adoptioncard.h"

#include "models/history/pastadoption.h"
#include "models/support/background.h"

namespace batchscope {

namespace {

std::vector<PeriodPicker::Preset> adoptionPresets()
{
    using Preset = PeriodPicker::Preset;
    const auto thisQuarter = [](QDate today) {
        return std::pair(QDate(today.year(), (today.month() - 1) / 3 * 3 + 1, 1).toString(Qt::ISODate),
                         QString());
    };
    return {Preset::last(tr("Last 24 h"), u"24h"_s),    Preset::last(tr("Last 7 days"), u"7d"_s),
            Preset::last(tr("Last 30 days"), u"30d"_s), Preset::last(tr("Last 90 days"), u"90d"_s),
            {tr("This quarter"), thisQuarter},          Preset::last(tr("Last year"), u"365d"_s),
            Preset::last(tr("Last 2 years"), u"730d"_s)};
}

constexpr int usualAdoptionPreset = 3;

} // namespace

AdoptionCard::AdoptionCard(const QString &name, Fetch fetch, const Clock &clock)
    : FigureCard(AdoptionFigure(nullptr, AdoptionFigure::Of::Period)),
      m_fetch(std::move(fetch)),
      m_picker(new PeriodPicker(name, adoptionPresets(), usualAdoptionPreset, clock)),
      m_answer([this] { showAnswer(); })
{
    connect(m_picker, &PeriodPicker::changed, this, &AdoptionCard::ask);
    m_refresh.callOnTimeout(this, &AdoptionCard::ask);
}

void AdoptionCard::setSubject(const QString &subject)
{
    m_subject = subject;
    ask();
}

void AdoptionCard::showEvent(QShowEvent * /*event*/)
{
    m_refresh.start(5s);
    ask();
}

void AdoptionCard::ask()
{
    if (!isVisible())
        m_refresh.stop();
    const auto fetch = [this] {
        const Result<Period> period = m_picker->period().and_then(checkAdoptionPeriod);
        return period ? m_fetch(*period)
                      : readyFuture(
                            std::make_shared<const Adoption>(Adoption{.problem = period.error().message}));
    };
    m_answer.follow(isVisible() && !m_subject.isEmpty() ? m_subject + u'\n' + m_picker->choice() : QString(),
                    fetch, 15s);
}

void AdoptionCard::showAnswer()
{
    const auto figure = std::make_shared<AdoptionFigure>(adoption(), AdoptionFigure::Of::Period);
    setFigure(figure);
    // Keep the card's size while the figures load, so that the page does not jump.
    if (adoption())
        setMinimumSize(sizeFor(figure->leastArea()));
    emit answered();
}

} // namespace batchscope
