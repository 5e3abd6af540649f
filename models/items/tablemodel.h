#pragma once

#include "models/items/csv.h"
#include "models/items/rowdiff.h"
#include "models/items/table.h"

#include <QAbstractTableModel>

namespace batchscope {

/// Shows a Table in a view. Filtering, sorting and the difference from the rows on screen are worked out
/// in the background, and applied without a reset, so that the selection stays with its rows.
class TableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    /// `blank` gives the columns, which every later table must have too.
    explicit TableModel(Table blank, QObject *parent = nullptr);

    void setTable(Table table);
    /// Empties the model at once.
    void clear();
    void setFilter(RowFilter filter);
    void sort(int column, Qt::SortOrder order) override;

    Cell cell(const QModelIndex &index) const;
    QByteArray key(int row) const;
    std::optional<ObjectName> object(int row) const;
    std::optional<Drilldown> linkOfRow(int row) const;
    std::optional<Drilldown> link(const QModelIndex &index) const;
    QString tooltip(const QModelIndex &index) const;
    /// A sample of the shown cells of each column, from `sampleColumns`. Empty while the model is empty.
    const std::vector<ColumnSample> &samples() const { return m_shown->samples; }
    /// The table whose rows are shown now.
    const Table &table() const { return *m_shown->table; }
    /// Whether the shown rows reflect the latest table, filter and order.
    bool isCurrent() const { return m_latest && !m_working && !m_outdated; }
    /// Returns the row with that key, or -1 if no such row is shown.
    int rowOf(const QByteArray &key) const;
    /// The rows as they are filtered and sorted now.
    DeferredSheet sheet() const;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void aboutToRefresh();
    /// Emitted before the views are told that the rows from `first` onwards are removed. All rows that leave
    /// have been moved to the end by then.
    void aboutToDropRows(int first);
    void refreshed();

private:
    using TablePtr = std::shared_ptr<const Table>;
    struct Arrangement : ArrangedRows {
        TablePtr table;
        std::vector<ColumnSample> samples;
    };
    using ArrangementPtr = std::shared_ptr<const Arrangement>;
    struct Update {
        ArrangementPtr arrangement;
        RowDiff diff;
    };

    void rearrange();
    void apply(const Update &update);
    std::pair<const Arrangement *, size_t> locate(int row) const;

    TablePtr m_blank;
    TablePtr m_latest; ///< Null while the model is empty.
    RowFilter m_filter;
    RowOrder m_order;
    bool m_working = false;
    bool m_outdated = false;

    ArrangementPtr m_shown = std::make_shared<Arrangement>(Arrangement{{}, m_blank});
    /// During an update, the model shows extra rows after those of `m_shown`: first the added rows, then the
    /// removed ones. `m_tail` holds their positions in this arrangement.
    ArrangementPtr m_tailSource;
    std::vector<int> m_tail;
};

} // namespace batchscope
