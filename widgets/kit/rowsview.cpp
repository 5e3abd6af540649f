#include "widgets/kit/rowsview.h"

#include "widgets/kit/celldelegate.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/links.h"
#include "widgets/kit/theme.h"

#include <QContextMenuEvent>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>

namespace batchscope {

RowsView::RowsView(const QString &objectName, const Table &blank, int nameColumn)
    : m_model(blank), m_columns(*this, m_model, nameColumn), m_delegate(new CellDelegate(m_model, this))
{
    setObjectName(objectName);
    setCornerButtonEnabled(false);
    setModel(&m_model);
    setItemDelegate(m_delegate);
    setMouseTracking(true);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerItem);
    setSortingEnabled(true);
    sortByColumn(-1, Qt::AscendingOrder);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() * 7 / 4);
    m_columns.fit();

    connect(this, &QAbstractItemView::activated, this, [this](const QModelIndex &index) {
        if (const std::optional<Drilldown> link = m_model.linkOfRow(index.row()))
            openLink(this, *link);
    });
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &QTableView::scrollToTop);
    keepPlaceOnRefresh();
}

void RowsView::keepPlaceOnRefresh()
{
    connect(&m_model, &TableModel::aboutToRefresh, this, [this] {
        // Remember the top row, to keep it in place. A view at the very top stays there, and so shows new
        // rows.
        m_topRow = verticalScrollBar()->value() > 0 ? m_model.index(rowAt(0), 0) : QModelIndex();
    });
    // Clear the selection if its row is removed. Qt would select a neighbour, which is an arbitrary row here,
    // because removed rows have been moved to the end.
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

    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (!chosenKey().isEmpty() && chosenKey() != m_keyToChoose)
            m_keyToChoose.clear();
    });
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

int RowsView::heightFor(int rows) const
{
    return horizontalHeader()->sizeHint().height() + verticalHeader()->defaultSectionSize() * rows + 2;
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
    // Choose the row again after the next refresh if it is missing, or if a pending update may move it.
    m_keyToChoose = row < 0 || !m_model.isCurrent() ? key : QByteArray();
    if (row < 0) {
        clearSelection();
        return;
    }
    selectionModel()->setCurrentIndex(m_model.index(row, 0),
                                      QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    scrollTo(currentIndex(), PositionAtCenter);
}

std::optional<ObjectName> RowsView::chosenObject() const
{
    const int row = m_model.rowOf(chosenKey());
    return row < 0 ? std::nullopt : m_model.object(row);
}

void RowsView::addLinksTo(QMenu &menu)
{
    const int row = m_model.rowOf(chosenKey());
    for (int column = 0; row >= 0 && column < m_model.columnCount(); ++column) {
        const QModelIndex index = m_model.index(row, column);
        if (const std::optional<Drilldown> link = m_model.link(index))
            menu.addAction(asButtonText(tr("Go to %1: %2")
                                            .arg(table().columns[size_t(column)].shownTitle().toLower(),
                                                 index.data().toString())),
                           this, [this, link] { openLink(this, *link); });
    }
}

void RowsView::addColumnsTo(QMenu &menu)
{
    QMenu *sorting = menu.addMenu(tr("&Sort by"));
    QMenu *showing = menu.addMenu(tr("&Columns"));
    const QHeaderView &header = *horizontalHeader();
    for (int column = 0; column < header.count(); ++column) {
        if (!m_columns.applies(column))
            continue;
        const QString title = asButtonText(table().columns.at(size_t(column)).shownTitle());
        const bool reverses =
            column == header.sortIndicatorSection() && header.sortIndicatorOrder() == Qt::AscendingOrder;
        sorting->addAction(title, this, [this, column, reverses] {
            sortByColumn(column, reverses ? Qt::DescendingOrder : Qt::AscendingOrder);
        });
        QAction *shown = showing->addAction(
            title, this, [this, column](bool isShown) { m_columns.choose(column, {.isShown = isShown}); });
        shown->setCheckable(true);
        shown->setChecked(!isColumnHidden(column));
        shown->setEnabled(isColumnHidden(column) || header.count() - header.hiddenSectionCount() > 1);
    }
    sorting->addSeparator();
    sorting->addAction(tr("The list's own order"), this, [this] { sortByColumn(-1, Qt::AscendingOrder); });
    showing->addSeparator();
    showing->addAction(tr("Fit them to the window"), &m_columns, &ColumnLayout::forgetChoices);
}

void RowsView::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addLinksTo(*menu);
    menu->addActions(m_rowActions);
    menu->addSeparator();
    addColumnsTo(*menu);
    menu->popup(event->globalPos());
}

void RowsView::focusInEvent(QFocusEvent *event)
{
    QTableView::focusInEvent(event);
    // Select the current row when Tab brings the focus here, because only the selection shows the focus.
    const bool byTab = event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
    if (byTab && currentIndex().isValid())
        selectionModel()->select(currentIndex(), selectionCommand(currentIndex()));
}

QModelIndex RowsView::linkAt(QPoint position) const
{
    const QModelIndex index = indexAt(position);
    return index.isValid() && m_model.link(index) &&
                   m_delegate->rectOfText(index, visualRect(index), fontMetrics()).contains(position)
               ? index
               : QModelIndex();
}

void RowsView::leaveEvent(QEvent *event)
{
    QTableView::leaveEvent(event);
    m_delegate->setHovered({});
    viewport()->update();
}

void RowsView::mouseMoveEvent(QMouseEvent *event)
{
    if (!m_pressedLink)
        QTableView::mouseMoveEvent(event);
    const QModelIndex link = linkAt(event->pos());
    if (link.isValid() || viewport()->cursor().shape() == Qt::PointingHandCursor)
        viewport()->update();
    m_delegate->setHovered(link);
    viewport()->setCursor(link.isValid() ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void RowsView::mousePressEvent(QMouseEvent *event)
{
    const QModelIndex link = event->button() == Qt::LeftButton ? linkAt(event->pos()) : QModelIndex();
    m_pressedLink = link.isValid() ? m_model.link(link) : std::nullopt;
    if (!m_pressedLink)
        QTableView::mousePressEvent(event);
}

void RowsView::mouseReleaseEvent(QMouseEvent *event)
{
    // Follow the link that was pressed, because the rows may have moved since the press.
    if (const std::optional<Drilldown> link = std::exchange(m_pressedLink, std::nullopt); !link)
        QTableView::mouseReleaseEvent(event);
    else if (linkAt(event->pos()).isValid())
        openLink(this, *link);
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
    m_columns.fit();
}

} // namespace batchscope
