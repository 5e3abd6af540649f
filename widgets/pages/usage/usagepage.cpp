#include "widgets/pages/usage/usagepage.h"

#include "models/support/background.h"
#include "widgets/kit/controls.h"

#include <QDate>
#include <QLineEdit>

namespace batchscope {

namespace {

std::vector<PeriodPicker::Preset> usagePresets()
{
    using Preset = PeriodPicker::Preset;
    const auto lastWeek = [](QDate today) {
        return std::pair(u"7d"_s, today.addDays(1 - today.dayOfWeek()).toString(Qt::ISODate));
    };
    return {Preset::last(tr("Last 24 h"), u"24h"_s),
            Preset::last(tr("Last 7 days"), u"7d"_s),
            {tr("Last calendar week"), lastWeek},
            Preset::last(tr("Last 30 days"), u"30d"_s)};
}

} // namespace

UsagePage::UsagePage(Fetch fetch, Clock clock)
    : TablePage(u"usagePage"_s, usageTable(nullptr), tr("Filter")),
      m_fetch(std::move(fetch)),
      m_clock(std::move(clock)),
      m_card(new FigureCard(UsageFigure(nullptr, m_grouping))),
      m_period(new PeriodPicker(u"usage"_s, usagePresets(), 1, m_clock)),
      m_teamField(makeField(u"teamLabel"_s, tr("Team label, else namespace"), 30)),
      m_score(makeParagraph("muted")),
      m_answer([this] { showAnswer(); })
{
    view().setAccessibleName(tr("Usage"));

    adopt(*m_card);

    m_card->addControl(new Segments(tr("Group by"), {tr("Team"), tr("Framework"), tr("Queue"), tr("Context")},
                                    0, [this](int index) {
                                        m_grouping = UsageGrouping(index);
                                        ask();
                                    }));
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
    addAbove(makeRow({m_period, scope, nullptr, m_teamField}));
}

void UsagePage::setAnalysis(const AnalysisPtr &analysis)
{
    m_namespaces = analysis ? analysis->settings.namespaces : QStringList();
    m_contextsOpened += analysis ? 0 : 1;
    ask();
}

void UsagePage::setTeamLabel(const QString &label)
{
    m_teamLabel = label;
    m_teamField->setText(label);
    ask();
}

void UsagePage::showEvent(QShowEvent *event)
{
    TablePage::showEvent(event);
    ask();
}

void UsagePage::ask()
{
    const QStringList subject =
        m_namespaces + QStringList{m_period->choice(), QString::number(int(m_grouping)), m_teamLabel,
                                   QString::number(m_wholeFleet ? -1 : m_contextsOpened)};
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
    m_card->setFigure(std::make_shared<UsageFigure>(usage, m_grouping));
    m_score->setText(usage ? usage->forecasts.describe() : QString());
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
