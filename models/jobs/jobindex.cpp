#include "models/jobs/jobindex.h"

#include "models/support/prefetch.h"

namespace batchscope {

namespace {

JobState stateWhileHeld(const Family &family, bool entriesKnown)
{
    const QueueEntry *entry = family.entryAt(Gate::Job);
    if (!entry)
        return entriesKnown || family.job().queueLabel.isEmpty() ? JobState::Suspended : JobState::Unknown;
    if (entry->state == EntryState::Unknown)
        return JobState::Unknown;
    // An admitted job is about to be released.
    return entry->state == EntryState::Admitted ? JobState::Pending : JobState::Suspended;
}

JobState stateOfFamily(const Family &family, bool entriesKnown)
{
    const JobState own = family.job().ownState;
    if (family.inCycle)
        return JobState::Unknown;
    if (isFinished(own) || own == JobState::Unknown)
        return own;
    const QueueEntry *waiting = family.waitingEntry();
    if (waiting && waiting->scheduler.gate == Gate::Job)
        return JobState::Queued;
    if (own == JobState::Suspended)
        return stateWhileHeld(family, entriesKnown);
    if (own != JobState::Pending)
        return own;
    if (family.hasRunningPod)
        return JobState::Running;
    return waiting ? JobState::Queued : JobState::Pending;
}

std::optional<qint64> gpusAskedBy(const Family &family)
{
    if (family.job().gpus || !family.job().problem.isEmpty())
        return family.job().gpus;
    const QueueEntry *entry = family.entryAt(Gate::Job);
    return entry && entry->gpus ? entry->gpus : family.gpusOfChildren;
}

/// Every cluster has Deployments and the like, which are jobs only in a queue. Without a job manager, a
/// queue label is only a label.
bool isJobByKind(const Family &family, const Source &entries)
{
    if (!family.job().framework->onlyWhenManaged)
        return true;
    return entries.state != SourceState::Absent &&
           (!family.job().queueLabel.isEmpty() || family.entryAt(Gate::Job));
}

} // namespace

JobIndex::JobIndex(const Snapshot &snapshot, RecentlyDeleted deleted)
    : m_deleted(std::move(deleted)), m_families(snapshot, m_deleted)
{
    const Source &entries = snapshot.managedJobsSource();
    const Source &pods = snapshot.source(sources::pods);
    m_jobs.reserve(m_families.all().size());
    for (Family &family :
         fetchingAhead(m_families.all(), [](const Family &one) { return one.record.get(); })) {
        if (family.top != &family || !isJobByKind(family, entries))
            continue;
        const JobRecord &record = family.job();
        if (record.owner.framework) {
            const Source &owners = snapshot.source(record.owner.framework->resourceName());
            // Its owner is probably on its way, and counting it meanwhile would overstate the totals.
            if (owners.state == SourceState::Loading)
                continue;
            family.lacksOwner = owners.coverage != Coverage::None;
        }

        const bool entriesKnown = entries.knows(record.namespaceName);
        family.isJob = true;
        family.state = stateOfFamily(family, entriesKnown);
        family.gpusAsked = gpusAskedBy(family);
        if (entriesKnown)
            family.managed = family.entryAt(Gate::Job) != nullptr;
        if (pods.knows(record.namespaceName) && !pods.lacksObjects && !family.hasUnreadablePod)
            family.gpusHeld = family.gpusOfPods.units();
        if (std::ssize(family.idlePods) != family.holders)
            family.idlePods.clear();
        m_jobs.push_back(&family);
    }
}

const JobRecord *JobIndex::outermostOf(const Uid &object) const
{
    const Family *top = m_families.topOf(object);
    return top ? &top->job() : nullptr;
}

QSet<Uid> JobIndex::objectsOf(const Job &job) const
{
    QSet<Uid> objects;
    for (const Family &family : m_families.all()) {
        if (family.top == &job)
            objects.insert(family.job().uid);
    }
    return objects;
}

} // namespace batchscope
