#pragma once

#include "widgets/charts/figures/figure.h"
#include "widgets/charts/figures/timecharts.h"

namespace batchscope {

/// Series over time: counts as stacked columns, all else as lines. What was not recorded is hatched.
class TimeFigure : public Figure
{
public:
    /// The data is null while it loads.
    TimeFigure(Scope scope, TimeChart chart, std::shared_ptr<const SeriesSet> data)
        : Figure(std::move(scope)), m_chart(std::move(chart)), m_data(std::move(data))
    {
    }

    QString id() const override { return m_chart.id; }
    QString title() const override { return m_chart.title; }
    QString subtitle() const override;
    QString basis() const override
    {
        return tr("%1. It is from %2.")
            .arg(m_chart.basis, m_data && !m_data->origin.isEmpty()
                                    ? m_data->origin
                                    : tr("the history that Batchscope has recorded"));
    }
    bool followsNamespaceFilter() const override { return m_chart.followsNamespaceFilter; }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;
    std::optional<TimeRange> period() const override;
    std::optional<Error> problem() const override { return m_data ? m_data->problem : std::nullopt; }
    Pin asPin() const override;

private:
    TimeChart m_chart;
    std::shared_ptr<const SeriesSet> m_data;
};

} // namespace batchscope
