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
    return waitingPart || found == entries.end() ? waitingPart : *found;
}

bool Job::isInQueue() const
{
    return std::ranges::any_of(entries, [](const QueueEntry *one) { return one->scheduler.hasQueues; });
}

const Demand &Job::demandOf(const QueueEntry &entry) const
{
    return entry.scheduler.gate == Gate::Pods ? size->demand : entry.size->demand;
}

QString Job::queue() const
{
    if (!record->queueLabel.isEmpty())
        return record->queueLabel;
    if (const QueueEntry *entry = entryAt(Gate::Job))
        return entry->queueName;
    // A gang that its pods name keeps the queue that it was made with, whatever the job's label says now.
    const bool goesByEntry =
        !entries.isEmpty() &&
        (record->ownQueue.isEmpty() || (record->hasGangQueueLabel && entries.front()->scheduler.hasQueues));
    return goesByEntry ? entries.front()->queueName : record->ownQueue;
}

std::optional<Timestamp> Job::startWithoutPods(bool wasSeenUnfinished) const
{
    const JobState own = record->ownState;
    const bool podsAreHidden = !knowsPods || role() == MultiKueueRole::Original;
    // A job can fail at its deadline without ever having had a node, which its pods would have shown.
    const bool hasRun = own == JobState::Succeeded || (own == JobState::Running && activePods == 0) ||
                        (own == JobState::Failed && (podsAreHidden || !wasSeenUnfinished));
    return hasRun ? record->started : std::nullopt;
}

MultiKueueRole Job::role() const
{
    // For kinds without a `managedBy` field, only the entry shows that the job runs on another cluster.
    const QueueEntry *entry = entryAt(Gate::Job);
    if (record->role == MultiKueueRole::None && entry && entry->runsElsewhere)
        return MultiKueueRole::Original;
    return record->role;
}

} // namespace batchscope
