#pragma once

#include "models/items/tablemodel.h"

#include <QStyledItemDelegate>

namespace batchscope {

/// Paints the cells of a TableModel, with their marks and links.
class CellDelegate : public QStyledItemDelegate
{
public:
    CellDelegate(const TableModel &model, QObject *parent) : QStyledItemDelegate(parent), m_model(model) {}

    /// The room that the cell's mark takes before its text.
    static int widthOfMark(const CellMark &mark);
    /// Where the text of the cell at `rect` lies.
    QRect rectOfText(const QModelIndex &index, const QRect &rect, const QFontMetrics &metrics) const;
    /// Sets the cell whose link is under the pointer. That link is underlined.
    void setHovered(const QModelIndex &index) { m_hovered = index; }

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override;
    bool helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                   const QModelIndex &index) override;

private:
    /// Returns other texts of the cell's column. When the cell's text is cut, it must stay distinct from
    /// these.
    QStringList textsBeside(const QModelIndex &index) const;

    const TableModel &m_model;
    QPersistentModelIndex m_hovered;
};

} // namespace batchscope
