#include "widgets/charts/figures/canvas.h"

#include "models/support/format.h"
#include "widgets/kit/controls.h"

#include <QPainter>

namespace batchscope {

Canvas::Canvas(QPainter &painter, const Theme &theme) : m_painter(painter), m_theme(theme)
{
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
}

void Canvas::text(const QRectF &rect, const QString &text, const TextStyle &style)
{
    const QFont font = figureFont(style.pixels, style.weight);
    m_painter.setFont(font);
    m_painter.setPen(style.colour);
    m_painter.drawText(rect, int(style.alignment | Qt::AlignVCenter) | Qt::TextDontClip,
                       elided(QFontMetricsF(font), plainLine(text), rect.width() + 1));
}

double Canvas::widthOf(const QString &text, const TextStyle &style) const
{
    return QFontMetricsF(figureFont(style.pixels, style.weight)).horizontalAdvance(text);
}

double Canvas::paragraph(const QRectF &rect, const QString &text, const TextStyle &style)
{
    m_painter.setFont(figureFont(style.pixels, style.weight));
    m_painter.setPen(style.colour);
    QRectF taken;
    m_painter.drawText(rect, int(style.alignment | Qt::AlignTop) | Qt::TextWordWrap,
                       withControlsEscaped(text), &taken);
    return taken.height();
}

void Canvas::box(const QRectF &rect, const QColor &colour, double radius)
{
    if (radius == 0) {
        m_painter.fillRect(rect, colour);
        return;
    }
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(colour);
    m_painter.drawRoundedRect(rect, radius, radius);
}

void Canvas::hatch(const QRectF &rect)
{
    m_painter.fillRect(rect, mix(m_theme.card, m_theme.track, 0.55));
    m_painter.fillRect(rect, QBrush(mix(m_theme.card, m_theme.muted, 0.25), Qt::BDiagPattern));
}

void Canvas::hatchInPart(const QRectF &rect)
{
    // A filled column could be taken for a count, so the strong mark is only a cap.
    m_painter.fillRect(rect, QBrush(mix(m_theme.card, m_theme.warning, 0.28), Qt::FDiagPattern));
    m_painter.fillRect(QRectF(rect.topLeft(), QSizeF(rect.width(), 3)), m_theme.warning);
}

Canvas::LegendEntry Canvas::swatch(const QString &label, const QColor &colour)
{
    return {label, [this, colour](const QRectF &rect) { box(rect, colour, 2.5); }};
}

void Canvas::legend(QRectF &area, const std::vector<LegendEntry> &entries)
{
    constexpr double lineHeight = 20;
    constexpr double side = 11;
    const TextStyle style{m_theme.muted, Qt::AlignLeft, 12};

    std::vector<QPointF> places;
    QPointF next;
    for (const LegendEntry &entry : entries) {
        const double width = side + 5 + widthOf(entry.label, style);
        if (next.x() > 0 && next.x() + width > area.width())
            next = {0, next.y() + lineHeight};
        places.push_back(next);
        next.rx() += width + 14;
    }
    area.setBottom(area.bottom() - next.y() - lineHeight);
    for (size_t i = 0; i < entries.size(); ++i) {
        const QPointF corner = area.bottomLeft() + places[i];
        entries[i].drawSwatch({corner.x(), corner.y() + (lineHeight - side) / 2, side, side});
        text({corner.x() + side + 5, corner.y(), area.width() - places[i].x() - side, lineHeight},
             entries[i].label, style);
        if (const LegendEntry &entry = entries[i]; entry.link)
            addHitArea({{corner, QSizeF(side + 5 + widthOf(entry.label, style), lineHeight)},
                        [label = entry.label] { return label; },
                        entry.link});
    }
    area.setBottom(area.bottom() - 6);
}

QRectF Canvas::panel(const QRectF &rect, const QString &title, const QString &subtitle)
{
    m_painter.setPen(QPen(m_theme.border, 1));
    m_painter.setBrush(Qt::NoBrush);
    m_painter.drawRoundedRect(rect, 10, 10);
    const QRectF inner = rect.adjusted(16, 10, -14, -8);
    text({inner.topLeft(), QSizeF(inner.width(), 22)}, title,
         {m_theme.text, Qt::AlignLeft, 15, QFont::DemiBold});
    text({inner.left(), inner.top() + 22, inner.width(), 18}, subtitle, {m_theme.muted});
    return inner.adjusted(0, subtitle.isEmpty() ? 30 : 46, 0, 0);
}

void Canvas::notice(const QRectF &area, const QString &title, const QString &body)
{
    m_isBlank = true;
    const double width = std::min(area.width(), 460.0);
    QRectF rect(area.center().x() - width / 2, area.top(), width, area.height());
    const double bodyHeight = QFontMetricsF(figureFont()).boundingRect(rect, Qt::TextWordWrap, body).height();
    rect.setTop(rect.top() + std::max(0.0, (area.height() - bodyHeight - 36) / 2));
    text({rect.topLeft(), QSizeF(width, 22)}, title, {m_theme.text, Qt::AlignHCenter, 14, QFont::DemiBold});
    paragraph(rect.adjusted(0, 28, 0, 0), body, {m_theme.muted, Qt::AlignHCenter});
}

void Canvas::sourceNotice(const QRectF &area, const QString &subject, const Source &source)
{
    if (source.state == SourceState::Loading) {
        notice(area, tr("Loading…"), {});
        return;
    }
    notice(area, tr("%1: %2").arg(subject, labelOf(source.state).toLower()),
           source.detail + u'\n' + source.fix);
    addHitArea({area, [detail = source.detail] { return detail; }, Drilldown{Drilldown::Page::Sources}});
}

double Canvas::rowHeight(double room, size_t rows, double tallestInWindow) const
{
    const double share = std::max(room, 1.0) / double(std::max(rows, size_t(1)));
    return m_fillsFrame ? share : std::min(share, tallestInWindow);
}

} // namespace batchscope
