#include "widgets/pages/jobs/jobspage.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/charts/figurecard.h"
#include "widgets/kit/controls.h"

#include <QComboBox>
#include <QHeaderView>
#include <QToolButton>

namespace batchscope {

JobsPage::JobsPage(JobDetailCard::Fetch fetchDetail, FetchDeleted fetchDeleted)
    : TablePage(u"jobsPage"_s, jobsTable({}, {}), tr("Filter by name, owner or label=value")),
      m_fetchDeleted(std::move(fetchDeleted)),
      m_deleted([this] { showDeleted(); }),
      m_deletedButton(makeToolButton(tr("Deleted"))),
      m_detail(new JobDetailCard(std::move(fetchDetail))),
      m_frameworkBox(makeComboBox(u"frameworkFilter"_s, tr("Framework"))),
      m_stateBox(makeComboBox(u"stateFilter"_s, tr("State"))),
      m_reasonBox(makeComboBox(u"reasonFilter"_s, tr("Reason")))
{
    m_stateBox->addItem(tr("All states"));
    for (const JobState state : allJobStates)
        m_stateBox->addItem(labelOf(state));
    offerFrameworks();
    offerReasons();
    connect(m_stateBox, &QComboBox::currentIndexChanged, this, &JobsPage::applyFilter);
    connect(m_frameworkBox, &QComboBox::activated, this, [this](int index) {
        m_framework = m_offered.at(index);
        applyFilter();
    });
    connect(m_reasonBox, &QComboBox::activated, this, [this](int index) {
        m_reason = m_offeredReasons.at(size_t(index));
        applyFilter();
    });
    // On a laptop's screen, three boxes of the usual width would crowd out the count of rows.
    m_frameworkBox->setMinimumContentsLength(11);
    m_stateBox->setMinimumContentsLength(8);
    addControl(m_frameworkBox);
    addControl(m_stateBox);
    addControl(m_reasonBox);
    m_deletedButton->setCheckable(true);
    m_deletedButton->setAccessibleName(tr("Show deleted jobs"));
    m_deletedButton->setToolTip(tr("The jobs that history has, and that no longer exist."));
    connect(m_deletedButton, &QToolButton::toggled, this, [this] {
        applyFilter();
        showJobs();
        showDeleted();
    });
    addControl(m_deletedButton);

    view().setAccessibleName(tr("Jobs"));
    const auto indexOf = std::bind_front(&RowsView::columnWithKey, &view());
    view().sortByColumn(indexOf(u"Created"_s), Qt::AscendingOrder);
    // Move these columns forward on screen only. The table has them late, so that the other columns keep
    // their positions in exported files.
    for (const QString &key : {u"Admitting queue"_s, u"Likely start"_s, u"Reason"_s, u"Cause"_s})
        view().horizontalHeader()->moveSection(view().horizontalHeader()->visualIndex(indexOf(key)),
                                               indexOf(u"Waits at"_s) + 1);

    for (const QString &key : {u"Team"_s, u"Owner"_s})
        view().horizontalHeader()->moveSection(view().horizontalHeader()->visualIndex(indexOf(key)),
                                               indexOf(u"Framework"_s));

    applyFilter();

    // The detail takes the chart's place, so that the rows stay where they are.
    addChart();
    addPane(m_detail);
    connectDetail(*m_detail, [this] { showChosenJob(); });
}

void JobsPage::addChart()
{
    m_chart = new FigureCard(JobsFigure(JobSums()));
    m_chart->addControl(new Segments(tr("Count"), {tr("Jobs"), tr("GPUs")}, 0, [this](int index) {
        m_chartView.countsGpus = index == 1;
        showChart();
    }));
    m_chart->addControl(makeLabel(tr("  per  "), "muted"));
    m_chart->addControl(new Segments(
        tr("Group by"),
        {tr("Framework"), tr("Namespace"), tr("Queue"), tr("Runtime"), tr("Reason"), tr("Owner"), tr("Team")},
        0, [this](int index) {
            m_chartView.grouping = JobsView::Grouping(index);
            showChart();
        }));
    adopt(*m_chart);
    addPane(m_chart);
}

void JobsPage::showChart()
{
    m_chart->setFigure(m_sums ? std::make_shared<JobsFigure>(*m_sums, m_chartView) : nullptr);
}

void JobsPage::showChosenJob()
{
    const JobRow *job = chosenAmong(m_deletedButton->isChecked() ? m_shownDeleted.rows : m_jobs,
                                    [](const JobRow &one) -> const Uid & { return one.record->uid; });
    m_detail->setJob(job, m_sums ? m_sums->from.scope() : Scope());
    showPane(job ? static_cast<QWidget *>(m_detail) : m_chart);
}

void JobsPage::followLinkIntoHistory()
{
    if (!m_mayFollowLinkIntoHistory || !m_sums || !m_sums->from.isSettled())
        return;
    // If the link widens the namespace filter, wait for an analysis that covers the job's namespace.
    const QStringList &shown = m_sums->from.settings.namespaces;
    if (!shown.isEmpty() && !shown.contains(m_linked.namespaceName))
        return;
    m_mayFollowLinkIntoHistory = false;
    const auto isLinked = [this](const JobRow &job) { return job.record->uid == m_linked.key; };
    if (!m_sums->from.isPast && place().key == m_linked.key && std::ranges::none_of(m_jobs, isLinked))
        m_deletedButton->setChecked(true);
}

void JobsPage::showJobs()
{
    const bool showsDeleted = m_sums && m_deletedButton->isChecked();
    const DeletedJobsQuery query{filter(), m_linked.key};
    const RowFilter &rows = query.filter;
    const QStringList subject =
        rows.words + QStringList{rows.framework, rows.state ? keyOf(*rows.state) : QString(),
                                 QString::fromUtf8(query.wanted),
                                 m_sums ? m_sums->from.settings.namespaces.join(u',') : QString()};
    m_deleted.follow(
        showsDeleted ? subject.join(u'\n') : QString(), [&] { return m_fetchDeleted(query); }, 1min);
    if (m_sums && !showsDeleted)
        showRows(jobsTable(m_sums->from, m_jobs),
                 {countJobs(std::ssize(m_jobs), *m_sums),
                  explainEmpty(m_sums->from.source(u"jobs.batch"), tr("No jobs.")),
                  m_sums->from.isPast ? QString()
                                      : tr("Press Deleted to look among the jobs that no longer exist. Pods "
                                           "that belong to no job, such as "
                                           "notebooks, are listed with their nodes.")});
}

void JobsPage::showDeleted()
{
    if (!m_sums || !m_deletedButton->isChecked())
        return;
    const std::optional<DeletedJobs> &answer = m_deleted.answer();
    m_shownDeleted = answer.value_or(m_shownDeleted);
    Provenance from = m_sums->from;
    from.catalogue = m_shownDeleted.catalogue;
    const QString count = countOf(std::ssize(m_shownDeleted.rows), "deleted job", "deleted jobs");
    const QString whenEmpty = !answer                     ? tr("Loading…")
                              : answer->problem.isEmpty() ? tr("History has no such deleted job.")
                                                          : answer->problem;
    showRows(jobsTable(from, m_shownDeleted.rows), {!answer           ? tr("Loading…")
                                                    : answer->hasMore ? tr("The last %1").arg(count)
                                                                      : count,
                                                    whenEmpty});
}

void JobsPage::setAnalysis(const AnalysisPtr &analysis)
{
    if (analysis) {
        m_sums = analysis->jobSums();
        m_jobs = analysis->jobs.rows;
        m_deletedButton->setHidden(analysis->isPast);
        if (analysis->isPast)
            m_deletedButton->setChecked(false);
        followLinkIntoHistory();
        showJobs();
    } else {
        m_sums.reset();
        m_jobs = {};
        m_shownDeleted = {};
        clearRows();
    }
    m_hasForecasts = analysis && analysis->hasForecasts;
    offerColumns();
    view().columns().setApplies(view().columnWithKey(u"Team"_s),
                                analysis && !analysis->settings.teamLabel.isEmpty());
    view().columns().setApplies(
        view().columnWithKey(u"Owner"_s),
        analysis && std::ranges::any_of(analysis->jobGroups,
                                        [](const JobGroup &group) { return !group.owner.isEmpty(); }));
    showChart();
    offerFrameworks();
    offerReasons();
}

void JobsPage::narrowTo(const Drilldown &drilldown)
{
    m_framework = drilldown.framework;
    m_reason = drilldown.reason;
    {
        // Block the button's signal, so that the list is asked for only once the whole filter is in place.
        const QSignalBlocker later(m_deletedButton);
        m_deletedButton->setChecked(false);
    }
    m_linked = drilldown;
    m_mayFollowLinkIntoHistory = !drilldown.key.isEmpty();
    offerFrameworks();
    offerReasons();
    m_stateBox->setCurrentIndex(drilldown.state ? int(*drilldown.state) + 1 : 0);
    applyFilter();
    TablePage::narrowTo(drilldown);
    m_deletedButton->setChecked(drilldown.showsDeleted && !(m_sums && m_sums->from.isPast));
    followLinkIntoHistory();
    offerColumns();
    showJobs();
}

Drilldown JobsPage::place() const
{
    Drilldown here = TablePage::place();
    here.framework = m_framework;
    here.state = filter().state;
    here.reason = m_reason;
    here.showsDeleted = m_deletedButton->isChecked();
    return here;
}

void JobsPage::offerFrameworks()
{
    QStringList offered{QString(), m_framework};
    for (const FrameworkRow &row : m_sums ? m_sums->frameworks.rows : SharedRows<FrameworkRow>())
        offered.append(row.framework->name);
    offered.removeDuplicates();
    offered.sort();
    if (offered != m_offered) {
        m_offered = offered;
        m_frameworkBox->clear();
        for (const QString &name : std::as_const(offered))
            m_frameworkBox->addItem(name.isEmpty() ? tr("All frameworks") : plainLine(name));
    }
    if (const auto index = int(offered.indexOf(m_framework)); index != m_frameworkBox->currentIndex())
        m_frameworkBox->setCurrentIndex(index);
}

void JobsPage::offerReasons()
{
    std::map<ReasonCode, qint64> counts;
    if (m_reason)
        counts[*m_reason] = 0;
    for (const JobGroup &group : m_sums ? m_sums->groups : SharedRows<JobGroup>()) {
        if (group.reason)
            counts[*group.reason] += group.jobs.total();
    }
    std::vector<std::optional<ReasonCode>> offered{std::nullopt};
    QStringList texts{tr("All reasons")};
    for (const auto &[reason, count] : counts) {
        offered.emplace_back(reason);
        texts.append(u"%1 (%2)"_s.arg(labelOf(reason), formatCount(count)));
    }

    // Rebuild the box only if the reasons change, so that an open popup keeps its place as the counts change.
    if (offered != m_offeredReasons) {
        m_offeredReasons = offered;
        m_reasonBox->clear();
        m_reasonBox->addItems(texts);
        widenPopup(*m_reasonBox);
    }
    for (int index = 0; index < texts.size(); ++index)
        m_reasonBox->setItemText(index, texts.at(index));
    if (const auto index = int(std::ranges::find(offered, m_reason) - offered.begin());
        index != m_reasonBox->currentIndex())
        m_reasonBox->setCurrentIndex(index);
}

void JobsPage::offerColumns()
{
    const RowFilter rows = filter();
    const auto isOfFailures = [](const QString &word) {
        return word.startsWith(u"cause:") || word.startsWith(u"blame:");
    };
    const bool showsFailures = m_deletedButton->isChecked() || rows.state == JobState::Failed ||
                               rows.state == JobState::Restarting ||
                               std::ranges::any_of(rows.words, isOfFailures);
    view().columns().setApplies(view().columnWithKey(u"Cause"_s), showsFailures);
    view().columns().setApplies(view().columnWithKey(u"Reason"_s), !showsFailures);
    view().columns().setApplies(view().columnWithKey(u"Likely start"_s),
                                m_hasForecasts && !m_deletedButton->isChecked());
    view().columns().setApplies(view().columnWithKey(u"Ended"_s), m_deletedButton->isChecked());
    for (const QString &key : {u"Kueue"_s, u"GPUs held"_s})
        view().columns().setApplies(view().columnWithKey(key), !m_deletedButton->isChecked());
    m_reasonBox->setHidden(m_deletedButton->isChecked());
}

void JobsPage::applyFilter()
{
    offerColumns();
    TablePage::applyFilter();
    if (m_deletedButton->isChecked())
        showJobs();
}

RowFilter JobsPage::filter() const
{
    RowFilter rows = TablePage::filter();
    rows.framework = m_framework;
    // Deleted jobs wait for nothing, so the filter by reason does not apply to them.
    rows.reason = m_deletedButton->isChecked() ? std::nullopt : m_reason;
    if (m_stateBox->currentIndex() > 0)
        rows.state = JobState(m_stateBox->currentIndex() - 1);
    return rows;
}

} // namespace batchscope
