#pragma once

#include "models/admission/scheduler.h"

namespace batchscope {

/// The order in which entries wait in each queue. It lasts as long as the snapshot is unchanged.
class QueueLines
{
public:
    struct Place {
        QString queue;                    ///< Empty if it is not known.
        std::optional<qint64> position;   ///< From 1. Nothing if the entries ahead are not all known.
        const QueueEntry *head = nullptr; ///< The entry ahead that keeps this one from being tried, if any.
    };

    /// Orders those entries of one scheduler that wait in line.
    void add(const Scheduler &rules, const Situation &situation,
             const std::vector<const QueueEntry *> &waiting);
    /// An entry that does not wait in line has no place.
    Place placeOf(const QueueEntry &entry) const { return m_places.value(&entry); }

private:
    QHash<const QueueEntry *, Place> m_places;
};

/// Nothing if it goes by a PriorityClass that cannot be read.
std::optional<qint64> priorityOf(const QueueEntry &entry, const Snapshot &snapshot);

} // namespace batchscope
