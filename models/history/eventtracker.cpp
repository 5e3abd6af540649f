#include "models/history/eventtracker.h"

#include "models/support/prefetch.h"

#include <ranges>

namespace batchscope {
namespace {

constexpr Duration rememberedFor = 15min;

std::optional<Duration> since(std::optional<Timestamp> start, Timestamp end)
{
    return start ? std::optional(std::max(end - *start, Duration(0))) : std::nullopt;
}

/// False for an object whose owner is missing. A child can arrive before its parent, or be deleted after it,
/// and must not count as a job of its own meanwhile.
bool hasEvents(const Job *job)
{
    return job && !job->lacksOwner;
}

Uptake uptakeWithEntry(MultiKueueRole role)
{
    return role == MultiKueueRole::Copy       ? Uptake::Copy
           : role == MultiKueueRole::Original ? Uptake::Original
                                              : Uptake::Managed;
}

} // namespace

std::vector<ObjectEvent> EventTracker::eventsOf(const Changes &changes, Timestamp undated, Timestamp now)
{
    if (changes.isEmpty() && m_stamped.isEmpty())
        return {};
    m_undated = undated;
    m_index = changes.index.get();
    // Reserve generously. Reserved pages that are never written take no memory, whereas growing the vector
    // would hold the old buffer and the new one at once.
    m_events.reserve(3 * (changes.jobs.size() + changes.pods.size() + changes.entries.size()));
    for (const Change<JobRecord> &change : changes.jobs)
        m_gone.remove(change.after->uid);

    addJobs(changes.jobs);
    addPodJobs();
    addPods(changes.pods);
    addServices(changes.services);
    addEntries(changes.entries);
    addStampedStarts();
    retire(changes.jobs);
    m_createdWithEntry = {};
    for (ObjectEvent &event : m_events) {
        const Duration ahead = std::max(event.at - now, Duration(0));
        event.at -= ahead;
        if (event.waited)
            event.waited = std::max(*event.waited - ahead, Duration(0));
    }
    return std::exchange(m_events, {});
}

void EventTracker::retire(const std::vector<Change<JobRecord>> &changes)
{
    m_gone.removeIf([this](const auto &entry) { return m_undated - entry.value().at > rememberedFor; });
    for (const auto &[before, job, gone] : changes) {
        if (gone && !m_snapshot.jobs[job->framework->index].records().contains(job->uid))
            m_gone.insert(job->uid, {resourceOwning({job->uid}, m_index->ownerOf(job->uid)), m_undated});
    }
}

QString EventTracker::resourceOwning(const Owner &owner, const Job *job) const
{
    const JobRecord *top = job ? job->record.get() : m_index->outermostOf(owner.uid);
    if (const auto gone = m_gone.constFind(top ? top->owner.uid : owner.uid); gone != m_gone.cend())
        return gone->resource;
    if (job)
        return top->framework->resourceName;
    // An owner that has not arrived yet is known by its kind.
    const bool isOfJob = !top && owner.framework && !owner.framework->onlyWhenManaged;
    return isOfJob ? owner.framework->resourceName : QString();
}

ObjectEvent &EventTracker::add(const Identity &object, const QString &objects, const QString &event,
                               std::optional<Timestamp> at, const QString &resource)
{
    return m_events.emplace_back(ObjectEvent{object.uid, objects, event, 0, at.value_or(m_undated), resource,
                                             object.namespaceName, object.name});
}

ObjectEvent &EventTracker::addForJob(const Job &job, const QString &event, std::optional<Timestamp> at)
{
    const JobRecord &record = *job.record;
    // An entry comes after its job's creation and may go before its deletion, so the label counts too.
    const bool isManaged =
        job.entryAt(Gate::Job) ||
        (!record.queueLabel.isEmpty() && m_snapshot.isEnabled(record.framework->integration) == true);

    ObjectEvent &added = add(record, u"jobs"_s, event, at, record.framework->resourceName);
    added.managed = managedLabel(isManaged ? true : job.managed);
    added.role = job.role();
    added.uptake = uptakeOf(job);
    // Add the creation time to the UID of a job that is made of pods. A lone pod has events of its own under
    // the plain UID, and a group's name can be used again.
    if (record.framework->isMadeOfPods()) {
        const Timestamp created = m_podJobs.value(record.uid, job.record)->created.value_or(Timestamp());
        added.uid += " at " + QByteArray::number(created.time_since_epoch() / 1s);
    }
    return added;
}

Uptake EventTracker::uptakeOf(const Job &job) const
{
    if (job.entryAt(Gate::Job))
        return uptakeWithEntry(job.role());
    // Kueue may have deleted the Workload of a job that has ended.
    const JobRecord &record = *job.record;
    const bool mayHaveHadEntry = isFinished(record.ownState) && !record.queueLabel.isEmpty() &&
                                 m_snapshot.isEnabled(record.framework->integration) != false;
    return job.managed && !mayHaveHadEntry ? Uptake::Unmanaged : Uptake::Unknown;
}

void EventTracker::addJobs(const std::vector<Change<JobRecord>> &changes)
{
    for (const Change<JobRecord> &change : fetchingAhead(changes, &Change<JobRecord>::after)) {
        const Job *job = m_index->ownerOf(change.after->uid);
        if (hasEvents(job) && job->record->uid == change.after->uid)
            addChange(*job, change);
    }
}

void EventTracker::addPodJobs()
{
    const RecordsByUid<JobRecord> last = std::exchange(m_podJobs, {});
    for (const Job *job : m_index->jobs()) {
        if (!job->record->framework->isMadeOfPods())
            continue;
        const std::shared_ptr<const JobRecord> before = last.value(job->record->uid);
        // A group is the same job after its first pod has gone, and stays finished while the others go.
        auto record = std::make_shared<JobRecord>(*job->record);
        if (before) {
            record->created = before->created;
            if (isFinished(before->ownState) && !job->hasLivePod)
                record->ownState = before->ownState;
        }
        const std::shared_ptr<const JobRecord> after = std::move(record);
        addChange({.record = after, .managed = job->managed, .entries = job->entries},
                  {before, after, job->isDeleted});
        if (!job->isDeleted)
            m_podJobs.insert(after->uid, after);
    }
}

void EventTracker::addChange(const Job &job, const Change<JobRecord> &change)
{
    const JobRecord *before = change.before.get();
    const JobRecord &after = *change.after;
    // Some kinds become jobs only when they are given a queue.
    if (!before ||
        (after.framework->onlyWhenManaged && before->queueLabel.isEmpty() && !after.queueLabel.isEmpty())) {
        addForJob(job, u"created"_s, after.created);
        if (job.entryAt(Gate::Job))
            m_createdWithEntry.insert(job.record.get());
    }
    if (after.started && (!before || before->ownState != after.ownState || !before->started))
        m_stamped[after.uid] |= before && !isFinished(before->ownState);
    if (isFinished(after.ownState) && (!before || !isFinished(before->ownState))) {
        // Without a date of its own, an end that we did not see happen is put at the job's last known time.
        const bool isDated = after.stateSince || before;
        ObjectEvent &event =
            addForJob(job, after.ownState == JobState::Succeeded ? u"successful"_s : u"failed"_s,
                      isDated ? after.stateSince : std::max(after.started, after.created));
        event.waited = isDated ? since(after.created, event.at) : std::nullopt;
    }
    addRestarts(job, change);
    if (change.gone)
        addForJob(job, u"deleted"_s, std::nullopt);
}

void EventTracker::addRestarts(const Job &job, const Change<JobRecord> &change)
{
    const JobRecord *before = change.before.get();
    const JobRecord &after = *change.after;
    constexpr qint64 mostRestartsAtOnce = 100;
    const qint64 known = std::max(before ? before->restarts : 0, after.restarts - mostRestartsAtOnce);
    for (qint64 ordinal = known + 1; ordinal <= after.restarts; ++ordinal)
        addForJob(job, u"restarted"_s, before ? std::nullopt : std::max(after.started, after.created))
            .ordinal = ordinal;
    // For a kind that does not count its restarts, the time of its Restarting condition tells one restart
    // from the next.
    if (after.ownState == JobState::Restarting && after.framework->restarts.isEmpty() && after.stateSince)
        addForJob(job, u"restarted"_s, after.stateSince).ordinal = after.stateSince->time_since_epoch() / 1s;
}

void EventTracker::addPods(const std::vector<Change<PodRecord>> &changes)
{
    const QString pods = u"pods"_s;
    // A job starts when its first pod does. The database keeps the first `started` event, and ignores those
    // of later pods.
    QHash<const Job *, Timestamp> firstStarts;
    for (const auto &[before, pod, gone] : fetchingAhead(changes, &Change<PodRecord>::after)) {
        const Job *job = m_index->ownerOf(*pod);
        const QString resource = resourceOwning(pod->lineage->owner, job);
        if (resource.isEmpty())
            continue;
        if (!before)
            add(*pod, pods, u"created"_s, pod->created, resource);
        if (pod->failed && !(before && before->failed))
            add(*pod, pods, u"failed"_s, pod->ended || before ? pod->ended : pod->created, resource);
        if (gone)
            add(*pod, pods, u"deleted"_s, std::nullopt, resource);

        const bool hasJustStarted = pod->started && !(before && before->started);
        if (hasJustStarted && hasEvents(job))
            firstStarts.insert(job, std::min(firstStarts.value(job, *pod->started), *pod->started));
    }
    for (const auto &[job, at] : firstStarts.asKeyValueRange()) {
        addForJob(*job, u"started"_s, at).waited = since(job->record->created, at);
        m_stamped.remove(job->record->uid);
    }
}

/// Adds a `started` event from the operator's timestamp for each job in `m_stamped` that has run. The
/// database keeps only a job's first such event, so a start that a pod showed earlier is not replaced.
void EventTracker::addStampedStarts()
{
    if (m_snapshot.source(sources::pods).state == SourceState::Loading)
        return;
    const QHash<Uid, bool> stamped = std::exchange(m_stamped, {});
    for (const auto &[uid, wasSeenUnfinished] : stamped.asKeyValueRange()) {
        const Job *job = m_index->ownerOf(uid);
        if (const std::optional<Timestamp> stamp =
                job ? job->startWithoutPods(wasSeenUnfinished) : std::nullopt)
            addForJob(*job, u"started"_s, stamp).waited = since(job->record->created, *stamp);
    }
}

void EventTracker::addServices(const std::vector<Change<ServiceRecord>> &changes)
{
    for (const auto &[before, service, gone] : changes) {
        const QString resource = resourceOwning(service->owner, m_index->ownerOf(service->owner.uid));
        if (!resource.isEmpty() && !before)
            add(*service, u"services"_s, u"created"_s, service->created, resource);
        if (!resource.isEmpty() && gone)
            add(*service, u"services"_s, u"deleted"_s, std::nullopt, resource);
    }
}

void EventTracker::addEntries(const std::vector<Change<QueueEntry>> &changes)
{
    for (const auto &[before, workload, gone] : changes) {
        if (workload->scheduler.gate != Gate::Job)
            continue;
        const Uid owner = workload->owners.value(0);
        const Job *job = m_index->ownerOf(owner);
        const QString resource = resourceOwning({owner}, job);
        // A job is often recorded before Kueue has taken it, and counts as managed from its first Workload
        // on.
        const bool isNews = !before || before->runsElsewhere != workload->runsElsewhere;
        if (isNews && hasEvents(job) && !m_createdWithEntry.contains(job->record.get()))
            addForJob(*job, u"created"_s, job->record->created).uptake = uptakeWithEntry(job->role());
        const auto addIfNew = [&, &workload = workload](const QString &event, std::optional<Timestamp> at,
                                                        std::optional<Timestamp> earlier) {
            ObjectEvent *added =
                at && at != earlier ? &add(*workload, u"workloads"_s, event, at, resource) : nullptr;
            if (added)
                added->ordinal = added->at.time_since_epoch() / 1s;
            return added;
        };
        if (ObjectEvent *admitted =
                addIfNew(u"admitted"_s, workload->admittedAt, before ? before->admittedAt : std::nullopt))
            admitted->waited = since(workload->queuedAt, admitted->at);
        if (ObjectEvent *evicted = addIfNew(u"evicted"_s, workload->rare->evictedAt,
                                            before ? before->rare->evictedAt : std::nullopt))
            evicted->reason = workload->rare->evictionReason;
    }
}

} // namespace batchscope
