#pragma once

#include "models/history/failurereport.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

struct FailuresView {
    FailureGrouping by = FailureGrouping::Cause;
    bool countsHours = false;
};

/// A bar for each group of failures, in parts by whose fault they were.
class FailuresFigure : public Figure
{
public:
    /// The report is null while it loads.
    FailuresFigure(FailureReportPtr report, FailuresView view);

    QString id() const override;
    QString title() const override;
    QString subtitle() const override;
    QString basis() const override;
    void draw(Canvas &canvas, QRectF area) const override;
    double heightForAllRows() const override;
    std::optional<TimeRange> period() const override;
    std::optional<Error> problem() const override;
    Sheet sheet() const override;

private:
    const std::array<double, allBlames.size()> &amountsOf(const FailureGroup &group) const
    {
        return m_view.countsHours ? group.lostGpuHours : group.jobs;
    }
    double lengthOf(const FailureGroup &group) const
    {
        return m_view.countsHours ? group.allLostGpuHours() : group.allJobs();
    }

    FailureReportPtr m_report;
    FailuresView m_view;
    std::vector<FailureGroup> m_groups; ///< The longest first.
};

} // namespace batchscope
