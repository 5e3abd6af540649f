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
    QString title; ///< Free to change.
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

inline ColumnName teamColumn()
{
    return {u"Team"_s, tr("Team"), tr("The job's team label, or its namespace if no team label is set.")};
}

/// For the words "owner:NAME" and "team:NAME" of a filter. Nothing for any other word.
inline std::optional<bool> namesPeople(QStringView word, const QString &owner, const QString &team)
{
    const bool isOwner = word.startsWith(u"owner:");
    if (!isOwner && !word.startsWith(u"team:"))
        return std::nullopt;
    return word.sliced(word.indexOf(u':') + 1)
               .compare(asFilterValue(isOwner ? owner : team), Qt::CaseInsensitive) == 0;
}

/// Builds a Table from functions of one typed row.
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

    /// Sorts the youngest first. A file gets the time itself.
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

    /// Says where each row leads.
    template <typename Get>
    TableOf &leadingTo(Get link)
    {
        m_table.link = ofRow(std::move(link));
        return *this;
    }

    /// Makes the cells of the last column links.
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

    /// These two let the last column give way to the others.
    TableOf &ifRoom()
    {
        m_table.columns.back().shown = Column::Shown::IfRoom;
        return *this;
    }
    TableOf &onRequest()
    {
        m_table.columns.back().shown = Column::Shown::OnRequest;
        return *this;
    }

    /// For rows that point to a record: first the row is fetched, then its record, and then the texts of
    /// that.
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

    /// For rows that point to their frameworks.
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

/// What follows "field:" in a word of a filter. Nothing for any other word.
inline std::optional<QStringView> valueOfField(QStringView word, QStringView field)
{
    return word.startsWith(field) && word.sliced(field.size()).startsWith(u':')
               ? std::optional(word.sliced(field.size() + 1))
               : std::nullopt;
}

} // namespace batchscope
