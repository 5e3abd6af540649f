#include "models/jobs/jobindex.h"

#include "models/jobs/jobholdings.h"
#include "models/support/prefetch.h"
#include "models/support/sums.h"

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

/// Operators say little of their pods: most call a job running until it ends, whatever became of them.
JobState stateByPods(const Family &family)
{
    const JobRecord &record = family.job();
    if (record.ownState == JobState::Restarting || family.crashingPod)
        return JobState::Restarting;
    if (family.hasRunningPod)
        return JobState::Running;
    if (record.ownState == JobState::Running) {
        const bool hasLostItsPods = family.hasTerminatingPod || !family.waitingPods.empty();
        return hasLostItsPods ? JobState::Pending : JobState::Running;
    }
    if (family.waitingEntry())
        return JobState::Queued;
    // Its controller waits out a back-off before it makes the next pod.
    const bool isBetweenAttempts = record.restarts > 0 && family.knowsPods && family.activePods == 0 &&
                                   family.role() != MultiKueueRole::Original;
    return isBetweenAttempts ? JobState::Restarting : JobState::Pending;
}

JobState stateOfFamily(const Family &family, bool entriesKnown)
{
    const JobState own = family.job().ownState;
    if (family.inCycle)
        return JobState::Unknown;
    if (isFinished(own) || own == JobState::Unknown)
        return own;
    const QueueEntry *entry = family.entryAt(Gate::Job);
    if (entry && entry->state == EntryState::Waiting)
        return JobState::Queued;
    // Kinds that cannot be suspended have their pods gated instead.
    const bool isHeld = entry && entry->state == EntryState::Held && !family.hasRunningPod;
    return own == JobState::Suspended || isHeld ? stateWhileHeld(family, entriesKnown) : stateByPods(family);
}

/// Every cluster has Deployments and the like, which are jobs only in a queue. Without its scheduler, a queue
/// label is only a label.
bool isJobByKind(const Family &family, const Source &entries, bool hasGangQueues)
{
    if (!family.job().framework->onlyWhenManaged ||
        (hasGangQueues && (family.job().hasGangQueueLabel || family.hasLabelledPod)))
        return true;
    return entries.state != SourceState::Absent &&
           (!family.job().queueLabel.isEmpty() || family.entryAt(Gate::Job));
}

void noteHoldings(Family &family, const JobHoldings::Extra &extra)
{
    if (family.knowsPods && !family.hasUnreadablePod) {
        family.gpusHeld = family.gpusOfPods.units();
        family.cardsHeld = family.gpusOfPods.roundedToUnits();
        addKnown(family.gpusHeld, extra.gpus);
        addKnown(family.cardsHeld, extra.cards);
        family.gpusOfOthers = extra.gpusOfOthers;
    }
    if (std::ssize(family.idlePods) != family.holders - extra.podsWithoutGpus)
        family.idlePods.clear();
}

} // namespace

JobIndex::JobIndex(const Snapshot &snapshot, RecentlyDeleted deleted)
    : m_deleted(std::move(deleted)),
      m_families(snapshot, m_deleted),
      m_sizes(snapshot),
      m_manager(snapshot.manager().info.id)
{
    const Source &entries = snapshot.managedJobsSource();
    const Source &pods = snapshot.source(sources::pods);
    const bool hasGangQueues = snapshot.hasGangQueuesForAnyKind();
    const JobHoldings holdings(snapshot, m_families);
    const ClaimResolver claims(snapshot);
    m_jobs.reserve(m_families.all().size());
    for (Family &family :
         fetchingAhead(m_families.all(), [](const Family &one) { return one.record.get(); })) {
        if (family.top != &family || !isJobByKind(family, entries, hasGangQueues))
            continue;
        const JobRecord &record = family.job();
        if (record.owner.framework && !family.hasOwner) {
            const Source &owners = snapshot.source(record.owner.framework->resourceName());
            // Its owner is probably on its way, and counting it meanwhile would overstate the totals.
            if (owners.state == SourceState::Loading)
                continue;
            family.lacksOwner = owners.coverage != Coverage::None;
        }

        const bool entriesKnown = entries.knows(record.namespaceName);
        family.isJob = true;
        family.knowsPods = pods.knows(record.namespaceName) && !pods.lacksObjects;
        family.state = stateOfFamily(family, entriesKnown);
        family.size = &m_sizes.of(family);
        if (needsResolving(*family.size, claims)) {
            const WishedSize &wished = m_wishedSizes.emplace_back(resolveWishes(
                *family.size, record.namespaceName, holdings.of(family).sharers, claims, snapshot));
            family.size = &wished.size;
            family.sizeProblem = wished.problem.isEmpty() ? nullptr : &wished.problem;
        }
        if (record.verdict && (!family.verdict || record.verdict->isDeadline))
            family.verdict = record.verdict.get();
        if (entriesKnown)
            family.managed = family.entryAt(Gate::Job) != nullptr;
        noteHoldings(family, holdings.of(family));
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
