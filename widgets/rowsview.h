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

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    TableModel m_model;
    int m_wideColumn;
    int m_narrowestWideColumn = 0;
    QPersistentModelIndex m_topRow;
    QString m_emptyText;
};

} // namespace batchscope
