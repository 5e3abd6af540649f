#include "widgets/kit/plainheader.h"

#include "widgets/kit/controls.h"
#include "widgets/kit/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace batchscope {

PlainHeader::PlainHeader() : QHeaderView(Qt::Horizontal)
{
    setSectionsClickable(true);
}

int PlainHeader::widthOfTitle(const QString &title) const
{
    int width = fontMetrics().horizontalAdvance(title);
    for (qsizetype space = title.indexOf(u' '); space >= 0; space = title.indexOf(u' ', space + 1))
        width = std::min(width, std::max(fontMetrics().horizontalAdvance(title.first(space)),
                                         fontMetrics().horizontalAdvance(title.sliced(space + 1))));
    return width + 2 * cellPadding + 2;
}

QSize PlainHeader::sectionSizeFromContents(int section) const
{
    return {widthOfTitle(model()->headerData(section, Qt::Horizontal).toString()),
            fontMetrics().height() * 2 + 6};
}

bool PlainHeader::viewportEvent(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QHeaderView::viewportEvent(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const QVariant meaning =
        model()->headerData(logicalIndexAt(help->pos()), Qt::Horizontal, Qt::AccessibleDescriptionRole);
    QToolTip::showText(help->globalPos(), asTooltip(meaning.toString()), this);
    return true;
}

void PlainHeader::paintSection(QPainter *painter, const QRect &rect, int section) const
{
    const Theme &theme = Theme::current();
    const bool sorts = isSortIndicatorShown() && sortIndicatorSection() == section;
    const int alignment = model()->headerData(section, Qt::Horizontal, Qt::TextAlignmentRole).toInt();
    const QRect inner = rect.adjusted(cellPadding, 0, -cellPadding, 0);
    const QString title = model()->headerData(section, Qt::Horizontal).toString();

    painter->fillRect(rect, theme.card);
    painter->setPen(theme.border);
    painter->drawLine(rect.bottomLeft(), rect.bottomRight());
    painter->setPen(sorts ? theme.text : theme.muted);
    QRect text;
    painter->drawText(inner, alignment | Qt::TextWordWrap, title, &text);
    if (!sorts)
        return;
    const QPointF centre((alignment & Qt::AlignRight) != 0 ? text.left() - 6 : text.right() + 7,
                         QRectF(text).center().y());
    const double tip = sortIndicatorOrder() == Qt::AscendingOrder ? -1.75 : 1.75;
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(theme.text, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter->drawPolyline(
        QPolygonF{centre + QPointF(-3.5, -tip), centre + QPointF(0, tip), centre + QPointF(3.5, -tip)});
}

} // namespace batchscope
