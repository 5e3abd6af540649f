#pragma once

#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/failuresfigure.h"
#include "widgets/kit/periodpicker.h"
#include "widgets/pages/failures/failurecard.h"
#include "widgets/pages/tablepage.h"

namespace batchscope {

/// What failed over a period, why, and whose fault it was.
class FailuresPage : public TablePage
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<FailureReportPtr>(TimeRange)>;

    FailuresPage(Fetch fetch, FailureCard::Fetch fetchLog, Clock clock);

    Drilldown::Page id() const override { return Drilldown::Page::Failures; }
    QString title() const override { return tr("Failures"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_E; }
    QString manualSection() const override { return u"failures.md#the-failures-page"_s; }
    void setAnalysis(const AnalysisPtr &analysis) override;

private:
    void applyFilter() override;
    void ask();
    void showAnswer();
    void showChart();
    void showChosenFailure();

    Fetch m_fetch;
    /// The namespace filter. It has no value until the context has loaded.
    std::optional<QStringList> m_namespaces;
    FailuresView m_view;
    FigureCard *m_chart;
    FailureCard *m_detail;
    bool m_isLoading = false;
    PeriodPicker *m_period;
    Asked<FailureReportPtr> m_answer;
};

} // namespace batchscope
