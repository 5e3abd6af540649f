#include "widgets/charts/figureview.h"

#include "widgets/kit/controls.h"
#include "widgets/kit/links.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace batchscope {

namespace {

/// The view's accessible name. The Metrics page's chart has no title until a metric is chosen.
QString nameOf(const Figure &figure)
{
    return figure.title().isEmpty() ? tr("Chart") : figure.title();
}

/// Returns true at most once in each turn of the event loop. Drawing only one figure in a turn lets input be
/// handled between a page's figures.
bool takeTurn()
{
    static bool isTaken = false;
    if (isTaken)
        return false;
    isTaken = true;
    QTimer::singleShot(0, [] { isTaken = false; });
    return true;
}

} // namespace

FigureView::FigureView(const Figure &blank, Duration keepsPictureFor)
{
    setObjectName(blank.id());
    setAccessibleName(nameOf(blank));
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setMinimumSize(200, 100);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_hiddenFor.setSingleShot(true);
    m_hiddenFor.setInterval(keepsPictureFor);
    m_hiddenFor.callOnTimeout(this, &FigureView::dropPictureIfHidden);
}

void FigureView::setFigure(FigurePtr figure)
{
    const bool looksTheSame = !m_pictureIsOld && figure && m_drawn && figure->drawsLike(*m_drawn);
    m_figure = std::move(figure);
    if (m_figure && nameOf(*m_figure) != accessibleName())
        setAccessibleName(nameOf(*m_figure));
    if (looksTheSame && isVisible())
        return;
    if (!m_figure || !isVisible()) {
        m_hitAreas.clear();
        m_drawn.reset();
    }
    if (!m_figure)
        m_picture = {};
    m_pictureIsOld = true;
    if (m_picture.isNull() || !isVisible())
        update();
    else
        drawSoon();
}

/// Draws the picture in a later turn of the event loop, so that one frame does not have to update both a
/// table and a chart.
void FigureView::drawSoon()
{
    QTimer::singleShot(1ms, this, [this] {
        if (m_figure && m_pictureIsOld && !visibleRegion().isEmpty() && takeTurn())
            drawPicture();
        update();
    });
}

void FigureView::drawPicture()
{
    if (const QSize pixels = size() * devicePixelRatio(); m_picture.size() != pixels)
        m_picture = QPixmap(pixels);
    m_picture.setDevicePixelRatio(devicePixelRatio());
    m_pictureTheme = &Theme::current();
    m_picture.fill(m_pictureTheme->card);
    m_pictureIsOld = false;

    const double scale = double(fontInfo().pixelSize()) / figureTextPixels;
    const auto scaled = [scale](const QRectF &rect) {
        return QRectF(rect.topLeft() * scale, rect.size() * scale);
    };
    QPainter painter(&m_picture);
    painter.scale(scale, scale);
    Canvas canvas(painter, *m_pictureTheme);
    m_figure->draw(canvas, QRectF({}, QSizeF(size()) / scale));

    m_drawn = m_figure;
    m_hitAreas = canvas.takeHitAreas();
    for (HitArea &area : m_hitAreas)
        area.rect = scaled(area.rect);
    m_timeAxis = canvas.timeAxis();
    if (m_timeAxis)
        m_timeAxis->plot = scaled(m_timeAxis->plot);
}

/// Starts the timer that drops the picture and its hit areas. They take megabytes, and are kept only in case
/// the operator soon returns to their page.
void FigureView::hideEvent(QHideEvent * /*event*/)
{
    m_hiddenFor.start();
}

void FigureView::dropPictureIfHidden()
{
    if (isVisible())
        return;
    m_picture = {};
    m_pictureIsOld = true;
    m_hitAreas = std::vector<HitArea>();
    m_drawn.reset();
}

void FigureView::paintEvent(QPaintEvent * /*event*/)
{
    if (!m_figure)
        return;
    const bool fits = m_picture.size() == size() * devicePixelRatio() && m_pictureTheme == &Theme::current();
    if (m_picture.isNull() ? takeTurn() : !fits)
        drawPicture();
    else if (m_pictureIsOld)
        drawSoon();

    QPainter painter(this);
    painter.drawPixmap(0, 0, m_picture);
    painter.setRenderHint(QPainter::Antialiasing);
    if (hasFocus()) {
        painter.setPen(QPen(m_focused ? Theme::current().text : Theme::current().accent, m_focused ? 2 : 1));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(m_focused && *m_focused < m_hitAreas.size()
                                    ? m_hitAreas[*m_focused].rect
                                    : QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5),
                                3, 3);
    }
    if (m_timeAxis && m_timeline) {
        drawCursor(painter);
    } else if (m_figure->scope().isStale) {
        QColor veil = Theme::current().card;
        veil.setAlphaF(0.25F);
        painter.fillRect(rect(), veil);
    }
}

