#pragma once

#include "models/analysis/jobsums.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// A row for each Kueue integration: enabled, installed, and its jobs with and without a Workload.
class IntegrationsFigure : public Figure
{
public:
    IntegrationsFigure(JobSums jobs, Listing<IntegrationRow> integrations)
        : Figure(jobs.from.scope()), m_jobs(std::move(jobs)), m_integrations(std::move(integrations))
    {
    }

    QString id() const override { return u"integrations"_s; }
    QString title() const override { return tr("Kueue integrations"); }
    QString subtitle() const override;
    QString basis() const override
    {
        return tr("Enabled is from Kueue's configuration, and installed from the API server. A job that "
                  "exists now is managed if it has a Workload.");
    }
    void draw(Canvas &canvas, QRectF area) const override;
    bool drawsLike(const Figure &other) const override;
    Sheet sheet() const override;
    double heightForAllRows() const override;

private:
    JobSums m_jobs;
    Listing<IntegrationRow> m_integrations;
};

} // namespace batchscope
