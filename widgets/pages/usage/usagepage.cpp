#include "widgets/pages/usage/usagepage.h"

#include "models/support/background.h"
#include "widgets/kit/controls.h"

#include <QComboBox>
#include <QDate>
#include <QLineEdit>

namespace batchscope {

namespace {

enum Preset { LastDay, LastSevenDays, LastWeek, LastThirtyDays, Custom };

QLineEdit *makeField(const QString &objectName, const QString &hint, int characters)
{
    auto *field = new QLineEdit;
    field->setObjectName(objectName);
    field->setPlaceholderText(hint);
    field->setAccessibleName(hint);
    field->setFixedWidth(field->fontMetrics().averageCharWidth() * characters);
    return field;
}

} // namespace

UsagePage::UsagePage(Fetch fetch, Clock clock)
    : TablePage(u"usagePage"_s, usageTable(nullptr), 0, tr("Filter")),
      m_fetch(std::move(fetch)),
      m_clock(std::move(clock)),
      m_card(new FigureCard(UsageFigure(nullptr, m_grouping))),
      m_presets(makeComboBox(u"usagePeriod"_s, tr("Period"))),
      m_since(makeField(u"usageSince"_s, tr("Since"), 21)),
      m_until(makeField(u"usageUntil"_s, tr("Until now"), 21)),
      m_teamField(makeField(u"teamLabel"_s, tr("Team label, else namespace"), 30)),
      m_answer([this] { showAnswer(); })
{
    view().setAccessibleName(tr("Usage"));
    view().sortByColumn(-1, Qt::AscendingOrder);
    adopt(*m_card);
    m_card->setFixedHeight(fontMetrics().height() * 18);
    m_card->addControl(
        makeSegments({tr("Team"), tr("Framework"), tr("Queue"), tr("Context")}, 0, [this](int index) {
            m_grouping = UsageGrouping(index);
            ask();
        }));
    addAbove(m_card);

    m_presets->addItems({tr("Last 24 h"), tr("Last 7 days"), tr("Last calendar week"), tr("Last 30 days"),
                         tr("Other period")});
    connect(m_presets, &QComboBox::activated, this, &UsagePage::choosePreset);
    for (QLineEdit *field : {m_since, m_until}) {
        field->setToolTip(tr("A span such as 7d, or a time such as 2026-12-21 or 2026-12-21T09:00"));
        connect(field, &QLineEdit::editingFinished, this, [this] { choosePreset(Custom); });
    }
    connect(m_teamField, &QLineEdit::editingFinished, this, [this] {
        if (m_teamField->text().trimmed() != m_teamLabel)
            emit teamLabelChosen(m_teamField->text().trimmed());
    });
    QWidget *scope = makeSegments({tr("This context"), tr("Fleet")}, 0, [this](int index) {
        m_wholeFleet = index == 1;
        ask();
    });
    addAbove(makeRow({m_presets, m_since, m_until, scope, nullptr, m_teamField}));
    choosePreset(LastSevenDays);
}

void UsagePage::choosePreset(int index)
{
    if (index != Custom) {
        const QDate today = toDateTime(m_clock()).date();
        m_since->setText(index == LastDay ? u"24h"_s : index == LastThirtyDays ? u"30d"_s : u"7d"_s);
        m_until->setText(index == LastWeek ? today.addDays(1 - today.dayOfWeek()).toString(Qt::ISODate)
                                           : QString());
    }
    for (QLineEdit *field : {m_since, m_until})
        field->setVisible(index == Custom);
    m_presets->setCurrentIndex(index);
    m_period = {m_since->text(), m_until->text()};
    ask();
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

void UsagePage::showEvent(QShowEvent * /*event*/)
{
    ask();
}

void UsagePage::ask()
{
    const QStringList subject = m_period + m_namespaces +
                                QStringList{QString::number(int(m_grouping)), m_teamLabel,
                                            QString::number(m_wholeFleet ? -1 : m_contextsOpened)};
    m_answer.follow(
        isVisible() ? subject.join(u'\n') : QString(),
        [this] {
            const Result<Period> period = parsePeriod(m_period.value(0), m_period.value(1), m_clock());
            if (period)
                return m_fetch({*period, m_grouping, m_teamLabel, m_namespaces}, m_wholeFleet);
            const QString problem = QString(period.error().message)
                                        .replace(u"--since"_s, tr("Since"))
                                        .replace(u"--until"_s, tr("Until"));
            return readyFuture(std::make_shared<const Usage>(Usage{.at = m_clock(), .problem = problem}));
        },
        1min);
}

void UsagePage::showAnswer()
{
    const UsagePtr usage = m_answer.answer().value_or(nullptr);
    showRows(usageTable(usage), summarise(usage));
    m_card->setFigure(std::make_shared<UsageFigure>(usage, m_grouping));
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
