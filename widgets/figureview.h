#pragma once

#include "widgets/figures/figure.h"

#include <QWidget>

namespace batchscope {

/// Shows a Figure, with tooltips and clicks. The figure must outlive it.
class FigureView : public QWidget
{
    Q_OBJECT

public:
    explicit FigureView(const Figure &figure);

    void setAnalysis(AnalysisPtr analysis);
    /// As last drawn, in this widget's coordinates.
    const std::vector<HitArea> &hitAreas() const { return m_hitAreas; }

signals:
    void drilled(const batchscope::Drilldown &drilldown);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;

private:
    const HitArea *hitAreaAt(QPointF position) const;

    const Figure &m_figure;
    AnalysisPtr m_analysis;
    AnalysisPtr m_drawn; ///< What the hit areas refer to.
    std::vector<HitArea> m_hitAreas;
};

} // namespace batchscope
