#include "models/jobs/jobindex.h"

#include "models/jobs/jobholdings.h"
#include "models/jobs/jobsizes.h"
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

/// Refines the state by the job's pods. Most operators call a job running until it ends, whatever became of
/// its pods.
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
    // The job's controller waits out a back-off before it makes the next pod.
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

/// Whether the object counts as a job. A Deployment or the like does only if it is in the queue of a
/// scheduler that is installed.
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
    family.gpuHolders -= extra.podsWithoutGpus;
}

void noteSize(Family &family, const JobHoldings::Extra &extra, const ClaimResolver &claims,
              const Snapshot &snapshot)
{
    family.size = &findSize(family, snapshot);
    if (!needsResolving(*family.size, claims))
        return;
    family.ownSize = std::make_unique<const WishedSize>(
        resolveWishes(*family.size, family.job().namespaceName, extra.sharers, claims, snapshot));
    family.size = &family.ownSize->size;
    family.sizeProblem = family.ownSize->problem.isEmpty() ? nullptr : &family.ownSize->problem;
}

void addObjectsOf(const Family &family, QSet<Uid> &objects)
{
    objects.insert(family.job().uid);
    for (const Family *child : family.children) {
        if (child != family.top && child->top == family.top)
            addObjectsOf(*child, objects);
    }
}

} // namespace

JobIndex::JobIndex(const Snapshot &snapshot) : m_snapshot(snapshot), m_families(snapshot)
{
    add(JobObjects::allIn(snapshot));
}

JobIndex::JobIndex(const JobIndex &present, const JobObjects &kin, RecentlyDeleted deleted)
    : m_snapshot(present.m_snapshot),
      m_present(&present),
      m_deleted(std::move(deleted)),
      m_families(m_snapshot)
{
    add(kin);
    QSet<const Job *> superseded;
    for (const auto &job : kin.jobs)
        superseded.insert(present.ownerOf(job->uid));
    for (const PodRecord *pod : kin.pods)
        superseded.insert(present.ownerOf(*pod));
    std::ranges::copy_if(present.m_jobs, std::back_inserter(m_jobs),
                         [&](const Job *job) { return !superseded.contains(job); });
}

JobIndex::JobIndex(const JobIndex &other, const Snapshot &copy)
    : m_snapshot(copy),
      m_families(other.m_families, copy),
      m_jobs(other.m_jobs),
      m_queuedGangs(other.m_queuedGangs)
{
}

std::vector<const Job *> JobIndex::add(const JobObjects &objects)
{
    const Source &entries = m_snapshot.managedJobsSource();
    const Source &pods = m_snapshot.source(sources::pods);
    const bool hasGangQueues = m_snapshot.hasGangQueuesForAnyKind();
    const std::vector<Family *> families = m_families.add(objects, m_deleted);
    const JobHoldings holdings(m_snapshot, families);
    const ClaimResolver claims(m_snapshot);
    const auto known = std::ssize(m_jobs);
    for (Family *made : fetchingAhead(families, std::identity())) {
        Family &family = *made;
        if (family.top != &family || !isJobByKind(family, entries, hasGangQueues))
            continue;
        const JobRecord &record = family.job();
        if (record.owner.framework && !family.hasOwner) {
            const Source &owners = m_snapshot.source(record.owner.framework->resourceName);
            // The owner is probably still loading, and counting its child meanwhile would overstate the
            // totals.
            if (owners.state == SourceState::Loading)
                continue;
            family.lacksOwner = owners.coverage != Coverage::None;
        }

        const bool entriesKnown = entries.knows(record.namespaceName);
        family.knowsPods = pods.knows(record.namespaceName) && !pods.lacksObjects;
        family.state = stateOfFamily(family, entriesKnown);
        noteSize(family, holdings.of(family), claims, m_snapshot);
        if (record.verdict && (!family.verdict || record.verdict->isDeadline))
            family.verdict = record.verdict.get();
        if (entriesKnown)
            family.managed = family.entryAt(Gate::Job) != nullptr;
        noteHoldings(family, holdings.of(family));
        family.isJob = true;
        family.place = int(m_jobs.size());
        m_jobs.push_back(&family);
        if (family.state == JobState::Queued && family.waitingEntry()->scheduler.gate == Gate::Pods)
            m_queuedGangs.insert(&family);
    }
    return {m_jobs.begin() + known, m_jobs.end()};
}

std::vector<std::shared_ptr<const Job>> JobIndex::remove(const QList<Uid> &uids)
{
    std::vector<std::shared_ptr<const Job>> removed;
    for (const Uid &uid : uids) {
        for (const std::shared_ptr<Family> &family : m_families.remove(uid)) {
            removed.push_back(family);
            if (family->place < 0)
                continue;
            // The last job fills the gap.
            Family &last = *static_cast<const Family *>(m_jobs.back())->top;
            m_jobs[size_t(last.place = family->place)] = &last;
            m_jobs.pop_back();
            family->place = -1;
            m_queuedGangs.remove(family.get());
        }
    }
    return removed;
}

const JobRecord *JobIndex::outermostOf(const Uid &object) const
{
    const Family *top = topOf(object);
    return top ? &top->job() : nullptr;
}

QSet<Uid> JobIndex::objectsOf(const Job &job) const
{
    QSet<Uid> objects;
    addObjectsOf(*topOf(job.record->uid), objects);
    return objects;
}

} // namespace batchscope
