#include "widgets/figureview.h"

#include "widgets/controls.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace batchscope {

FigureView::FigureView(const Figure &figure) : m_figure(figure)
{
    setObjectName(figure.id());
    setAccessibleName(figure.title());
    setMouseTracking(true);
    setMinimumSize(280, 110);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void FigureView::setAnalysis(AnalysisPtr analysis)
{
    m_analysis = std::move(analysis);
    if (!m_analysis) {
        m_hitAreas.clear();
        m_drawn.reset();
    }
    update();
}

void FigureView::paintEvent(QPaintEvent * /*event*/)
{
    if (!m_analysis)
        return;
    const double scale = double(fontInfo().pixelSize()) / figureTextPixels;
    QPainter painter(this);
    painter.scale(scale, scale);
    Canvas canvas(painter, Theme::current());
    m_figure.draw(canvas, QRectF({}, QSizeF(size()) / scale), *m_analysis);

    m_drawn = m_analysis;
    m_hitAreas = canvas.takeHitAreas();
    for (HitArea &area : m_hitAreas)
        area.rect = {area.rect.topLeft() * scale, area.rect.size() * scale};
    if (m_analysis->link.isDown()) {
        QColor veil = Theme::current().card;
        veil.setAlphaF(0.5F);
        painter.resetTransform();
        painter.fillRect(rect(), veil);
    }
}

const HitArea *FigureView::hitAreaAt(QPointF position) const
{
    const auto found =
        std::ranges::find_if(m_hitAreas, [&](const HitArea &area) { return area.rect.contains(position); });
    return found == m_hitAreas.end() ? nullptr : &*found;
}

bool FigureView::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    if (const HitArea *area = hitAreaAt(help->pos()))
        QToolTip::showText(help->globalPos(), asTooltip(area->explain()), this, area->rect.toAlignedRect());
    else
        QToolTip::hideText();
    return true;
}

void FigureView::mouseMoveEvent(QMouseEvent *event)
{
    const HitArea *area = hitAreaAt(event->position());
    setCursor(area && area->drilldown ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void FigureView::mouseReleaseEvent(QMouseEvent *event)
{
    const HitArea *area = hitAreaAt(event->position());
    if (event->button() == Qt::LeftButton && area && area->drilldown)
        emit drilled(*area->drilldown);
}

} // namespace batchscope
