#pragma once

#include "models/analysis/jobsums.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

struct JobsView {
    enum class Grouping { Framework, Namespace, Queue, Runtime, Reason, Owner, Team };

    Grouping grouping = Grouping::Framework;
    bool countsGpus = false; ///< Counts the GPUs that the jobs ask for, instead of the jobs.

    bool operator==(const JobsView &) const = default;
};

/// A bar for each group of jobs, stacked by state.
class JobsFigure : public Figure
{
public:
    explicit JobsFigure(JobSums jobs, JobsView view = {})
        : Figure(jobs.from.scope()), m_jobs(std::move(jobs)), m_view(view)
    {
    }

    QString id() const override;
    QString title() const override;
    QString subtitle() const override;
    QString basis() const override
    {
        return tr("The top-level jobs that exist now, from their objects, queues and pods. GPUs are those "
                  "that a job requests while it runs or waits.");
    }
    void draw(Canvas &canvas, QRectF area) const override;
    bool drawsLike(const Figure &other) const override;
    Sheet sheet() const override;
    double heightForAllRows() const override;

private:
    JobSums m_jobs;
    JobsView m_view;
};

} // namespace batchscope
