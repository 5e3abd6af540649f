#pragma once

#include "models/cluster/listing.h"
#include "models/items/table.h"
#include "models/support/format.h"
#include "models/support/prefetch.h"

namespace batchscope {

inline Cell ageCell(std::optional<Timestamp> since, Timestamp now)
{
    return since ? Cell{formatAge(now - *since), {}, formatTime(*since), since} : Cell{unknownMark()};
}

inline bool hasWord(QStringView word, std::initializer_list<QStringView> fields)
{
    return std::ranges::any_of(fields,
                               [&](QStringView field) { return field.contains(word, Qt::CaseInsensitive); });
}

inline bool hasAllWords(const RowFilter &filter, std::initializer_list<QStringView> fields)
{
    return std::ranges::all_of(filter.words, [&](const QString &word) { return hasWord(word, fields); });
}

struct ColumnName {
    QString key;   ///< Becomes `Column::key`. Changing it breaks users' files and stored columns.
    QString title; ///< Shown to the operator. It can be changed freely.
    QString meaning;
};

/// The name of a column that counts the jobs in that state.
inline ColumnName columnNameOf(JobState state)
{
    return {capitalised(keyOf(state)), labelOf(state)};
}

inline ColumnName ownerColumn()
{
    return {u"Owner"_s, tr("Owner"),
            tr("Who submitted the job, by the first of the owner keys that it or its pods have.")};
}

/// Empty for a job that has no owner.
inline std::optional<Drilldown> linkToOwner(const QString &owner)
{
    return owner.isEmpty() ? std::nullopt : std::optional(Drilldown::toOwner(owner));
}

inline ColumnName teamColumn()
{
    return {u"Team"_s, tr("Team"), tr("The job's team label, or its namespace if no team label is set.")};
}

/// Returns whether a filter's word "owner:NAME" or "team:NAME" names this owner or team. Empty for any other
/// word.
inline std::optional<bool> namesPeople(QStringView word, const QString &owner, const QString &team)
{
    const bool isOwner = word.startsWith(u"owner:");
    if (!isOwner && !word.startsWith(u"team:"))
        return std::nullopt;
    return word.sliced(word.indexOf(u':') + 1)
               .compare(asFilterValue(isOwner ? owner : team), Qt::CaseInsensitive) == 0;
}

/// Builds a Table column by column, from functions that each take one `Row`.
template <typename Row, typename Rows = SharedRows<Row>>
class TableOf
{
public:
    template <typename Key, typename Matches>
    TableOf(Rows rows, Key key, Matches matches) : m_rows(std::move(rows))
    {
        m_table.rowCount = m_rows.size();
        m_table.key = ofRow(key);
        m_table.matches = [rows = m_rows, matches](size_t row, const RowFilter &filter) {
            return matches(rows[row], filter);
        };
    }

    template <typename MakeCell, typename MakeKey>
    TableOf &column(const ColumnName &name, Column::Kind kind, int width, MakeCell cell, MakeKey sortKey)
    {
        m_table.columns.push_back({name.title, kind, width, ofRow(std::move(cell)), ofRow(std::move(sortKey)),
                                   name.key, std::nullopt, name.meaning});
        return *this;
    }

    template <typename Get>
    TableOf &text(const ColumnName &name, int width, const Get &get)
    {
        return column(
            name, Column::Kind::Text, width, [get](const Row &row) { return Cell{plainLine(get(row))}; },
            [get](const Row &row) { return SortKey(QString(get(row))); });
    }

    template <typename Get>
    TableOf &count(const ColumnName &name, const Get &get)
    {
        return column(
            name, Column::Kind::Number, 3, [get](const Row &row) { return Cell{formatCount(get(row))}; },
            [get](const Row &row) { return numberKey(get(row)); });
    }

    /// Adds a column with the time since `get(row)`. It sorts the youngest first. Files get the time itself
    /// in place of the age.
    template <typename Get>
    TableOf &age(const ColumnName &name, Timestamp now, Get get)
    {
        const auto key = [get](const Row &row) {
            return get(row) ? SortKey(-double(get(row)->time_since_epoch().count())) : SortKey();
        };
        return column(
            name, Column::Kind::Number, 6, [get, now](const Row &row) { return ageCell(get(row), now); },
            key);
    }

    template <typename Get>
    TableOf &objects(Get name)
    {
        m_table.object = ofRow(std::move(name));
        return *this;
    }

    /// Sets where each row leads when it is opened.
    template <typename Get>
    TableOf &leadingTo(Get link)
    {
        m_table.link = ofRow(std::move(link));
        return *this;
    }

    /// Turns the cells of the last column into links.
    template <typename Get>
    TableOf &linkedTo(Get link)
    {
        m_table.columns.back().link = ofRow(std::move(link));
        return *this;
    }

    template <typename Get>
    TableOf &explainedBy(Get explain)
    {
        m_table.columns.back().explain = ofRow(std::move(explain));
        return *this;
    }

    /// Shows the last column only if there is room for it.
    TableOf &ifRoom()
    {
        m_table.columns.back().shown = Column::Shown::IfRoom;
        return *this;
    }
    /// Hides the last column in the window until the operator asks for it, or sorts by it.
    TableOf &onRequest()
    {
        m_table.columns.back().shown = Column::Shown::OnRequest;
        return *this;
    }

    /// Makes the table prefetch memory during a pass over its rows, which must have a `record`. It prefetches
    /// in three stages: a distant row, a nearer row's record, and a still nearer record's texts.
    TableOf &fetchingRecordsAhead()
    {
        m_table.fetchAhead = [rows = m_rows](size_t row) {
            constexpr size_t ahead = 6;
            if (row + 3 * ahead >= rows.size())
                return;
            prefetch(&rows[row + 3 * ahead]);
            prefetch(rows[row + 2 * ahead].record.get());
            const Identity &record = *rows[row + ahead].record;
            prefetchText(record.uid);
            prefetchText(record.name);
            prefetchText(record.namespaceName);
        };
        return *this;
    }

    /// Adds the columns of a row's `owner` and `team`.
    TableOf &people()
    {
        text(ownerColumn(), 9, std::mem_fn(&Row::owner)).ifRoom();
        return text(teamColumn(), 9, std::mem_fn(&Row::team)).onRequest();
    }

    /// Gives the last column a title that depends on the data.
    TableOf &titledFromData(const QString &title)
    {
        m_table.columns.back().titleFromData = title;
        return *this;
    }

    /// Keeps the catalogue alive as long as the table. Call it if the rows point to frameworks.
    TableOf &keepingAlive(std::shared_ptr<const Catalogue> catalogue)
    {
        m_table.catalogue = std::move(catalogue);
        return *this;
    }

    Table done() { return std::move(m_table); }

private:
    template <typename Function>
    auto ofRow(Function function) const
    {
        return [rows = m_rows, function = std::move(function)](size_t row) { return function(rows[row]); };
    }

    Rows m_rows;
    Table m_table;
};

inline constexpr auto everyRow = [](const auto & /*row*/, const RowFilter & /*filter*/) { return true; };

/// Returns what follows "field:" in a word of a filter. Empty if the word does not begin with that.
inline std::optional<QStringView> valueOfField(QStringView word, QStringView field)
{
    return word.startsWith(field) && word.sliced(field.size()).startsWith(u':')
               ? std::optional(word.sliced(field.size() + 1))
               : std::nullopt;
}

} // namespace batchscope
