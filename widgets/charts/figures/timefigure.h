#pragma once

#include "widgets/charts/figures/figure.h"
#include "widgets/charts/figures/timecharts.h"

namespace batchscope {

/// Series over time: counts as stacked columns, all else as lines. What was not recorded is hatched.
class TimeFigure : public Figure
{
public:
    explicit TimeFigure(TimeChart chart = {}) : m_chart(std::move(chart)) {}

    const TimeChart &chart() const { return m_chart; }
    void setChart(TimeChart chart) { m_chart = std::move(chart); }
    /// The chart's query, narrowed to these namespaces if it follows the filter.
    SeriesQuery queryFor(const QStringList &namespaces) const;
    /// Nothing while it loads.
    void setData(std::optional<SeriesSet> data) { m_data = std::move(data); }
    const std::optional<SeriesSet> &data() const { return m_data; }

    QString id() const override { return m_chart.id; }
    QString title() const override { return m_chart.title; }
    QString subtitle(const Analysis &analysis) const override;
    bool followsNamespaceFilter() const override { return m_chart.followsNamespaceFilter; }
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
    Sheet sheet(const Analysis &analysis) const override;

private:
    TimeChart m_chart;
    std::optional<SeriesSet> m_data;
};

} // namespace batchscope
