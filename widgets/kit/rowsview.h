#pragma once

#include "models/items/tablemodel.h"
#include "widgets/kit/columnlayout.h"

#include <QTableView>

class QMenu;

namespace batchscope {

class CellDelegate;

/// A sortable table whose selection and scroll position stay with their rows as the data refreshes. It
/// follows the links of its cells and rows.
class RowsView : public QTableView
{
    Q_OBJECT

public:
    /// `blank` gives the columns. `nameColumn` tells the rows apart, and gets its room first.
    RowsView(const QString &objectName, const Table &blank, int nameColumn = 0);

    TableModel &rows() { return m_model; }
    const Table &table() const { return m_model.table(); }
    ColumnLayout &columns() { return m_columns; }
    /// Sets the text that is shown when there are no rows.
    void setEmptyText(const QString &text);
    const QString &emptyText() const { return m_emptyText; }
    int columnWithKey(const QString &key) const;
    /// Returns the height that the view needs for its header and that many rows.
    int heightFor(int rows) const;

    /// The key of the selected row. Empty if no row is selected.
    QByteArray chosenKey() const;
    /// Selects the row with that key, now or once it is there. An empty key selects none.
    void choose(const QByteArray &key);
    void stopAwaiting() { m_keyToChoose.clear(); }
    /// The key of the row that `choose` still waits for.
    const QByteArray &awaitedKey() const { return m_keyToChoose; }
    std::optional<ObjectName> chosenObject() const;

    /// Adds the action to the table's context menu.
    void offerInMenu(QAction *action) { m_rowActions.append(action); }

protected:
    void contextMenuEvent(QContextMenuEvent *event) override;
    void focusInEvent(QFocusEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void keepPlaceOnRefresh();
    /// Returns the cell whose link text is at that position. The index is invalid if no link is there.
    QModelIndex linkAt(QPoint position) const;
    void addLinksTo(QMenu &menu);
    void addColumnsTo(QMenu &menu);

    TableModel m_model;
    ColumnLayout m_columns;
    CellDelegate *m_delegate;
    QPersistentModelIndex m_topRow;
    QString m_emptyText;
    QByteArray m_keyToChoose;
    std::optional<Drilldown> m_pressedLink;
    QList<QAction *> m_rowActions;
};

} // namespace batchscope
