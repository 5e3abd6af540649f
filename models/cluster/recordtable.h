#pragma once

#include "models/cluster/records.h"

#include <QHash>
#include <QSet>

#include <memory>

namespace batchscope {

template <typename Record>
using RecordsByUid = QHash<Uid, std::shared_ptr<const Record>>;

/// One entry of a table's journal, from which history is recorded.
template <typename Record>
struct Change {
    std::shared_ptr<const Record> before; ///< Null for an object that was not known.
    std::shared_ptr<const Record> after;  ///< The new version, or the object's last state if it is `gone`.
    bool gone = false;
};

/// One version of an object that replaced another. `before` is null for a new object, and `after` for one
/// that has left the table.
template <typename Record>
struct Swap {
    std::shared_ptr<const Record> before;
    std::shared_ptr<const Record> after;
};
template <typename Record>
using Swaps = std::vector<Swap<Record>>;

template <typename Record, typename Visit>
void forEachVersion(const Swaps<Record> &swaps, Visit visit)
{
    for (const auto &[before, after] : swaps) {
        if (before)
            visit(*before);
        if (after)
            visit(*after);
    }
}

/// For kinds that keep no totals.
struct NoTotals {
    void count(const Identity & /*record*/, int /*sign*/) {}
};

/// The records of one resource, with totals that follow each change, so that an event costs one record.
template <typename Record, typename Totals = NoTotals>
class RecordTable
{
public:
    using RecordType = Record;
    using Pointer = std::shared_ptr<const Record>;

    const RecordsByUid<Record> &records() const { return m_records; }
    const Totals &totals() const { return m_totals; }
    /// The records that have a `problem`.
    const RecordsByUid<Record> &misshapen() const { return m_misshapen; }

    void put(const Pointer &record)
    {
        // Skip an update that changes nothing that we keep, such as a node's heartbeat.
        if constexpr (std::equality_comparable<Record>) {
            if (const Pointer known = m_records.value(record->uid); known && *known == *record)
                return;
        }
        const Pointer old = take(record->uid);
        journal({old, record});
        noteSwap({old, record});
        m_totals.count(*record, +1);
        if (!record->problem.isEmpty())
            m_misshapen.insert(record->uid, record);
        m_records.insert(record->uid, record);
    }

    /// Removes an object that was deleted. `last` is its state at deletion, and may be null.
    void remove(const Uid &uid, const Pointer &last = {})
    {
        const Pointer old = take(uid);
        if (!old)
            return;
        const Pointer &latest = last ? last : old;
        journal({old, latest, true});
        noteSwap({old});
        if constexpr (requires { m_totals.noteGone(latest); })
            m_totals.noteGone(latest);
    }

    /// Replaces all the records of the namespace with `listed`. With an empty namespace, it replaces the
    /// whole table.
    void replace(const QString &inNamespace, const std::vector<Pointer> &listed)
    {
        QSet<Uid> outdated = uidsIn(inNamespace);
        if (m_records.isEmpty())
            m_records.reserve(std::ssize(listed));
        for (const Pointer &record : listed) {
            outdated.remove(record->uid);
            put(record);
        }
        for (const Uid &uid : std::as_const(outdated))
            remove(uid);
    }

    /// Drops the records of a namespace that can no longer be seen. They are not journalled as deleted.
    void discard(const QString &inNamespace)
    {
        for (const Uid &uid : uidsIn(inNamespace))
            noteSwap({take(uid)});
    }

    /// Starts to keep changes for `takeChanges`. Every present record is first journalled as newly arrived.
    void journalEverything()
    {
        m_journalling = true;
        for (const Pointer &record : std::as_const(m_records))
            journal({nullptr, record});
    }

    std::vector<Change<Record>> takeChanges() { return std::exchange(m_changes, {}); }

    /// Returns the swaps since the last call, for the analysis. Empty on the first call, and when so much has
    /// changed that starting over is quicker.
    std::optional<Swaps<Record>> takeSwaps() { return std::exchange(m_swaps, Swaps<Record>()); }

private:
    Pointer take(const Uid &uid)
    {
        Pointer old = m_records.take(uid);
        if (old) {
            m_totals.count(*old, -1);
            m_misshapen.remove(old->uid);
        }
        return old;
    }

    QSet<Uid> uidsIn(const QString &inNamespace) const
    {
        QSet<Uid> uids;
        for (const Pointer &record : m_records) {
            if (inNamespace.isEmpty() || record->namespaceName == inNamespace)
                uids.insert(record->uid);
        }
        return uids;
    }

    void journal(Change<Record> change)
    {
        if (m_journalling)
            m_changes.push_back(std::move(change));
    }

    void noteSwap(Swap<Record> swap)
    {
        constexpr qsizetype few = 1000;
        if (m_swaps && std::ssize(*m_swaps) > few + m_records.size() / 2)
            m_swaps.reset();
        if (m_swaps)
            m_swaps->push_back(std::move(swap));
    }

    std::optional<Swaps<Record>> m_swaps;
    bool m_journalling = false;
    std::vector<Change<Record>> m_changes;
    RecordsByUid<Record> m_records;
    RecordsByUid<Record> m_misshapen;
    Totals m_totals;
};

/// Finds records by their namespace and name.
template <typename Record>
struct NameIndex {
    QHash<std::pair<QString, QString>, const Record *> byName;

    /// Null if there is no such record. The namespace of a cluster-scoped object is empty.
    const Record *find(const QString &name, const QString &inNamespace = {}) const
    {
        return byName.value({inNamespace, name});
    }

    void count(const Record &record, int sign)
    {
        if (sign > 0)
            byName.insert({record.namespaceName, record.name}, &record);
        else if (find(record.name, record.namespaceName) == &record)
            byName.remove({record.namespaceName, record.name});
    }
};

template <typename Record>
using NamedTable = RecordTable<Record, NameIndex<Record>>;

} // namespace batchscope
