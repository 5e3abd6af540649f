#include "widgets/pages/jobs/jobspage.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/figure.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/kit/controls.h"

#include <QComboBox>

namespace batchscope {

JobsPage::JobsPage(JobDetailCard::Fetch fetchDetail)
    : TablePage(u"jobsPage"_s, jobsTable(), 0, tr("Filter by name, namespace or queue")),
      m_detail(new JobDetailCard(std::move(fetchDetail))),
      m_frameworkBox(makeComboBox(u"frameworkFilter"_s, tr("Framework"))),
      m_stateBox(makeComboBox(u"stateFilter"_s, tr("State")))
{
    m_stateBox->addItem(tr("All states"));
    for (const JobState state : allJobStates)
        m_stateBox->addItem(labelOf(state));
    offerFrameworks();
    connect(m_stateBox, &QComboBox::currentIndexChanged, this, &JobsPage::applyFilter);
    connect(m_frameworkBox, &QComboBox::activated, this, [this](int index) {
        m_framework = m_offered.at(size_t(index));
        applyFilter();
    });
    addControl(m_frameworkBox);
    addControl(m_stateBox);

    view().setAccessibleName(tr("Jobs"));
    const int age = view().rows().columnCount() - 1;
    view().sortByColumn(age, Qt::AscendingOrder);

    // The detail takes the chart's place, so that the rows stay where they are.
    addChart();
    addAbove(m_detail);
    for (QWidget *top : std::initializer_list<QWidget *>{m_chart, m_detail})
        top->setFixedHeight(fontMetrics().height() * 17);
    connect(view().selectionModel(), &QItemSelectionModel::selectionChanged, this, &JobsPage::showChosenJob);
    connect(&view().rows(), &TableModel::refreshed, this, &JobsPage::showChosenJob);
    connect(m_detail, &JobDetailCard::closeWanted, &view(), &QAbstractItemView::clearSelection);
}

void JobsPage::addChart()
{
    auto *figure = new JobsFigure;
    m_chart = new FigureCard(std::unique_ptr<Figure>(figure));
    m_chart->addControl(makeSegments({tr("Jobs"), tr("GPUs")}, 0, [this, figure](int index) {
        figure->view().countsGpus = index == 1;
        m_chart->redraw();
    }));
    m_chart->addControl(makeLabel(tr("  per  "), "muted"));
    m_chart->addControl(makeSegments({tr("Framework"), tr("Namespace"), tr("Queue"), tr("Runtime")}, 0,
                                     [this, figure](int index) {
                                         figure->view().grouping = JobsView::Grouping(index);
                                         m_chart->redraw();
                                     }));
    connect(m_chart, &FigureCard::drilled, this, &JobsPage::narrowTo);
    connect(m_chart, &FigureCard::exported, this, &Page::outcomeReady);
    addAbove(m_chart);
}

void JobsPage::showChosenJob()
{
    const JobRow *job = analysis()
                            ? chosenAmong(analysis()->jobs.rows,
                                          [](const JobRow &job) -> const Uid & { return job.record->uid; })
                            : nullptr;
    m_chart->setVisible(!job);
    m_detail->setJob(job, analysis() ? analysis()->at : Timestamp());
}

void JobsPage::setAnalysis(const AnalysisPtr &analysis)
{
    // The kinds on offer belong to the last analysis, which must outlast their being replaced.
    const AnalysisPtr last = this->analysis();
    TablePage::setAnalysis(analysis);
    m_chart->setAnalysis(analysis);
    offerFrameworks();
}

void JobsPage::narrowTo(const Drilldown &drilldown)
{
    m_framework = drilldown.framework;
    offerFrameworks();
    m_stateBox->setCurrentIndex(drilldown.state ? int(*drilldown.state) + 1 : 0);
    TablePage::narrowTo(drilldown);
    applyFilter();
}

void JobsPage::offerFrameworks()
{
    std::vector<const Framework *> offered;
    for (const FrameworkRow &row : analysis() ? analysis()->frameworks.rows : std::vector<FrameworkRow>())
        offered.push_back(row.framework);
    if (m_framework && std::ranges::count(offered, m_framework) == 0)
        offered.push_back(m_framework);
    std::ranges::sort(offered, {}, &Framework::name);
    offered.insert(offered.begin(), nullptr);

    if (offered != m_offered) {
        m_offered = offered;
        m_frameworkBox->clear();
        for (const Framework *framework : offered)
            m_frameworkBox->addItem(framework ? framework->name : tr("All frameworks"));
    }
    if (const auto index = int(std::ranges::find(offered, m_framework) - offered.begin());
        index != m_frameworkBox->currentIndex())
        m_frameworkBox->setCurrentIndex(index);
}

RowFilter JobsPage::filter() const
{
    RowFilter rows = TablePage::filter();
    rows.framework = m_framework;
    if (m_stateBox->currentIndex() > 0)
        rows.state = JobState(m_stateBox->currentIndex() - 1);
    return rows;
}

TablePage::Summary JobsPage::summarise(const Analysis &analysis) const
{
    return {countJobs(std::ssize(analysis.jobs.rows), analysis),
            explainEmpty(analysis.source(u"jobs.batch"), tr("No jobs."))};
}

} // namespace batchscope
