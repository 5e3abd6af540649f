#include "models/history/eventtracker.h"

#include "models/jobs/families.h"
#include "models/support/prefetch.h"

namespace batchscope {
namespace {

constexpr Duration rememberedFor = 15min;

std::optional<Duration> since(std::optional<Timestamp> start, Timestamp end)
{
    return start ? std::optional(std::max(end - *start, Duration(0))) : std::nullopt;
}

bool isJob(const JobRecord &record)
{
    return !record.framework->onlyWhenManaged || (!record.kueueQueue.isEmpty() && record.owner.uid.isEmpty());
}

} // namespace

std::vector<ObjectEvent> EventTracker::eventsOf(const Changes &changes, Timestamp undated, Timestamp now)
{
    m_undated = undated;
    m_workloadOf.reset();
    m_events.reserve(2 * changes.jobs.size() + changes.pods.size());
    for (const Change<JobRecord> &change : changes.jobs) {
        m_jobs.insert(change.after->uid, change.after);
        m_gone.remove(change.after->uid);
    }

    addJobs(changes.jobs);
    addPods(changes.pods);
    addServices(changes.services);
    addWorkloads(changes.workloads);
    retire(changes.jobs);
    for (ObjectEvent &event : m_events) {
        const Duration ahead = std::max(event.at - now, Duration(0));
        event.at -= ahead;
        if (event.waited)
            event.waited = std::max(*event.waited - ahead, Duration(0));
    }
    // Of a job's pods, the first to start gives its start, and storage keeps the first of equal events.
    const auto starts =
        std::ranges::partition(m_events, [](const ObjectEvent &one) { return one.event != u"started"; });
    std::ranges::sort(starts, {}, &ObjectEvent::at);
    return std::exchange(m_events, {});
}

void EventTracker::retire(const std::vector<Change<JobRecord>> &changes)
{
    m_gone.removeIf([this](const auto &entry) { return m_undated - entry.value().at > rememberedFor; });
    for (const auto &[before, job, gone] : changes) {
        if (gone && m_jobs.value(job->uid) == job) {
            m_gone.insert(job->uid, {resourceOwning({job->uid}), m_undated});
            m_jobs.remove(job->uid);
        }
    }
}

const JobRecord *EventTracker::topOf(const Uid &uid) const
{
    constexpr int mostSteps = 10;
    const JobRecord *top = nullptr;
    for (int steps = 0; steps <= mostSteps; ++steps) {
        const auto next = m_jobs.constFind(top ? top->owner.uid : uid);
        if (next == m_jobs.cend())
            break;
        top = next->get();
    }
    return top;
}

const QString &EventTracker::resourceOf(const Framework &framework) const
{
    QString &name = m_resources[&framework];
    if (name.isEmpty())
        name = framework.resourceName();
    return name;
}

QString EventTracker::resourceOwning(const Owner &owner) const
{
    const JobRecord *top = topOf(owner.uid);
    if (const auto gone = m_gone.constFind(top ? top->owner.uid : owner.uid); gone != m_gone.cend())
        return gone->resource;
    const Framework *framework = top ? top->framework : owner.framework;
    const bool belongsToJob = top ? isJob(*top) : framework && !framework->onlyWhenManaged;
    return belongsToJob ? resourceOf(*framework) : QString();
}

ObjectEvent &EventTracker::add(const Identity &object, const QString &objects, const QString &event,
                               std::optional<Timestamp> at, const QString &resource)
{
    return m_events.emplace_back(ObjectEvent{object.uid, objects, event, 0, at.value_or(m_undated), resource,
                                             object.namespaceName, object.name});
}

ObjectEvent &EventTracker::addForJob(const JobRecord &job, const QString &event, std::optional<Timestamp> at)
{
    if (!m_workloadOf) {
        m_workloadOf.emplace();
        for (const auto &workload : m_snapshot.workloads.records()) {
            for (const Uid &owner : workload->owners) {
                if (const JobRecord *top = topOf(owner))
                    m_workloadOf->insert(top->uid, workload.get());
            }
        }
    }
    // A Workload comes after its job's creation and may go before its deletion, so the label counts too.
    const bool enabled =
        m_snapshot.kueue && m_snapshot.kueue->frameworks.contains(job.framework->integration);
    const WorkloadRecord *workload = m_workloadOf->value(job.uid);
    const bool managed = workload || (enabled && !job.kueueQueue.isEmpty());
    const bool known = managed || m_snapshot.source(sources::workloads).knows(job.namespaceName);

    ObjectEvent &added = add(job, u"jobs"_s, event, at, resourceOf(*job.framework));
    added.managed = managedLabel(known ? std::optional(managed) : std::nullopt);
    added.role = multiKueueRoleOf(job, workload);
    return added;
}

void EventTracker::addJobs(const std::vector<Change<JobRecord>> &changes)
{
    for (const auto &[before, job, gone] : fetchingAhead(changes, &Change<JobRecord>::after)) {
        // A child can arrive before its parent, whose kind tells all the same.
        if (job->owner.framework &&
            m_snapshot.source(job->owner.framework->resourceName()).coverage != Coverage::None)
            continue;
        if (!isJob(*job))
            continue;
        if (!before || !isJob(*before))
            addForJob(*job, u"created"_s, job->created);
        if (job->started && !(before && before->started))
            addForJob(*job, u"started"_s, job->started).waited = since(job->created, *job->started);
        if (isFinished(job->ownState) && (!before || !isFinished(before->ownState))) {
            // Without a date of its own, an end that we did not see happen is put at the job's last known
            // time.
            const std::optional<Timestamp> end =
                job->stateSince || before ? job->stateSince : std::max(job->started, job->created);
            ObjectEvent &event =
                addForJob(*job, job->ownState == JobState::Succeeded ? u"successful"_s : u"failed"_s, end);
            event.waited = job->stateSince || before ? since(job->created, event.at) : std::nullopt;
        }

        addRestarts(before.get(), job.get());
        if (gone)
            addForJob(*job, u"deleted"_s, std::nullopt);
    }
}

void EventTracker::addRestarts(const JobRecord *before, const JobRecord *job)
{
    constexpr qint64 mostRestartsAtOnce = 100;
    const qint64 known = std::max(before ? before->restarts : 0, job->restarts - mostRestartsAtOnce);
    for (qint64 ordinal = known + 1; ordinal <= job->restarts; ++ordinal)
        addForJob(*job, u"restarted"_s, before ? std::nullopt : std::max(job->started, job->created))
            .ordinal = ordinal;
    // A kind that does not count its restarts has a condition, whose time tells one from the next.
    if (job->ownState == JobState::Restarting && job->framework->restarts.isEmpty() && job->stateSince)
        addForJob(*job, u"restarted"_s, job->stateSince).ordinal = job->stateSince->time_since_epoch() / 1s;
}

void EventTracker::addPods(const std::vector<Change<PodRecord>> &changes)
{
    const QString pods = u"pods"_s;
    for (const auto &[before, pod, gone] : fetchingAhead(changes, &Change<PodRecord>::after)) {
        const QString resource = resourceOwning(pod->lineage.owner);
        if (resource.isEmpty())
            continue;
        if (!before)
            add(*pod, pods, u"created"_s, pod->created, resource);
        if (pod->failed && !(before && before->failed))
            add(*pod, pods, u"failed"_s, pod->ended || before ? pod->ended : pod->created, resource);
        if (gone)
            add(*pod, pods, u"deleted"_s, std::nullopt, resource);

        const bool hasJustStarted = pod->started && !(before && before->started);
        const JobRecord *job = hasJustStarted ? topOf(pod->lineage.owner.uid) : nullptr;
        if (job && job->framework->started.isEmpty() && !m_gone.contains(job->owner.uid))
            addForJob(*job, u"started"_s, pod->started).waited = since(job->created, *pod->started);
    }
}

void EventTracker::addServices(const std::vector<Change<OwnedRecord>> &changes)
{
    for (const auto &[before, service, gone] : changes) {
        const QString resource = resourceOwning(service->owner);
        if (!resource.isEmpty() && !before)
            add(*service, u"services"_s, u"created"_s, service->created, resource);
        if (!resource.isEmpty() && gone)
            add(*service, u"services"_s, u"deleted"_s, std::nullopt, resource);
    }
}

void EventTracker::addWorkloads(const std::vector<Change<WorkloadRecord>> &changes)
{
    for (const auto &[before, workload, gone] : changes) {
        const QString resource = resourceOwning({workload->owners.value(0)});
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
        if (ObjectEvent *evicted =
                addIfNew(u"evicted"_s, workload->evictedAt, before ? before->evictedAt : std::nullopt))
            evicted->reason = workload->evictionReason;
    }
}

} // namespace batchscope
