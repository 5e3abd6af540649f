#pragma once

#include "models/cluster/jobuse.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

using namespace Qt::StringLiterals;

/// A line over one job's life for each of its GPUs, CPU and memory, as a share of what it requests.
class JobUseFigure : public Figure
{
public:
    /// `use` is null for a job that was never sampled. `problem` says why some resource was not sampled.
    explicit JobUseFigure(std::shared_ptr<const JobUse> use = {}, QString problem = {})
        : Figure({}), m_use(std::move(use)), m_problem(std::move(problem))
    {
    }

    QString id() const override { return u"job-use"_s; }
    QString title() const override { return tr("Use over its life"); }
    QString subtitle() const override { return {}; }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;

private:
    std::shared_ptr<const JobUse> m_use;
    QString m_problem;
};

} // namespace batchscope
