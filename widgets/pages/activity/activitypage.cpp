#include "widgets/pages/activity/activitypage.h"

#include "widgets/charts/rangebox.h"
#include "widgets/kit/controls.h"
#include "widgets/pages/activity/activitytotals.h"

#include <QComboBox>
#include <QGridLayout>

namespace batchscope {

ActivityPage::ActivityPage(Timeline &timeline, EventsDialog::Fetch fetchEvents)
    : m_totals(new ActivityTotals(timeline, std::move(fetchEvents)))
{
    connect(m_totals, &ActivityTotals::exported, this, &Page::outcomeReady);

    auto *grid = new QGridLayout;
    grid->setSpacing(12);
    grid->addWidget(m_totals, 0, 0, 1, 2);
    for (const TimeChart &chart : activityCharts(m_choice)) {
        const int index = int(m_cards.size());
        m_cards.push_back(new TimeCard(timeline, chart));
        adopt(*m_cards.back());
        grid->addWidget(m_cards.back(), 1 + index / 2, index % 2);
    }
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(10);
    layout->addLayout(makeControls(timeline));
    layout->addWidget(makeScrolling(grid), 1);
}

QHBoxLayout *ActivityPage::makeControls(Timeline &timeline)
{
    QStringList events;
    for (const QString &event : jobEventNames())
        events.append(capitalised(event));
    auto *controls = new QHBoxLayout;
    controls->setSpacing(18);
    controls->addWidget(makeRangeBox(timeline));
    controls->addWidget(new Segments(tr("Event"), events, 0, [this](int index) {
        m_choice.event = jobEventNames().at(index);
        showChoice();
    }));
    controls->addWidget(
        new Segments(tr("Group by"), {tr("By framework"), tr("By namespace")}, 0, [this](int index) {
            m_choice.groupBy = index == 0 ? u"resource"_s : u"job_namespace"_s;
            showChoice();
        }));
    controls->addWidget(
        new Segments(tr("Percentile of the times"), {tr("p50"), tr("p95")}, 1, [this](int index) {
            m_choice.quantile = index == 0 ? 0.5 : 0.95;
            showChoice();
        }));
    auto *hint = new ElidedLabel("muted");
    hint->setText(tr("Drag to zoom"));
    hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    controls->addWidget(hint, 1);
    return controls;
}

void ActivityPage::showChoice()
{
    for (size_t i = 0; const TimeChart &chart : activityCharts(m_choice))
        m_cards.at(i++)->setChart(chart);
}

void ActivityPage::setAnalysis(const AnalysisPtr &analysis)
{
    m_totals->setScope(scopeOf(analysis));
    for (TimeCard *card : m_cards)
        card->setScope(scopeOf(analysis));
}

} // namespace batchscope
