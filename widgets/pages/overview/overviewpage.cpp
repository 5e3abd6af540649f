#include "widgets/pages/overview/overviewpage.h"

#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/integrationsfigure.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/charts/figures/nodeloadfigure.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/twolinelist.h"
#include "widgets/pages/overview/headlinestrip.h"

#include <QGridLayout>
#include <QMenu>
#include <QToolButton>

namespace batchscope {

OverviewPage::OverviewPage()
    : m_grid(new QGridLayout),
      m_headlines(new HeadlineStrip),
      m_jobsCard(new FigureCard(JobsFigure(JobSums()))),
      m_integrationsCard(new FigureCard(IntegrationsFigure({}, {}))),
      m_nodeLoadCard(new FigureCard(NodeLoadFigure(NodeSurvey()))),
      m_attentionList(new TwoLineList),
      m_allWell(makeLabel({}, "muted")),
      m_wake(new QToolButton),
      m_snooze(new QToolButton)
{
    m_nodeLoadCard->addControl(
        makeSegments({tr("CPU"), tr("Memory"), tr("GPUs held"), tr("GPU use")}, 0, [this](int index) {
            m_nodeView.measure = Measure(index);
            showNodeLoad();
        }));
    for (const FigureCard *card : {m_jobsCard, m_integrationsCard, m_nodeLoadCard})
        adopt(*card);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(makeScrolling(m_grid));
    m_grid->setSpacing(12);
    m_grid->addWidget(m_headlines, 0, 0, 1, 2);
    m_grid->addWidget(m_jobsCard, 1, 0);
    m_grid->addWidget(m_integrationsCard, 1, 1);
    m_grid->addWidget(m_nodeLoadCard, 2, 0);
    m_grid->addWidget(makeAttentionCard(), 2, 1);
    m_grid->setColumnStretch(0, 4);
    m_grid->setColumnStretch(1, 3);
    m_grid->setRowStretch(1, 1);
    m_grid->setRowStretch(2, 1);
}

void OverviewPage::showNodeLoad()
{
    m_nodeLoadCard->setFigure(m_survey ? std::make_shared<NodeLoadFigure>(*m_survey, m_nodeView) : nullptr);
}

QWidget *OverviewPage::makeAttentionCard()
{
    m_attentionList->setObjectName(u"attention"_s);
    m_attentionList->setAccessibleName(tr("Needs attention"));
    m_attentionList->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_allWell->setAlignment(Qt::AlignCenter);
    const auto follow = [this](const QModelIndex &index) {
        m_attentionList->clearSelection();
        emit drilled(Drilldown(m_attention.at(size_t(index.row())).drilldown));
    };
    connect(m_attentionList, &QListView::clicked, this, follow);
    connect(m_attentionList, &QListView::activated, this, follow);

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
    if (row >= m_attention.size() || m_attention[row].findings.isEmpty())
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

void OverviewPage::setAnalysis(const AnalysisPtr &analysis)
{
    const Analysis none;
    const Analysis &shown = analysis ? *analysis : none;
    m_headlines->setAnalysis(shown);
    m_jobsCard->setFigure(analysis ? std::make_shared<JobsFigure>(shown.jobSums()) : nullptr);
    m_integrationsCard->setFigure(
        analysis ? std::make_shared<IntegrationsFigure>(shown.jobSums(), shown.integrations) : nullptr);
    m_survey = analysis ? std::optional(shown.nodeSurvey()) : std::nullopt;
    showNodeLoad();

    showAttention(shown);
}

void OverviewPage::showAttention(const Analysis &analysis)
{
    m_attention = analysis.attention;
    std::vector<TwoLineList::Row> rows;
    rows.reserve(m_attention.size());
    for (const AttentionItem &item : m_attention)
        rows.push_back({item.title, item.detail, item.tag,
                        item.severity == AttentionItem::Severity::Fault ? Tone::Fault : Tone::Warning});
    m_attentionList->setRows(rows);
    qsizetype hidden = std::ssize(analysis.findings.rows);
    for (const AttentionItem &item : m_attention)
        hidden -= item.findings.size();
    m_wake->setText(tr("Show %1 hidden").arg(hidden));
    m_wake->setVisible(hidden > 0);
    m_snooze->setVisible(hidden < std::ssize(analysis.findings.rows));
    m_attentionList->setVisible(!rows.empty());
    m_allWell->setVisible(rows.empty());
    m_allWell->setText(analysis.isSettled() ? tr("No finding, failing source, troubled node or long wait.")
                                            : tr("Loading…"));
}

} // namespace batchscope
