#pragma once

#include "widgets/pages/jobs/jobdetailcard.h"
#include "widgets/pages/tablepage.h"

class QComboBox;

namespace batchscope {

class FigureCard;

class JobsPage : public TablePage
{
    Q_OBJECT

public:
    explicit JobsPage(JobDetailCard::Fetch fetchDetail);

    QString title() const override { return tr("Jobs"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_2; }
    bool followsTimeRange() const override { return false; }
    void setAnalysis(const AnalysisPtr &analysis) override;
    bool listsJobs() const override { return true; }
    void narrowTo(const Drilldown &drilldown) override;

private:
    Summary summarise(const Analysis &analysis) const override;
    RowFilter filter() const override;
    void offerFrameworks();

    void addChart();
    void showChosenJob();

    FigureCard *m_chart = nullptr;
    JobDetailCard *m_detail;
    QComboBox *m_frameworkBox;
    QComboBox *m_stateBox;
    std::vector<const Framework *> m_offered; ///< In step with the box, whose first entry is "all".
    const Framework *m_framework = nullptr;
};

} // namespace batchscope
