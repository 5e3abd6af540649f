#include "widgets/pages/overview/overviewpage.h"

#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/integrationsfigure.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/charts/figures/nodeloadfigure.h"
#include "widgets/charts/measurepicker.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/twolinelist.h"
#include "widgets/pages/overview/headlinestrip.h"
#include "widgets/pages/overview/longestwaitscard.h"

#include <QGridLayout>
#include <QMenu>
#include <QToolButton>

namespace batchscope {

OverviewPage::OverviewPage(Timeline &timeline)
    : m_headlines(new HeadlineStrip(timeline)),
      m_jobsCard(new FigureCard(JobsFigure(JobSums()))),
      m_integrationsCard(new FigureCard(IntegrationsFigure({}, {}))),
      m_nodeLoadCard(new FigureCard(NodeLoadFigure(NodeSurvey()))),
      m_measure(new MeasurePicker),
      m_longestWaits(new LongestWaitsCard),
      m_attentionList(new TwoLineList),
      m_allWell(makeLabel({}, "muted")),
      m_wake(new QToolButton),
      m_snooze(new QToolButton)
{
    m_nodeLoadCard->addControl(m_measure);
    connect(m_measure, &MeasurePicker::chosen, this, &OverviewPage::showNodeLoad);
    for (const FigureCard *card : {m_jobsCard, m_integrationsCard, m_nodeLoadCard})
        adopt(*card);

    auto *grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(10);
    grid->addWidget(m_headlines, 0, 0, 1, 3);
    auto *lists = new QVBoxLayout;
    lists->addWidget(makeAttentionCard(), 1);
    lists->addWidget(m_longestWaits);
    grid->addLayout(lists, 1, 0, 2, 1);
    grid->addWidget(m_nodeLoadCard, 1, 1, 1, 2);
    grid->addWidget(m_jobsCard, 2, 1);
    grid->addWidget(m_integrationsCard, 2, 2);
    for (int column = 0; const int stretch : {12, 10, 9})
        grid->setColumnStretch(column++, stretch);
    grid->setRowStretch(1, 1);
    grid->setRowStretch(2, 1);
    // Give the lower charts enough height for their rows. On a very low screen, the page scrolls instead.
    grid->setRowMinimumHeight(2, fontMetrics().height() * 13);
}

HeadlineTrends OverviewPage::trends() const
{
    return m_headlines->trends();
}

void OverviewPage::showNodeLoad()
{
    m_nodeLoadCard->setFigure(
        m_survey ? std::make_shared<NodeLoadFigure>(*m_survey, NodeView{m_measure->measure()}) : nullptr);
}

QWidget *OverviewPage::makeAttentionCard()
{
    m_attentionList->setObjectName(u"attention"_s);
    m_attentionList->setAccessibleName(tr("Needs attention"));
    m_attentionList->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_allWell->setAlignment(Qt::AlignCenter);

    QFrame *card = makeCard();
    QLabel *heading = makeLabel(tr("Needs attention"), "heading");
    heading->setContentsMargins(8, 0, 0, 0);
    auto *layout = new QVBoxLayout(card);
    layout->setContentsMargins(8, 10, 12, 8);
    heading->setMinimumHeight(m_snooze->sizeHint().height());
    m_attentionList->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_attentionList, &QWidget::customContextMenuRequested, this, &OverviewPage::offerSnooze);
    connect(m_wake, &QToolButton::clicked, this, &OverviewPage::wakeWanted);
    m_wake->setAccessibleName(tr("Show hidden findings"));
    auto *kinds = new QMenu(this);
    m_snooze->setText(tr("Snooze"));
    m_snooze->setMenu(kinds);
    m_snooze->setPopupMode(QToolButton::InstantPopup);
    connect(kinds, &QMenu::aboutToShow, this, [this, kinds] {
        qDeleteAll(kinds->findChildren<QMenu *>());
        for (const AttentionItem &item : m_attention) {
            if (!item.findings.isEmpty())
                addSnoozeActions(*kinds->addMenu(asButtonText(item.title)), item.findings);
        }
    });
    auto *header = new QHBoxLayout;
    header->addWidget(heading, 1);
    header->addWidget(m_wake);
    header->addWidget(m_snooze);
    layout->addLayout(header);
    layout->addWidget(m_attentionList, 1);
    layout->addWidget(m_allWell, 1);
    return card;
}

void OverviewPage::offerSnooze(QPoint position)
{
    const auto row = size_t(m_attentionList->indexAt(position).row());
    if (row >= m_attention.size() || m_attention[row].findings.isEmpty() || m_snooze->isHidden())
        return;
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addSnoozeActions(*menu, m_attention[row].findings);
    menu->popup(m_attentionList->mapToGlobal(position));
}

void OverviewPage::addSnoozeActions(QMenu &menu, const QStringList &findings)
{
    for (const auto &[text, length] : {std::pair<QString, Duration>(tr("Snooze for an &hour"), 1h),
                                       {tr("Snooze for a &day"), 24h},
                                       {tr("&Ignore"), std::chrono::years(100)}})
        menu.addAction(text, this,
                       [this, findings, length = length] { emit snoozeWanted(findings, length); });
}

void OverviewPage::setAnalyses(const AnalysisPtr &analysis, const AnalysisPtr &ofNodes)
{
    const Analysis none;
    const Analysis &shown = analysis ? *analysis : none;
    m_headlines->setAnalysis(analysis);

    m_jobsCard->setFigure(analysis ? std::make_shared<JobsFigure>(shown.jobSums()) : nullptr);
    m_integrationsCard->setFigure(
        analysis ? std::make_shared<IntegrationsFigure>(shown.jobSums(), shown.integrations) : nullptr);
    m_measure->suit(ofNodes ? ofNodes->nodeTotals : NodeTotals());
    m_survey = ofNodes ? std::optional(ofNodes->nodeSurvey()) : std::nullopt;
    showNodeLoad();
    showAttention(shown);
    m_longestWaits->setWaits(shown.longestWaits, shown.at);
}

void OverviewPage::showAttention(const Analysis &analysis)
{
    m_attention = analysis.attention;
    std::vector<TwoLineList::Row> rows;
    rows.reserve(m_attention.size());
    for (const AttentionItem &item : m_attention)
        rows.push_back({item.title, item.detail, item.tag,
                        item.severity == AttentionItem::Severity::Fault ? Tone::Fault : Tone::Warning,
                        item.drilldown, item.subject});
    m_attentionList->setRows(rows);
    qsizetype hidden = std::ssize(analysis.findings.rows);
    for (const AttentionItem &item : m_attention)
        hidden -= item.findings.size();
    m_wake->setText(tr("Show %1 hidden").arg(hidden));
    m_wake->setVisible(hidden > 0);
    m_snooze->setVisible(!analysis.isPast && hidden < std::ssize(analysis.findings.rows));
    m_attentionList->setVisible(!rows.empty());
    m_allWell->setVisible(rows.empty());
    m_allWell->setText(analysis.isPast        ? tr("Nothing needed attention.")
                       : analysis.isSettled() ? tr("Nothing needs attention.")
                                              : tr("Loading…"));
}

} // namespace batchscope
