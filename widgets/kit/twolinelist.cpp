#include "widgets/kit/twolinelist.h"

#include "widgets/kit/controls.h"
#include "widgets/kit/links.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace batchscope {
namespace {

constexpr int detailRole = Qt::AccessibleDescriptionRole;
constexpr int tagRole = Qt::UserRole;
constexpr int dotRole = Qt::UserRole + 1;
constexpr int isLinkRole = Qt::UserRole + 2;
constexpr int subjectRole = Qt::UserRole + 3;

QStringList linesBelowTitle(const QModelIndex &index)
{
    QStringList lines{index.data(subjectRole).toString(), index.data(detailRole).toString()};
    lines.removeAll(QString());
    return lines;
}

class TwoLineDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        return {0, int(1 + linesBelowTitle(index).size()) * (option.fontMetrics.height() + 1) + 11};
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

        if (option.state & QStyle::State_HasFocus) {
            painter->setPen(theme.accent);
            painter->setBrush(Qt::NoBrush);
            painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
            painter->setPen(Qt::NoPen);
        }
        QRect line = option.rect.adjusted(8, 6, -10, 0);
        line.setHeight(option.fontMetrics.height());
        if (const QVariant dot = index.data(dotRole); dot.isValid()) {
            painter->setBrush(theme.colour(Tone(dot.toInt())));
            painter->drawEllipse(QPointF(line.left() + 4, QRectF(line).center().y()), 4, 4);
            line.setLeft(line.left() + 18);
        }
        const auto draw = [&](const QRect &rect, const QString &text, const QColor &colour,
                              Qt::Alignment side) {
            painter->setPen(colour);
            painter->drawText(rect, int(side), elided(painter->fontMetrics(), text, rect.width()));
        };
        const QString tag = index.data(tagRole).toString();
        for (QRect below = line; const QString &text : linesBelowTitle(index)) {
            below.translate(0, line.height() + 1);
            draw(below, text, text == index.data(subjectRole) ? theme.text : theme.muted, Qt::AlignLeft);
        }
        draw(line, tag, theme.muted, Qt::AlignRight);
        QFont bold = option.font;
        bold.setWeight(QFont::Medium);
        painter->setFont(bold);
        draw(line.adjusted(0, 0, -option.fontMetrics.horizontalAdvance(tag) - 8, 0), index.data().toString(),
             index.data(isLinkRole).toBool() ? theme.accent : theme.text, Qt::AlignLeft);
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

    viewport()->setAttribute(Qt::WA_Hover);
    setMouseTracking(true);
    const auto linkOf = [this](const QModelIndex &index) {
        return size_t(index.row()) < m_links.size() ? m_links[size_t(index.row())] : std::nullopt;
    };
    connect(this, &QAbstractItemView::entered, this, [this, linkOf](const QModelIndex &index) {
        viewport()->setCursor(linkOf(index) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    });
    connect(this, &QAbstractItemView::viewportEntered, viewport(), &QWidget::unsetCursor);
    for (const auto signal : {&QAbstractItemView::clicked, &QAbstractItemView::activated})
        connect(this, signal, this, [this, linkOf](const QModelIndex &index) {
            if (const std::optional<Drilldown> link = linkOf(index)) {
                clearSelection();
                openLink(this, *link);
            }
        });
}

void TwoLineList::setRows(const std::vector<Row> &rows)
{
    while (size_t(count()) > rows.size())
        delete item(count() - 1);
    m_links.clear();
    for (int i = 0; const Row &row : rows) {
        m_links.push_back(row.link);
        QListWidgetItem *entry = i < count() ? item(i) : new QListWidgetItem(this);
        entry->setText(plainLine(row.title));
        entry->setToolTip(
            asTooltip(QStringList{plainLine(row.title), plainLine(row.subject + u' ' + row.detail).trimmed()}
                          .join(u'\n')
                          .trimmed()));
        entry->setData(detailRole, plainLine(row.detail));
        entry->setData(tagRole, row.tag);
        entry->setData(subjectRole, plainLine(row.subject));
        entry->setData(isLinkRole, row.link.has_value());
        entry->setData(dotRole, row.dot ? QVariant(int(*row.dot)) : QVariant());
        ++i;
    }
}

} // namespace batchscope
