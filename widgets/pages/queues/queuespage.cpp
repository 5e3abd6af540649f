#include "widgets/pages/queues/queuespage.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/charts/figurecard.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/saving.h"

#include <QAbstractButton>
#include <QHBoxLayout>
#include <QHeaderView>

namespace batchscope {

QueuesPage::QueuesPage()
    : TablePage(u"queuesPage"_s, queueMembersTable({}, {}), 1, tr("Filter by job, or queue:NAME")),
      m_card(new FigureCard(QueuesFigure({}, {}))),
      m_flavors(new RowsView(u"flavors"_s, flavorsTable({}), 0)),
      m_flavorsCard(makeCard())
{
    view().setAccessibleName(tr("Jobs in queues"));
    view().sortByColumn(-1, Qt::AscendingOrder);
    m_card->addControl(makeSegments({tr("GPUs"), tr("All resources")}, 0, [this](int index) {
        m_resources = QueuesFigure::Resources(index);
        showChart();
    }));
    connect(m_card, &FigureCard::drilled, this, &QueuesPage::narrowTo);
    connect(m_card, &FigureCard::exported, this, &Page::outcomeReady);
    connect(m_card, &FigureCard::pinWanted, this, &Page::pinWanted);
    auto *inScroll = new QVBoxLayout;
    inScroll->addWidget(m_card);
    m_scrolling = makeScrolling(inScroll);

    m_flavors->setAccessibleName(tr("GPU flavors"));
    m_flavors->sortByColumn(0, Qt::AscendingOrder);
    auto *inCard = new QHBoxLayout(m_flavorsCard);
    inCard->setContentsMargins(6, 4, 6, 4);
    inCard->addWidget(m_flavors);
    inCard->addWidget(makeCsvButton(
                          u"flavors"_s, [this] { return m_flavors->rows().sheet(); },
                          std::bind_front(&Page::outcomeReady, this)),
                      0, Qt::AlignTop);
    addAbove(m_flavorsCard);
    addAbove(m_scrolling);
}

void QueuesPage::setAnalysis(const AnalysisPtr &analysis)
{
    if (analysis) {
        m_from = analysis->provenance();
        m_queues = analysis->queues;
        showRows(queueMembersTable(*analysis, analysis->queueMembers),
                 {countJobs(std::ssize(analysis->queueMembers), analysis->jobSums()),
                  explainEmpty(analysis->source(u"jobs.batch"),
                               tr("No job that can be read holds quota or waits for it."))});
        m_flavors->rows().setTable(flavorsTable(analysis->flavors));
    } else {
        m_from.reset();
        m_queues = {};
        clearRows();
        m_flavors->rows().clear();
    }
    showChart();

    const int flavors = analysis ? int(analysis->flavors.size()) : 0;
    m_flavors->setFixedHeight(m_flavors->verticalHeader()->defaultSectionSize() * (1 + std::min(flavors, 3)) +
                              2);
    m_flavorsCard->setVisible(flavors > 0);
}

void QueuesPage::showChart()
{
    const auto figure = m_from ? std::make_shared<QueuesFigure>(*m_from, m_queues, m_resources) : nullptr;
    m_card->setFigure(figure);

    const int line = fontMetrics().height();
    const int wanted =
        std::max(m_card->sizeFor({0, figure ? figure->wantedHeight() : 0}).height(), 13 * line);
    m_card->setMinimumHeight(wanted);
    m_scrolling->setFixedHeight(std::min(wanted, 19 * line));
}

} // namespace batchscope
