#include "widgets/pages/usage/usagepage.h"

#include "models/support/background.h"
#include "widgets/charts/figures/demandfigure.h"
#include "widgets/kit/controls.h"

#include <QComboBox>
#include <QDate>
#include <QLineEdit>

namespace batchscope {

UsagePage::UsagePage(Fetch fetch, Clock clock)
    : TablePage(u"usagePage"_s, usageTable(nullptr), tr("Filter")),
      m_fetch(std::move(fetch)),
      m_clock(std::move(clock)),
      m_card(new FigureCard(UsageFigure(nullptr, m_grouping))),
      m_period(new PeriodPicker(u"usage"_s, PeriodPicker::usagePresets(), 1, m_clock)),
      m_groupingBox(makeComboBox(u"usageGrouping"_s, tr("Group by"))),
      m_teamField(makeField(u"teamLabel"_s, tr("Team label, else namespace"), 30)),
      m_score(makeParagraph("muted")),
      m_answer([this] { showAnswer(); })
{
    view().setAccessibleName(tr("Usage"));

    adopt(*m_card);

    m_card->addControl(
        new Segments(tr("Chart"), {tr("GPU-hours"), tr("Capacity"), tr("Demand")}, 0, [this](int index) {
            m_shown = Shown(index);
            showAnswer();
        }));
    for (const UsageGrouping by : {UsageGrouping::Team, UsageGrouping::Owner, UsageGrouping::GpuModel,
                                   UsageGrouping::Framework, UsageGrouping::Queue, UsageGrouping::Context})
        m_groupingBox->addItem(tr("By %1").arg(nounOf(by)), int(by));
    connect(m_groupingBox, &QComboBox::currentIndexChanged, this, [this] {
        m_grouping = UsageGrouping(m_groupingBox->currentData().toInt());
        ask();
    });
    addPane(m_card);
    m_score->setObjectName(u"forecastScore"_s);
    m_score->hide();
    addBelow(m_score);

    connect(m_period, &PeriodPicker::changed, this, &UsagePage::ask);
    connect(m_teamField, &QLineEdit::editingFinished, this, [this] {
        if (m_teamField->text().trimmed() != m_teamLabel)
            emit teamLabelChosen(m_teamField->text().trimmed());
    });
    QWidget *scope = new Segments(tr("Clusters"), {tr("This context"), tr("Fleet")}, 0, [this](int index) {
        m_wholeFleet = index == 1;
        ask();
    });
    addAbove(makeRow({m_period, scope, m_groupingBox, nullptr, m_teamField}));
}

void UsagePage::setAnalysis(const AnalysisPtr &analysis)
{
    m_namespaces = analysis ? analysis->settings.namespaces : QStringList();
    m_contextsOpened += analysis ? 0 : 1;
    ask();
}

void UsagePage::setPreferences(const Preferences &preferences)
{
    const QString &label = preferences.teamLabel;
    m_prices = preferences.prices;
    m_teamLabel = label;
    m_teamField->setText(label);
    ask();
}

void UsagePage::narrowTo(const Drilldown &drilldown)
{
    if (const auto by = int(usageGroupingKeys().indexOf(drilldown.by)); by >= 0)
        m_groupingBox->setCurrentIndex(m_groupingBox->findData(by));
    if (!drilldown.since.isEmpty())
        m_period->setEnds({drilldown.since, drilldown.until});
    TablePage::narrowTo(drilldown);
}

Drilldown UsagePage::place() const
{
    Drilldown here = TablePage::place();
    here.by = usageGroupingKeys().at(int(m_grouping));
    std::tie(here.since, here.until) = m_period->ends();
    return here;
}

void UsagePage::showEvent(QShowEvent *event)
{
    TablePage::showEvent(event);
    ask();
}

void UsagePage::ask()
{
    const QStringList subject =
        m_namespaces + QStringList{m_period->choice(), QString::number(int(m_grouping)),
                                   m_teamLabel,        m_prices.toText(),
                                   m_prices.currency,  QString::number(m_wholeFleet ? -1 : m_contextsOpened)};
    m_answer.follow(
        isVisible() ? subject.join(u'\n') : QString(),
        [this] {
            const Result<Period> period = m_period->period();
            if (period)
                return m_fetch({*period, m_grouping, m_teamLabel, m_namespaces}, m_wholeFleet);

            return readyFuture(
                std::make_shared<const Usage>(Usage{.at = m_clock(), .problem = period.error().message}));
        },
        1min);
}

void UsagePage::showAnswer()
{
    const UsagePtr usage = m_answer.answer().value_or(nullptr);
    showRows(usageTable(usage), summarise(usage));
    const bool hasPrices = usage && !usage->query.prices.gpuHour.isEmpty();
    for (const QString &key : {u"Cost"_s, u"Cost of idle hours"_s, u"Cost of lost hours"_s})
        view().columns().setApplies(view().columnWithKey(key), hasPrices);

    for (const auto &[key, figure] : {std::pair(u"Jobs run, change %"_s, &UsageFigures::jobsRun),
                                      {u"GPU-hours, change %"_s, &UsageFigures::gpuHours}})
        view().columns().setApplies(view().columnWithKey(key), usage && usage->total.changes.*figure);
    if (m_shown == Shown::Hours)
        m_card->setFigure(std::make_shared<UsageFigure>(usage, m_grouping));
    else if (m_shown == Shown::Capacity)
        m_card->setFigure(std::make_shared<CapacityFigure>(usage));
    else
        m_card->setFigure(std::make_shared<DemandFigure>(usage));

    m_score->setText(usage ? QString(usage->unanswered + u' ' + usage->forecasts.describe()).trimmed()
                           : QString());
    m_score->setHidden(m_score->text().isEmpty());
}

TablePage::Summary UsagePage::summarise(const UsagePtr &usage)
{
    if (!usage)
        return {{}, tr("Loading…")};
    const QString &problem = usage->problem;
    return problem.isEmpty() ? Summary{usage->describeTotal(), tr("Nothing ran in the time recorded.")}
                             : Summary{{}, problem};
}

} // namespace batchscope
