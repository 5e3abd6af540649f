#include "widgets/kit/celldelegate.h"

#include "widgets/kit/controls.h"
#include "widgets/kit/plainheader.h"
#include "widgets/kit/theme.h"

#include <QAbstractItemView>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace batchscope {

namespace {

constexpr int dotWidth = 16;
constexpr double nominalWidth = 60;
constexpr double borrowedWidth = 30;

void drawCellMark(QPainter & /*painter*/, const QRectF & /*rect*/, std::monostate) {}

void drawCellMark(QPainter &painter, const QRectF &rect, const QuotaMeter &meter)
{
    const Theme &theme = Theme::current();
    const auto fill = [&](double from, double width, Use use) {
        painter.fillRect(QRectF(rect.left() + from, rect.center().y() - 4, width, 8), theme.colour(use));
    };
    fill(0, nominalWidth, Use::Unused);
    fill(0, nominalWidth * meter.own, Use::Held);
    fill(nominalWidth * (1 - meter.lent), nominalWidth * meter.lent, Use::Lent);
    fill(nominalWidth, std::min(nominalWidth * meter.borrowed, borrowedWidth), Use::Borrowed);
    painter.fillRect(QRectF(rect.left() + nominalWidth, rect.center().y() - 6, 1, 12), theme.muted);
}

template <typename State>
void drawCellMark(QPainter &painter, const QRectF &rect, State state)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(Theme::current().colour(state));
    painter.drawEllipse(QPointF(rect.left() + 4.5, rect.center().y()), 4.5, 4.5);
}

QRect roomForText(const Cell &cell, const QRect &rect)
{
    return rect.adjusted(cellPadding + CellDelegate::widthOfMark(cell.mark), 0, -cellPadding, 0);
}

} // namespace

int CellDelegate::widthOfMark(const CellMark &mark)
{
    if (std::holds_alternative<QuotaMeter>(mark))
        return int(nominalWidth + borrowedWidth) + 8;
    return std::holds_alternative<std::monostate>(mark) ? 0 : dotWidth;
}

QRect CellDelegate::rectOfText(const QModelIndex &index, const QRect &rect, const QFontMetrics &metrics) const
{
    const Cell cell = m_model.cell(index);
    const QRect room = roomForText(cell, rect);
    return metrics.boundingRect(room, index.data(Qt::TextAlignmentRole).toInt(), cell.text).intersected(room);
}

QStringList CellDelegate::textsBeside(const QModelIndex &index) const
{
    const std::vector<ColumnSample> &samples = m_model.samples();
    QStringList texts =
        size_t(index.column()) < samples.size() ? samples[size_t(index.column())].texts : QStringList();
    for (const int row : {index.row() - 1, index.row() + 1})
        texts.append(index.siblingAtRow(row).data().toString());
    return texts;
}

void CellDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option,
                         const QModelIndex &index) const
{
    const Theme &theme = Theme::current();
    const Cell cell = m_model.cell(index);
    painter->save();
    if (option.state & QStyle::State_Selected)
        painter->fillRect(option.rect, option.palette.highlight());
    painter->setPen(theme.track);
    painter->drawLine(option.rect.bottomLeft(), option.rect.bottomRight());
    std::visit(
        [&](const auto &mark) { drawCellMark(*painter, option.rect.adjusted(cellPadding, 0, 0, 0), mark); },
        cell.mark);

    QFont font = option.font;
    font.setUnderline(m_hovered == index);
    painter->setFont(font);
    painter->setPen(m_model.link(index) ? theme.accent : theme.text);
    const QRect room = roomForText(cell, option.rect);
    const bool fits = option.fontMetrics.horizontalAdvance(cell.text) <= room.width();
    painter->drawText(room, index.data(Qt::TextAlignmentRole).toInt(),
                      fits ? cell.text
                           : elided(option.fontMetrics, cell.text, room.width(), textsBeside(index)));
    painter->restore();
}

bool CellDelegate::helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                             const QModelIndex &index)
{
    if (!index.isValid())
        return false;
    const Cell cell = m_model.cell(index);
    const bool isCut =
        option.fontMetrics.horizontalAdvance(cell.text) > roomForText(cell, option.rect).width();
    const QString explanation = m_model.tooltip(index);
    QToolTip::showText(event->globalPos(),
                       asTooltip(explanation.isEmpty() && isCut ? cell.text : explanation), view->viewport(),
                       option.rect);
    return true;
}

} // namespace batchscope
