#include "widgets/kit/rowsview.h"

#include "widgets/kit/controls.h"
#include "widgets/kit/plainheader.h"
#include "widgets/kit/theme.h"

#include <QContextMenuEvent>
#include <QHeaderView>
#include <QHelpEvent>
#include <QItemSelection>
#include <QMenu>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QToolTip>

namespace batchscope {
namespace {

constexpr int markWidth = 16;

class CellDelegate : public QStyledItemDelegate
{
public:
    CellDelegate(const TableModel &model, QObject *parent) : QStyledItemDelegate(parent), m_model(model) {}

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const Theme &theme = Theme::current();
        const Cell cell = m_model.cell(index);
        painter->save();
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, option.palette.highlight());
        painter->setPen(theme.track);
        painter->drawLine(option.rect.bottomLeft(), option.rect.bottomRight());

        QRect rect = option.rect.adjusted(cellPadding, 0, -cellPadding, 0);
        std::visit(
            [&]<typename Mark>(Mark mark) {
                if constexpr (!std::is_same_v<Mark, std::monostate>) {
                    painter->setRenderHint(QPainter::Antialiasing);
                    painter->setPen(Qt::NoPen);
                    painter->setBrush(theme.colour(mark));
                    painter->drawEllipse(QPointF(rect.left() + 4.5, QRectF(rect).center().y()), 4.5, 4.5);
                    rect.setLeft(rect.left() + markWidth);
                }
            },
            cell.mark);
        painter->setPen(theme.text);
        painter->drawText(rect, index.data(Qt::TextAlignmentRole).toInt(),
                          option.fontMetrics.elidedText(cell.text, Qt::ElideRight, rect.width()));
        painter->restore();
    }

    bool helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                   const QModelIndex &index) override
    {
        if (!index.isValid())
            return false;
        const Cell cell = m_model.cell(index);
        const bool isCut = option.fontMetrics.horizontalAdvance(cell.text) >
                           option.rect.width() - 2 * cellPadding - markWidth;
        const QString text = cell.exact.isEmpty() && isCut ? cell.text : cell.exact;
        QToolTip::showText(event->globalPos(), asTooltip(text), view->viewport(), option.rect);
        return true;
    }

private:
    const TableModel &m_model;
};

} // namespace

RowsView::RowsView(const QString &objectName, const Table &blank, int wideColumn)
    : m_model(blank), m_wideColumn(wideColumn)
{
    setObjectName(objectName);
    setHorizontalHeader(new PlainHeader);
    horizontalHeader()->setSectionsMovable(true);
    setCornerButtonEnabled(false);
    setModel(&m_model);
    setItemDelegate(new CellDelegate(m_model, this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerItem);
    setSortingEnabled(true);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() * 2);

    // From the columns' stated widths: measuring the content would read every row.
    for (int i = 0; const Column &column : blank.columns) {
        constexpr int sortArrow = 10;
        const int content = fontMetrics().horizontalAdvance(u'n') * column.widthInCharacters;
        setColumnWidth(i++, std::max(content, fontMetrics().horizontalAdvance(column.title) + sortArrow) +
                                2 * cellPadding);
    }
    m_narrowestWideColumn = columnWidth(wideColumn);
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this](int column) {
        if (!m_isFitting)
            m_resized.insert(column);
    });

    connect(&m_model, &TableModel::aboutToRefresh, this, [this] {
        // At the very top the view stays there, and shows what arrives.
        m_topRow = verticalScrollBar()->value() > 0 ? m_model.index(rowAt(0), 0) : QModelIndex();
    });
    // A view moves the selection to a neighbour when its row goes, which here would be any row.
    connect(&m_model, &TableModel::aboutToDropRows, this, [this](int first) {
        if (currentIndex().row() >= first)
            selectionModel()->clear();
    });
    connect(&m_model, &TableModel::refreshed, this, [this] {
        if (m_topRow.isValid()) {
            updateGeometries();
            verticalScrollBar()->setValue(m_topRow.row());
        }
        m_topRow = QModelIndex();
        if (!m_keyToChoose.isEmpty())
            choose(m_keyToChoose);
    });
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &QTableView::scrollToTop);
}

void RowsView::setEmptyText(const QString &text)
{
    m_emptyText = text;
    viewport()->update();
}

int RowsView::columnWithKey(const QString &key) const
{
    return int(std::ranges::find(table().columns, key, &Column::key) - table().columns.begin());
}

void RowsView::showColumn(int column, bool shown)
{
    if (isColumnHidden(column) != shown)
        return;
    const QScopedValueRollback fitting(m_isFitting, true);
    setColumnHidden(column, !shown);
    fitWideColumn();
}

QByteArray RowsView::chosenKey() const
{
    const QItemSelection selection = selectionModel()->selection();
    return selection.isEmpty() || !selection.first().isValid() ? QByteArray()
                                                               : m_model.key(selection.first().top());
}

void RowsView::choose(const QByteArray &key)
{
    const int row = key.isEmpty() ? -1 : m_model.rowOf(key);
    m_keyToChoose = row < 0 ? key : QByteArray();
    if (row < 0) {
        clearSelection();
        return;
    }
    setCurrentIndex(m_model.index(row, 0));
    scrollTo(currentIndex(), PositionAtCenter);
}

QStringList RowsView::chosenKubectlArguments() const
{
    const int row = m_model.rowOf(chosenKey());
    return row < 0 ? QStringList() : m_model.kubectlArguments(row);
}

std::optional<int> RowsView::chosenWidth(int column) const
{
    return m_resized.contains(column) && !isColumnHidden(column) ? std::optional(columnWidth(column))
                                                                 : std::nullopt;
}

void RowsView::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addActions(m_rowActions);
    QMenu *sorting = menu->addMenu(tr("&Sort by"));
    const QHeaderView &header = *horizontalHeader();
    for (int column = 0; column < header.count(); ++column) {
        const bool reverses =
            column == header.sortIndicatorSection() && header.sortIndicatorOrder() == Qt::AscendingOrder;
        // Two columns may share a title, such as "Asked", but never their name in files.
        const Column &described = table().columns.at(size_t(column));
        const QString name = described.titleFromData.value_or(described.key);
        if (!isColumnHidden(column))
            sorting->addAction(asButtonText(name), this, [this, column, reverses] {
                sortByColumn(column, reverses ? Qt::DescendingOrder : Qt::AscendingOrder);
            });
    }
    menu->popup(event->globalPos());
}

void RowsView::focusInEvent(QFocusEvent *event)
{
    QTableView::focusInEvent(event);
    // Only the selection shows where the keyboard is.
    const bool byTab = event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
    if (byTab && currentIndex().isValid())
        selectRow(currentIndex().row());
}

void RowsView::paintEvent(QPaintEvent *event)
{
    QTableView::paintEvent(event);
    if (m_model.rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(Theme::current().muted);
    painter.drawText(viewport()->rect().adjusted(80, 0, -80, 0), int(Qt::AlignCenter) | Qt::TextWordWrap,
                     m_emptyText);
}

void RowsView::resizeEvent(QResizeEvent *event)
{
    QTableView::resizeEvent(event);
    fitWideColumn();
}

void RowsView::fitWideColumn()
{
    if (m_resized.contains(m_wideColumn))
        return;
    const QScopedValueRollback fitting(m_isFitting, true);
    const int others = horizontalHeader()->length() - columnWidth(m_wideColumn);
    setColumnWidth(m_wideColumn, std::max(m_narrowestWideColumn, viewport()->width() - others));
}

} // namespace batchscope
