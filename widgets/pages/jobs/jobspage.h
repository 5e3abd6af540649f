#pragma once

#include "models/items/deletedjobs.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/pages/jobs/jobdetailcard.h"
#include "widgets/pages/tablepage.h"

class QComboBox;
class QToolButton;

namespace batchscope {

class FigureCard;

class JobsPage : public TablePage
{
    Q_OBJECT

public:
    using FetchDeleted = std::function<QFuture<DeletedJobs>(const DeletedJobsQuery &)>;

    JobsPage(JobDetailCard::Fetch fetchDetail, FetchDeleted fetchDeleted);

    Drilldown::Page id() const override { return Drilldown::Page::Jobs; }
    QString title() const override { return tr("Jobs"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_2; }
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
    /// Those that exist, or the deleted ones.
    void showJobs();
    void showDeleted();
    /// A link to a job leads to it after its deletion too.
    void followLinkIntoHistory();

    std::optional<JobSums> m_sums; ///< Empty while no context is shown.
    JobRows m_jobs;
    FetchDeleted m_fetchDeleted;
    Asked<DeletedJobs> m_deleted;
    DeletedJobs m_shownDeleted; ///< It stays while the next answer loads.
    QToolButton *m_deletedButton;
    bool m_hasForecasts = false;
    Drilldown m_linked; ///< The last that led here.
    bool m_mayFollowLinkIntoHistory = false;
    JobsView m_chartView;
    FigureCard *m_chart = nullptr;
    JobDetailCard *m_detail;
    QComboBox *m_frameworkBox;
    QComboBox *m_stateBox;
    QComboBox *m_reasonBox;
    QStringList m_offered; ///< In step with the box, whose first entry is "all".
    QString m_framework;
    std::vector<std::optional<ReasonCode>> m_offeredReasons; ///< In step with its box.
    std::optional<ReasonCode> m_reason;
};

} // namespace batchscope
