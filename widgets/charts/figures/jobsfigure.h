#pragma once

#include "widgets/charts/figures/figure.h"

namespace batchscope {

struct JobsView {
    enum class Grouping { Framework, Namespace, Queue, Runtime };

    Grouping grouping = Grouping::Framework;
    bool countsGpus = false; ///< Those that the jobs ask for.
};

/// A bar for each group of jobs, stacked by state.
class JobsFigure : public Figure
{
public:
    explicit JobsFigure(JobsView view = {}) : m_view(view) {}

    JobsView &view() { return m_view; }

    QString id() const override;
    QString title() const override;
    QString subtitle(const Analysis &analysis) const override;
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
    Sheet sheet(const Analysis &analysis) const override;

private:
    JobsView m_view;
};

} // namespace batchscope
