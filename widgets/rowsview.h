#pragma once

#include "models/items/tablemodel.h"

#include <QTableView>

namespace batchscope {

/// A sortable table whose selection and scroll position stay with their rows as the data refreshes.
class RowsView : public QTableView
{
    Q_OBJECT

public:
    /// `wideColumn` takes the width that is left over.
    RowsView(const Table &table, int wideColumn);

    TableModel &rows() { return m_model; }
    /// Shown when there are no rows.
    void setEmptyText(const QString &text);
    void showColumn(int column, bool shown);
    /// Empty if no row is selected.
    QByteArray chosenKey() const;
    /// Selects the row with that key, now or once it is there. An empty key selects none.
    void choose(const QByteArray &key);

protected:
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
};

} // namespace batchscope
