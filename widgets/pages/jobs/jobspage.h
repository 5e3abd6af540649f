#pragma once

#include "models/items/deletedjobs.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/pages/jobs/jobdetailcard.h"
#include "widgets/pages/tablepage.h"

class QComboBox;
class QToolButton;

namespace batchscope {

class FigureCard;

/// Lists the jobs that exist, or the deleted jobs from history. Above the table is a chart of the jobs, or
/// the chosen job's detail.
class JobsPage : public TablePage
{
    Q_OBJECT

public:
    using FetchDeleted = std::function<QFuture<DeletedJobs>(const DeletedJobsQuery &)>;

    JobsPage(JobDetailCard::Fetch fetchDetail, FetchDeleted fetchDeleted);

    Drilldown::Page id() const override { return Drilldown::Page::Jobs; }
    QString title() const override { return tr("Jobs"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_2; }
    QString manualSection() const override { return u"window.md#jobs"_s; }
    bool showsPast() const override { return true; }
    std::optional<Portion> awaits() const override { return Portion::Everything; }
    void setAnalysis(const AnalysisPtr &analysis) override;

    void narrowTo(const Drilldown &drilldown) override;
    Drilldown place() const override;

private:
    RowFilter filter() const override;
    void applyFilter() override;
    void offerFrameworks();
    void offerReasons();
    void offerColumns();

    void addChart();
    void showChart();
    void showChosenJob();
    /// Shows the jobs that exist. While the Deleted button is down, asks history for the deleted jobs
    /// instead.
    void showJobs();
    void showDeleted();
    /// Switches to the deleted jobs if the job that a link led to does not exist any more.
    void followLinkIntoHistory();

    std::optional<JobSums> m_sums; ///< Empty while no context is shown.
    JobRows m_jobs;
    FetchDeleted m_fetchDeleted;
    Asked<DeletedJobs> m_deleted;
    /// The last answer of `m_deleted`. It stays on screen while the next answer loads.
    DeletedJobs m_shownDeleted;
    QToolButton *m_deletedButton;
    bool m_hasForecasts = false;
    Drilldown m_linked; ///< The last link that led to this page.
    bool m_mayFollowLinkIntoHistory = false;
    JobsView m_chartView;
    FigureCard *m_chart = nullptr;
    JobDetailCard *m_detail;
    QComboBox *m_frameworkBox;
    QComboBox *m_stateBox;
    QComboBox *m_reasonBox;
    /// The framework of each entry of `m_frameworkBox`. The first is empty, and stands for all frameworks.
    QStringList m_offered;
    QString m_framework;
    std::vector<std::optional<ReasonCode>> m_offeredReasons; ///< The reason of each entry of `m_reasonBox`.
    std::optional<ReasonCode> m_reason;
};

} // namespace batchscope
