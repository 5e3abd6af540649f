#include "models/jobs/job.h"

namespace batchscope {

const QueueEntry *Job::entryAt(Gate gate) const
{
    const auto found =
        std::ranges::find(entries, gate, [](const QueueEntry *one) { return one->scheduler.gate; });
    return found == entries.end() ? nullptr : *found;
}

const QueueEntry *Job::waitingEntry() const
{
    const auto found = std::ranges::find(entries, EntryState::Waiting, &QueueEntry::state);
    return found == entries.end() ? nullptr : *found;
}

const Demand &Job::demandOf(const QueueEntry &entry) const
{
    // Only a kind with a queue of its own is known to need all of its pods at once.
    const bool jobDescribesGang = entry.scheduler.gate == Gate::Pods && !record->framework->queue.isEmpty();
    return jobDescribesGang ? record->demand : entry.demand;
}

QString Job::queue() const
{
    if (!record->queueLabel.isEmpty())
        return record->queueLabel;
    if (const QueueEntry *entry = entryAt(Gate::Job))
        return entry->queueName;
    return entries.isEmpty() || !record->ownQueue.isEmpty() ? record->ownQueue : entries.front()->queueName;
}

MultiKueueRole Job::role() const
{
    // Kinds without a `managedBy` field show that they are handed on only through their entry.
    const QueueEntry *entry = entryAt(Gate::Job);
    if (record->role == MultiKueueRole::None && entry && entry->runsElsewhere)
        return MultiKueueRole::Original;
    return record->role;
}

} // namespace batchscope
