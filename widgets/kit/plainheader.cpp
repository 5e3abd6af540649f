#include "widgets/kit/plainheader.h"

#include "widgets/kit/theme.h"

#include <QPainter>

namespace batchscope {

PlainHeader::PlainHeader() : QHeaderView(Qt::Horizontal)
{
    setSectionsClickable(true);
}

QSize PlainHeader::sectionSizeFromContents(int section) const
{
    const QString title = model()->headerData(section, Qt::Horizontal).toString();
    return {fontMetrics().horizontalAdvance(title) + 2 * cellPadding + 2, fontMetrics().height() * 2};
}

void PlainHeader::paintSection(QPainter *painter, const QRect &rect, int section) const
{
    const Theme &theme = Theme::current();
    const bool sorts = isSortIndicatorShown() && sortIndicatorSection() == section;
    const int alignment = model()->headerData(section, Qt::Horizontal, Qt::TextAlignmentRole).toInt();
    const QRect inner = rect.adjusted(cellPadding, 0, -cellPadding, 0);
    const QString title = fontMetrics().elidedText(model()->headerData(section, Qt::Horizontal).toString(),
                                                   Qt::ElideRight, inner.width() + 1);

    painter->fillRect(rect, theme.card);
    painter->setPen(theme.border);
    painter->drawLine(rect.bottomLeft(), rect.bottomRight());
    painter->setPen(sorts ? theme.text : theme.muted);
    QRect text;
    painter->drawText(inner, alignment, title, &text);
    if (!sorts)
        return;
    const QPointF centre((alignment & Qt::AlignRight) != 0 ? text.left() - 9 : text.right() + 10,
                         QRectF(text).center().y());
    const double tip = sortIndicatorOrder() == Qt::AscendingOrder ? -1.75 : 1.75;
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(theme.text, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter->drawPolyline(
        QPolygonF{centre + QPointF(-3.5, -tip), centre + QPointF(0, tip), centre + QPointF(3.5, -tip)});
}

} // namespace batchscope
