#include "widgets/pages/overviewpage.h"

#include "widgets/controls.h"
#include "widgets/figurecard.h"
#include "widgets/figures/integrationsfigure.h"
#include "widgets/figures/jobsfigure.h"
#include "widgets/figures/nodeloadfigure.h"
#include "widgets/headlinestrip.h"
#include "widgets/twolinelist.h"

#include <QButtonGroup>
#include <QGridLayout>
#include <QToolButton>

namespace batchscope {

OverviewPage::OverviewPage()
    : m_headlines(new HeadlineStrip), m_attentionList(new TwoLineList), m_allWell(makeLabel({}, "muted"))
{
    m_cards = {new FigureCard(std::make_unique<JobsFigure>()),
               new FigureCard(std::make_unique<IntegrationsFigure>()), makeNodeLoadCard()};
    for (const FigureCard *card : m_cards) {
        connect(card, &FigureCard::drilled, this, &OverviewPage::drilled);
        connect(card, &FigureCard::exported, this, &OverviewPage::exported);
    }

    auto *grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(12);
    grid->addWidget(m_headlines, 0, 0, 1, 2);
    grid->addWidget(m_cards[0], 1, 0);
    grid->addWidget(m_cards[1], 1, 1);
    grid->addWidget(m_cards[2], 2, 0);
    grid->addWidget(makeAttentionCard(), 2, 1);
    grid->setColumnStretch(0, 4);
    grid->setColumnStretch(1, 3);
    grid->setRowStretch(1, 1);
    grid->setRowStretch(2, 1);
}

FigureCard *OverviewPage::makeNodeLoadCard()
{
    auto owned = std::make_unique<NodeLoadFigure>();
    NodeLoadFigure *figure = owned.get();
    auto *card = new FigureCard(std::move(owned));
    auto *group = new QButtonGroup(card);
    for (const auto &[measure, text] :
         {std::pair(Measure::Cpu, tr("CPU")), std::pair(Measure::Memory, tr("Memory")),
          std::pair(Measure::Gpu, tr("GPU"))}) {
        auto *button = new QToolButton;
        button->setText(text);
        button->setCheckable(true);
        button->setChecked(measure == Measure::Cpu);
        group->addButton(button, int(measure));
        card->addControl(button);
    }
    connect(group, &QButtonGroup::idClicked, card, [card, figure](int id) {
        figure->setMeasure(Measure(id));
        card->redraw();
    });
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
        emit drilled(m_attention.at(size_t(index.row())).drilldown);
    };
    connect(m_attentionList, &QListView::clicked, this, follow);
    connect(m_attentionList, &QListView::activated, this, follow);

    QFrame *card = makeCard();
    QLabel *heading = makeLabel(tr("Needs attention"), "heading");
    heading->setContentsMargins(8, 0, 0, 0);
    auto *layout = new QVBoxLayout(card);
    layout->setContentsMargins(8, 14, 8, 8);
    layout->addWidget(heading);
    layout->addWidget(m_attentionList, 1);
    layout->addWidget(m_allWell, 1);
    return card;
}

void OverviewPage::setAnalysis(const AnalysisPtr &analysis)
{
    m_headlines->setAnalysis(analysis ? *analysis : Analysis());
    for (FigureCard *card : m_cards)
        card->setAnalysis(analysis);

    m_attention = analysis ? analysis->attention : std::vector<AttentionItem>();
    std::vector<TwoLineList::Row> rows;
    rows.reserve(m_attention.size());
    for (const AttentionItem &item : m_attention)
        rows.push_back({item.title,
                        item.detail,
                        {},
                        item.severity == AttentionItem::Severity::Fault ? Tone::Fault : Tone::Warning});
    m_attentionList->setRows(rows);
    m_attentionList->setVisible(!rows.empty());
    m_allWell->setVisible(rows.empty());
    m_allWell->setText(analysis && analysis->isSettled()
                           ? tr("No failing source, troubled node or long wait.")
                           : tr("Loading…"));
}

} // namespace batchscope
