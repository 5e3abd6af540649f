#include "models/items/tablemodel.h"

#include "models/support/background.h"

#include <algorithm>

namespace batchscope {
namespace {

QVariant alignmentOf(const Column &column)
{
    return int((column.kind == Column::Kind::Number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

} // namespace

TableModel::TableModel(Table blank, QObject *parent)
    : QAbstractTableModel(parent), m_blank(std::make_shared<const Table>(std::move(blank)))
{
}

void TableModel::setTable(Table table)
{
    m_latest = std::make_shared<const Table>(std::move(table));
    rearrange();
}

void TableModel::clear()
{
    m_latest.reset();
    beginResetModel();
    m_shown = std::make_shared<Arrangement>(Arrangement{{}, m_blank});
    endResetModel();
    emit refreshed();
}

void TableModel::setFilter(RowFilter filter)
{
    m_filter = std::move(filter);
    rearrange();
}

void TableModel::sort(int column, Qt::SortOrder order)
{
    m_order = {column < columnCount() ? column : -1, order};
    rearrange();
}

void TableModel::rearrange()
{
    m_outdated = m_working;
    if (m_working || !m_latest)
        return;
    m_working = true;
    const auto work = [table = m_latest, filter = m_filter, order = m_order, shown = m_shown] {
        Arrangement arranged{arrangeRows(*table, filter, order), table};
        arranged.samples = sampleColumns(*table, arranged.rows);
        auto next = releasedInBackground(std::move(arranged));
        return Update{next, RowDiff::between(shown->keys, next->keys)};
    };
    runInBackground(QThreadPool::globalInstance(), this, work, [this, base = m_shown](const Update &update) {
        m_working = false;
        // Drop the update if the model was cleared meanwhile, because its rows may be another context's.
        if (base == m_shown)
            apply(update);
        if (m_outdated)
            rearrange();
    });
}

void TableModel::apply(const Update &update)
{
    const RowDiff &diff = update.diff;
    emit aboutToRefresh();
    if (!diff.added.empty()) {
        beginInsertRows({}, rowCount(), rowCount() + int(diff.added.size()) - 1);
        m_tailSource = update.arrangement;
        m_tail = diff.added;
        endInsertRows();
    }

    if (diff.moves)
        emit layoutAboutToBeChanged({}, VerticalSortHint);
    m_tailSource = std::exchange(m_shown, update.arrangement);
    m_tail = diff.removed;
    if (diff.moves) {
        const QModelIndexList before = persistentIndexList();
        QModelIndexList after;
        for (const QModelIndex &old : before)
            after.append(index(diff.destination[size_t(old.row())], old.column()));
        changePersistentIndexList(before, after);
        emit layoutChanged({}, VerticalSortHint);
    }

    if (!m_tail.empty()) {
        emit aboutToDropRows(int(m_shown->rows.size()));
        beginRemoveRows({}, int(m_shown->rows.size()), rowCount() - 1);
        m_tail.clear();
        endRemoveRows();
    }
    m_tailSource.reset();
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    for (int column = 0; column < columnCount(); ++column) {
        if (table().columns[size_t(column)].titleFromData)
            emit headerDataChanged(Qt::Horizontal, column, column);
    }
    emit refreshed();
}

std::pair<const TableModel::Arrangement *, size_t> TableModel::locate(int row) const
{
    const size_t shown = m_shown->rows.size();
    if (size_t(row) < shown)
        return {m_shown.get(), size_t(row)};
    return {m_tailSource.get(), size_t(m_tail[size_t(row) - shown])};
}

Cell TableModel::cell(const QModelIndex &index) const
{
    const auto [arrangement, position] = locate(index.row());
    return arrangement->table->columns[size_t(index.column())].cell(arrangement->rows[position]);
}

QByteArray TableModel::key(int row) const
{
    const auto [arrangement, position] = locate(row);
    return arrangement->keys[position];
}

std::optional<ObjectName> TableModel::object(int row) const
{
    const auto [arrangement, position] = locate(row);
    const Table &table = *arrangement->table;
    return table.object ? std::optional(table.object(arrangement->rows[position])) : std::nullopt;
}

std::optional<Drilldown> TableModel::linkOfRow(int row) const
{
    const auto [arrangement, position] = locate(row);
    const Table &table = *arrangement->table;
    return table.link ? table.link(arrangement->rows[position]) : std::nullopt;
}

std::optional<Drilldown> TableModel::link(const QModelIndex &index) const
{
    const auto [arrangement, position] = locate(index.row());
    const Column &column = arrangement->table->columns[size_t(index.column())];
    return column.link ? column.link(arrangement->rows[position]) : std::nullopt;
}

QString TableModel::tooltip(const QModelIndex &index) const
{
    const auto [arrangement, position] = locate(index.row());
    const Column &column = arrangement->table->columns[size_t(index.column())];
    return column.explain ? column.explain(arrangement->rows[position]) : cell(index).exact;
}

int TableModel::rowOf(const QByteArray &key) const
{
    const auto found = std::ranges::find(m_shown->keys, key);
    return found == m_shown->keys.end() ? -1 : int(found - m_shown->keys.begin());
}

DeferredSheet TableModel::sheet() const
{
    return [shown = m_shown] { return Sheet::of(*shown->table, shown->rows); };
}

int TableModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : int(m_shown->rows.size() + m_tail.size());
}

int TableModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : int(table().columns.size());
}

QVariant TableModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    if (role == Qt::DisplayRole)
        return cell(index).text;
    if (role == Qt::TextAlignmentRole)
        return alignmentOf(table().columns[size_t(index.column())]);
    return {};
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const Column &column = table().columns[size_t(section)];
    if (role == Qt::DisplayRole)
        return column.shownTitle();
    if (role == Qt::AccessibleDescriptionRole)
        return column.meaning;
    return role == Qt::TextAlignmentRole ? alignmentOf(column) : QVariant();
}

} // namespace batchscope
