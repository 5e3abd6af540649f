#pragma once

#include "models/items/tablemodel.h"

#include <QAction>
#include <QContextMenuEvent>
#include <QFocusEvent>
#include <QTableView>

namespace batchscope {

/// A sortable table whose selection and scroll position stay with their rows as the data refreshes.
class RowsView : public QTableView
{
    Q_OBJECT

public:
    /// `blank` gives the columns. `wideColumn` takes the width that is left over.
    RowsView(const QString &objectName, const Table &blank, int wideColumn);

    TableModel &rows() { return m_model; }
    const Table &table() const { return m_model.table(); }
    /// Shown when there are no rows.
    void setEmptyText(const QString &text);
    int columnWithKey(const QString &key) const;
    void showColumn(int column, bool shown);
    /// Empty if no row is selected.
    QByteArray chosenKey() const;
    /// Selects the row with that key, now or once it is there. An empty key selects none.
    void choose(const QByteArray &key);
    QStringList chosenKubectlArguments() const;

    /// Nothing while the column has the width that it was given here.
    std::optional<int> chosenWidth(int column) const;
    /// Adds it to the menu of a row, above the ways to sort.
    void offerInMenu(QAction *action) { m_rowActions.append(action); }

protected:
    void contextMenuEvent(QContextMenuEvent *event) override;
    void focusInEvent(QFocusEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void fitWideColumn();

    TableModel m_model;
    int m_wideColumn;
    int m_narrowestWideColumn = 0;
    QPersistentModelIndex m_topRow;
    QString m_emptyText;
    QByteArray m_keyToChoose;
    QList<QAction *> m_rowActions;
    QSet<int> m_resized; ///< By the operator.
    bool m_isFitting = false;
};

} // namespace batchscope