void FigureView::follow(Timeline &timeline)
{
    m_timeline = &timeline;
    connect(&timeline, &Timeline::cursorMoved, this, qOverload<>(&QWidget::update));
}

void FigureView::drawCursor(QPainter &painter) const
{
    const std::optional<Timestamp> &cursor = m_timeline->cursor();
    if (!cursor || *cursor < m_timeAxis->range.from || *cursor > m_timeAxis->range.to)
        return;
    const QRectF &plot = m_timeAxis->plot;
    const double x = m_timeAxis->xOf(*cursor);
    painter.setPen(QPen(Theme::current().text, 1));
    painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()));
    if (m_dragStart) {
        QColor wash = Theme::current().accent;
        wash.setAlphaF(0.2F);
        painter.fillRect(QRectF(QPointF(m_timeAxis->xOf(*m_dragStart), plot.top()), QPointF(x, plot.bottom()))
                             .normalized(),
                         wash);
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
    m_pictureIsOld |= event->type() == QEvent::FontChange;
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    if (const HitArea *area = hitAreaAt(help->pos()))
        QToolTip::showText(help->globalPos(), asTooltip(area->explain()), this, area->rect.toAlignedRect());
    else
        QToolTip::hideText();
    return true;
}

void FigureView::keyPressEvent(QKeyEvent *event)
{
    const bool goesBack = event->key() == Qt::Key_Left || event->key() == Qt::Key_Up;
    const size_t count = m_hitAreas.size();
    if (count > 0 && (goesBack || event->key() == Qt::Key_Right || event->key() == Qt::Key_Down)) {
        m_focused = m_focused ? (*m_focused + (goesBack ? count - 1 : 1)) % count : 0;
        const HitArea &area = m_hitAreas[*m_focused];
        setAccessibleDescription(area.explain());
        QToolTip::showText(mapToGlobal(area.rect.bottomLeft().toPoint()), asTooltip(area.explain()), this);
        update();
    } else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && m_focused &&
               *m_focused < count && m_hitAreas[*m_focused].drilldown) {
        openLink(this, *m_hitAreas[*m_focused].drilldown);
    } else {
        QWidget::keyPressEvent(event);
    }
}

void FigureView::leaveEvent(QEvent * /*event*/)
{
    if (m_timeline)
        m_timeline->setCursor(std::nullopt);
}

void FigureView::mousePressEvent(QMouseEvent *event)
{
    if (m_timeline && m_timeAxis && event->button() == Qt::LeftButton &&
        m_timeAxis->plot.contains(event->position()))
        m_dragStart = m_timeAxis->timeAt(event->position().x());
}

void FigureView::mouseMoveEvent(QMouseEvent *event)
{
    const HitArea *area = hitAreaAt(event->position());
    setCursor(area && area->drilldown ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (m_timeline && m_timeAxis)
        m_timeline->setCursor(m_timeAxis->plot.contains(event->position()) || m_dragStart
                                  ? std::optional(m_timeAxis->timeAt(event->position().x()))
                                  : std::nullopt);
}

void FigureView::mouseReleaseEvent(QMouseEvent *event)
{
    constexpr double shortestDrag = 6;
    const std::optional<Timestamp> start = std::exchange(m_dragStart, std::nullopt);
    if (start && m_timeAxis && std::abs(m_timeAxis->xOf(*start) - event->position().x()) >= shortestDrag) {
        const Timestamp end = m_timeAxis->timeAt(event->position().x());
        m_timeline->zoomTo({std::min(*start, end), std::max(*start, end)});
        return;
    }
    const HitArea *area = hitAreaAt(event->position());
    if (event->button() != Qt::LeftButton || !area || !area->drilldown)
        return;
    Drilldown link = *area->drilldown;
    // Open the time under the pointer rather than that of its step, since a step of a month's chart is hours
    // long.
    if (link.moment && m_timeAxis)
        link.moment = m_timeAxis->timeAt(event->position().x());
    openLink(this, link);
}

} // namespace batchscope
