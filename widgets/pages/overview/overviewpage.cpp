#include "widgets/pages/overview/overviewpage.h"

#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/integrationsfigure.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/charts/figures/nodeloadfigure.h"
#include "widgets/charts/timecard.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/twolinelist.h"
#include "widgets/pages/overview/headlinestrip.h"

#include <QGridLayout>
#include <QMenu>
#include <QToolButton>

namespace batchscope {

OverviewPage::OverviewPage(Timeline &timeline)
    : m_timeline(timeline),
      m_grid(new QGridLayout),
      m_headlines(new HeadlineStrip),
      m_attentionList(new TwoLineList),
      m_allWell(makeLabel({}, "muted")),
      m_wake(new QToolButton),
      m_snooze(new QToolButton)
{
    m_cards = {new FigureCard(std::make_unique<JobsFigure>()),
               new FigureCard(std::make_unique<IntegrationsFigure>()), makeNodeLoadCard()};
    for (const FigureCard *card : m_cards)
        adopt(*card);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(makeScrolling(m_grid));
    m_grid->setSpacing(12);
    m_grid->addWidget(m_headlines, 0, 0, 1, 2);
    m_grid->addWidget(m_cards[0], 1, 0);
    m_grid->addWidget(m_cards[1], 1, 1);
    m_grid->addWidget(m_cards[2], 2, 0);
    m_grid->addWidget(makeAttentionCard(), 2, 1);
    m_grid->setColumnStretch(0, 4);
    m_grid->setColumnStretch(1, 3);
    m_grid->setRowStretch(1, 1);
    m_grid->setRowStretch(2, 1);
}

FigureCard *OverviewPage::makeNodeLoadCard()
{
    auto owned = std::make_unique<NodeLoadFigure>();
    NodeLoadFigure *figure = owned.get();
    auto *card = new FigureCard(std::move(owned));
    card->addControl(
        makeSegments({tr("CPU"), tr("Memory"), tr("GPUs held"), tr("GPU use")}, 0, [card, figure](int index) {
            figure->view().measure = Measure(index);
            card->redraw();
        }));
    return card;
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

void OverviewPage::showPins(const QList<SeriesQuery> &pins)
{
    if (std::exchange(m_pins, pins) == pins)
        return;
    qDeleteAll(std::exchange(m_pinnedCards, {}));
    constexpr int firstRow = 3;
    for (int index = 0; const SeriesQuery &pin : pins) {
        auto *card = new TimeCard(m_timeline, chartOf(pin));
        auto *unpin = new QToolButton;
        unpin->setText(tr("Unpin"));
        card->addControl(unpin);
        connect(unpin, &QToolButton::clicked, this, [this, pin] { emit pinToggled(pin); });
        connect(card, &FigureCard::exported, this, &Page::outcomeReady);
        const bool isAlone = index % 2 == 0 && index + 1 == pins.size();
        m_grid->addWidget(card, firstRow + index / 2, index % 2, 1, isAlone ? 2 : 1);
        m_pinnedCards.push_back(card);
        ++index;
    }
    // The page scrolls rather than squeezing its own charts.
    for (const int row : {1, 2})
        m_grid->setRowMinimumHeight(row, pins.isEmpty() ? 0 : fontMetrics().height() * 18);
}

void OverviewPage::setAnalysis(const AnalysisPtr &analysis)
{
    // With a temporary in one branch, the other would copy every row.
    const Analysis none;
    m_headlines->setAnalysis(analysis ? *analysis : none);
    for (FigureCard *card : m_cards)
        card->setAnalysis(analysis);

    showPins(analysis ? analysis->pins : QList<SeriesQuery>());
    for (FigureCard *card : m_pinnedCards)
        card->setAnalysis(analysis);

    m_attention = analysis ? analysis->attention : std::vector<AttentionItem>();
    std::vector<TwoLineList::Row> rows;
    rows.reserve(m_attention.size());
    for (const AttentionItem &item : m_attention)
        rows.push_back({item.title, item.detail, item.tag,
                        item.severity == AttentionItem::Severity::Fault ? Tone::Fault : Tone::Warning});
    m_attentionList->setRows(rows);
    qsizetype hidden = analysis ? std::ssize(analysis->findings.rows) : 0;
    for (const AttentionItem &item : m_attention)
        hidden -= item.findings.size();
    m_wake->setText(tr("Show %1 hidden").arg(hidden));
    m_wake->setVisible(hidden > 0);
    m_snooze->setVisible(analysis && hidden < std::ssize(analysis->findings.rows));
    m_attentionList->setVisible(!rows.empty());
    m_allWell->setVisible(rows.empty());
    m_allWell->setText(analysis && analysis->isSettled()
                           ? tr("No finding, failing source, troubled node or long wait.")
                           : tr("Loading…"));
}

} // namespace batchscope
