#include "widgets/kit/twolinelist.h"

#include "widgets/kit/controls.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace batchscope {
namespace {

constexpr int detailRole = Qt::AccessibleDescriptionRole;
constexpr int tagRole = Qt::UserRole;
constexpr int dotRole = Qt::UserRole + 1;

class TwoLineDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex & /*index*/) const override
    {
        return {0, 2 * option.fontMetrics.height() + 16};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const Theme &theme = Theme::current();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver)) {
            painter->setBrush(option.state & QStyle::State_Selected ? option.palette.highlight()
                                                                    : theme.track);
            painter->drawRoundedRect(option.rect, 7, 7);
        }

        QRect line = option.rect.adjusted(8, 7, -10, 0);
        line.setHeight(option.fontMetrics.height());
        if (const QVariant dot = index.data(dotRole); dot.isValid()) {
            painter->setBrush(theme.colour(Tone(dot.toInt())));
            painter->drawEllipse(QPointF(line.left() + 4, QRectF(line).center().y()), 4, 4);
            line.setLeft(line.left() + 18);
        }
        const auto draw = [&](const QRect &rect, const QString &text, const QColor &colour,
                              Qt::Alignment side) {
            painter->setPen(colour);
            painter->drawText(rect, int(side),
                              painter->fontMetrics().elidedText(text, Qt::ElideRight, rect.width()));
        };
        const QString tag = index.data(tagRole).toString();
        draw(line.translated(0, line.height() + 2), index.data(detailRole).toString(), theme.muted,
             Qt::AlignLeft);
        draw(line, tag, theme.accent, Qt::AlignRight);
        QFont bold = option.font;
        bold.setWeight(QFont::Medium);
        painter->setFont(bold);
        draw(line.adjusted(0, 0, -option.fontMetrics.horizontalAdvance(tag) - 8, 0), index.data().toString(),
             theme.text, Qt::AlignLeft);
        painter->restore();
    }
};

} // namespace

TwoLineList::TwoLineList()
{
    setProperty("role", u"rows"_s);
    setItemDelegate(new TwoLineDelegate(this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setUniformItemSizes(true);
    viewport()->setAttribute(Qt::WA_Hover);
}

void TwoLineList::setRows(const std::vector<Row> &rows)
{
    while (size_t(count()) > rows.size())
        delete item(count() - 1);
    for (int i = 0; const Row &row : rows) {
        QListWidgetItem *entry = i < count() ? item(i) : new QListWidgetItem(this);
        entry->setText(plainLine(row.title));
        entry->setToolTip(asTooltip(plainLine(row.title) + u'\n' + plainLine(row.detail)));
        entry->setData(detailRole, plainLine(row.detail));
        entry->setData(tagRole, row.tag);
        entry->setData(dotRole, row.dot ? QVariant(int(*row.dot)) : QVariant());
        ++i;
    }
}

} // namespace batchscope
