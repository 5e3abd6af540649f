#include "widgets/pages/queues/queuespage.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/queuesfigure.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/saving.h"
#include "widgets/pages/queues/queuedetailcard.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QStackedWidget>

namespace batchscope {

QueuesPage::QueuesPage()
    : TablePage(u"quotasPage"_s, queuesTable({}, {}), tr("Filter by queue or cohort")),
      m_listedMembers([this] { showMembers(); }),
      m_cohorts(new RowsView(u"cohorts"_s, cohortsTable({}, {}))),
      m_chart(new FigureCard(QueuesFigure({}, {}))),
      m_flavors(new RowsView(u"flavors"_s, flavorsTable({}))),
      // window.json knows the table of jobs by this name.
      m_jobs(new RowsView(u"queues"_s, queueMembersTable({}, {}), 1)),
      m_totals(new QStackedWidget),
      m_detail(new QueueDetailCard)
{
    view().setAccessibleName(tr("Queues"));
    m_cohorts->setAccessibleName(tr("Cohorts"));
    m_flavors->setAccessibleName(tr("GPU flavors"));
    m_flavors->setEmptyText(tr("No queue of Kueue has quota for GPUs."));
    m_jobs->setAccessibleName(tr("Jobs in queues"));

    adopt(*m_chart);
    addPane(m_totalsPane = makeTotals());
    addPane(m_detail);
    connectDetail(*m_detail, [this] { showChosenQueue(); });
}

QWidget *QueuesPage::makeTotals()
{
    for (QWidget *card : std::initializer_list<QWidget *>{makeTableCard(m_cohorts), m_chart,
                                                          makeTableCard(m_flavors), makeTableCard(m_jobs)})
        m_totals->addWidget(card);
    auto *choice = new Segments(tr("Totals"),
                                {tr("Cohorts"), tr("Quota chart"), tr("GPU flavors"), tr("Jobs in queues")},
                                0, [this](int index) {
                                    m_shown = Totals(index);
                                    m_totals->setCurrentIndex(index);
                                    askForMembers();
                                    showTotals();
                                });
    QWidget *row = makeRow({choice, nullptr});
    for (RowsView *totals : {m_cohorts, m_flavors, m_jobs}) {
        QWidget *save = makeCsvButton(
            totals->objectName(), [totals] { return totals->rows().sheet(); },
            std::bind_front(&Page::outcomeReady, this));
        row->layout()->addWidget(save);
        const auto follow = [this, save, totals] {
            save->setVisible(m_totals->currentWidget()->isAncestorOf(totals));
        };
        follow();
        connect(m_totals, &QStackedWidget::currentChanged, save, follow);
    }
    auto *pane = new QWidget;
    auto *layout = new QVBoxLayout(pane);
    layout->setContentsMargins({});
    layout->addWidget(row);
    layout->addWidget(m_totals, 1);
    return pane;
}

void QueuesPage::setAnalysis(const AnalysisPtr &analysis)
{
    m_from = analysis ? std::optional(analysis->provenance()) : std::nullopt;
    m_queues = analysis ? analysis->queues : Listing<QueueRow>();
    m_members = analysis ? analysis->queueMembers : QueueMembers();
    m_areMembersNewer = true;
    askForMembers();
    m_jobs->setEmptyText(knowsMembers()
                             ? tr("No job that can be read holds quota in these queues, or waits for it.")
                             : tr("The jobs are still loading."));
    if (!knowsMembers())
        m_jobs->rows().clear();
    if (!analysis) {
        clearRows();
        for (RowsView *totals : {m_cohorts, m_flavors, m_jobs})
            totals->rows().clear();
        m_chart->setFigure(nullptr);
        return;
    }
    const std::vector<const Source *> sources = analysis->queueSources();
    const auto installed =
        std::ranges::find_if(sources, [](const Source *one) { return one->state != SourceState::Absent; });
    const QString whenEmpty =
        installed == sources.end()
            ? tr("There are no queues, since none of Kueue, Volcano and KAI is installed.")
            : explainEmpty(**installed, tr("This cluster has no queue."));
    showRows(
        queuesTable(*analysis, m_queues.rows),
        {m_queues.coverage == Coverage::None
             ? QString()
             : qualified(countOf(std::ssize(m_queues.rows), "queue", "queues"), m_queues.coverage, sources),
         whenEmpty});
    m_cohorts->rows().setTable(cohortsTable(*analysis, analysis->cohorts));
    m_flavors->rows().setTable(flavorsTable(analysis->flavors));
    showTotals();
}

void QueuesPage::applyFilter()
{
    TablePage::applyFilter();
    showTotals();
}

void QueuesPage::showTotals()
{
    // Only the totals that are shown are made, since they can be long.
    if (!m_from || m_shown == Totals::Flavors)
        return;
    const RowFilter wanted = filter();
    std::vector<QueueRow> matching;
    std::ranges::copy_if(m_queues.rows, std::back_inserter(matching),
                         [&](const QueueRow &queue) { return queueMatches(queue, wanted); });
    if (m_shown == Totals::Chart) {
        m_chart->setFigure(
            std::make_shared<QueuesFigure>(*m_from, Listing<QueueRow>{m_queues.coverage, matching}));
        return;
    }
    const bool showsJobs = m_shown == Totals::Jobs;
    QSet<QByteArray> keys;
    for (const QueueRow &queue : matching) {
        for (const QString &name : showsJobs ? QStringList{queue.id.name} : cohortsOf(queue))
            keys.insert(QueueId{queue.id.scheduler, name}.key());
    }
    (showsJobs ? m_jobs : m_cohorts)
        ->rows()
        .setFilter({.queues = wanted.words.isEmpty() ? std::nullopt : std::optional(keys)});
}

const QueueRow *QueuesPage::chosenQueue() const
{
    return m_from ? chosenAmong(m_queues.rows, [](const QueueRow &one) { return one.id.key(); }) : nullptr;
}

/// Whether the jobs in the queues have loaded. The queues themselves load long before.
bool QueuesPage::knowsMembers() const
{
    return m_from && hasLoaded(Portion::Everything, *m_from);
}

void QueuesPage::askForMembers()
{
    const QueueRow *queue = chosenQueue();
    const bool isWanted = knowsMembers() && (queue || m_shown == Totals::Jobs);
    const QString subject = !isWanted ? QString() : queue ? QString::fromUtf8(queue->id.key()) : u"all"_s;
    const auto list = [this, id = queue ? std::optional(queue->id) : std::nullopt] {
        m_areMembersNewer = false;
        return QtConcurrent::run([members = m_members, id] { return SharedRows(members.list(id)); });
    };
    if (m_areMembersNewer || subject != m_listedMembers.subject())
        m_listedMembers.follow(subject, list, 0s);
}

void QueuesPage::showMembers()
{
    const std::optional<SharedRows<QueueMember>> &members = m_listedMembers.answer();
    if (!members)
        return;
    if (m_from && !chosenQueue())
        m_jobs->rows().setTable(queueMembersTable(*m_from, *members));
    showChosenQueue();
}

void QueuesPage::showChosenQueue()
{
    askForMembers();
    const QueueRow *queue = chosenQueue();
    if (queue)
        m_detail->setQueue(*queue,
                           m_from->isPast ? ObjectName() : view().chosenObject().value_or(ObjectName()),
                           {m_queues.rows, m_listedMembers.answer(), m_from->at, m_from->isPast});
    showPane(queue ? m_detail : m_totalsPane);
}

} // namespace batchscope
