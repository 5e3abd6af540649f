#pragma once

#include "models/admission/scheduler.h"

namespace batchscope {

/// The order in which entries wait in each queue. It is valid only while the snapshot is unchanged.
class QueueLines
{
public:
    struct Place {
        QString queue;                  ///< Empty if the entry's queue is not known.
        std::optional<qint64> position; ///< From 1. Empty if the entries ahead are not all known.
        /// The head of a strict FIFO queue that blocks this entry. Null if there is none.
        const QueueEntry *head = nullptr;
    };

    /// Sorts `waiting` into the lines of their queues. All of the entries must belong to the scheduler of
    /// `rules`.
    void add(const Scheduler &rules, const Situation &situation,
             const std::vector<const QueueEntry *> &waiting);
    /// Returns an empty Place for an entry that is in no line.
    Place placeOf(const QueueEntry &entry) const { return m_places.value(&entry); }

private:
    QHash<const QueueEntry *, Place> m_places;
};

/// The entry's priority. Empty if that comes from a PriorityClass that cannot be read.
std::optional<qint64> priorityOf(const QueueEntry &entry, const Snapshot &snapshot);

} // namespace batchscope
