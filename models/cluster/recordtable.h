#pragma once

#include "models/cluster/records.h"

#include <QHash>

#include <memory>

namespace batchscope {

template <typename Record>
using RecordsByUid = QHash<Uid, std::shared_ptr<const Record>>;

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

    const RecordsByUid<Record> &records() const { return m_records; }
    const Totals &totals() const { return m_totals; }
    /// Those with a `problem`.
    const RecordsByUid<Record> &misshapen() const { return m_misshapen; }

    void put(std::shared_ptr<const Record> record)
    {
        remove(record->uid);
        m_totals.count(*record, +1);
        if (!record->problem.isEmpty())
            m_misshapen.insert(record->uid, record);
        m_records[record->uid] = std::move(record);
    }

    void remove(const Uid &uid)
    {
        if (const std::shared_ptr<const Record> old = m_records.take(uid)) {
            m_totals.count(*old, -1);
            m_misshapen.remove(old->uid);
        }
    }

    /// Makes `listed` all that one namespace holds; with no namespace, all that the table holds.
    void replace(const QString &inNamespace, std::vector<std::shared_ptr<const Record>> listed)
    {
        if (inNamespace.isEmpty()) {
            *this = {};
            m_records.reserve(qsizetype(listed.size()));
        }
        QList<Uid> outdated;
        for (const auto &record : std::as_const(m_records)) {
            if (record->namespaceName == inNamespace)
                outdated.append(record->uid);
        }
        for (const Uid &uid : std::as_const(outdated))
            remove(uid);
        for (auto &record : listed)
            put(std::move(record));
    }

private:
    RecordsByUid<Record> m_records;
    RecordsByUid<Record> m_misshapen;
    Totals m_totals;
};

} // namespace batchscope
