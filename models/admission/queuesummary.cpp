#include "models/admission/queuesummary.h"

#include "models/admission/gpuquotas.h"
#include "models/support/sums.h"

#include <span>

namespace batchscope {

namespace {

using Role = QueueMember::Role;

bool isUnplaced(const ExaminedJob &examined)
{
    return examined.waiting && examined.waiting->stage == Stage::Scheduling;
}

struct EntryCounts {
    qint64 pending = 0;
    qint64 admitted = 0;
};

/// By the queue's name. Where a job may have several gangs, it counts once.
QHash<QString, EntryCounts> countEntries(const Queues::Domain &domain, const std::vector<ExaminedJob> &jobs)
{
    QHash<QString, EntryCounts> byQueue;
    for (const ExaminedJob &examined :
         domain.state->gangs.records().isEmpty() ? std::span<const ExaminedJob>() : jobs) {
        const Job &job = *examined.job;
        const auto *entry = std::ranges::find(job.entries, domain.state->info.id, &QueueEntry::scheduler);
        if (entry != job.entries.end() && !isFinished(job.state)) {
            EntryCounts &counts = byQueue[(*entry)->queueName];
            ++(job.state == JobState::Queued ? counts.pending : counts.admitted);
        }
    }
    for (const auto &entry : domain.state->entries.records()) {
        EntryCounts &counts = byQueue[domain.rules->queueOf(*entry, domain.tree)];
        counts.pending += entry->state == EntryState::Waiting ? 1 : 0;
        counts.admitted += entry->holdsQuota ? 1 : 0;
    }
    return byQueue;
}

std::optional<QueueMember> memberOf(const ExaminedJob &examined, const Diagnosis &diagnosis)
{
    const Job &job = *examined.job;
    const auto found = std::ranges::find_if(job.entries, [](const QueueEntry *entry) {
        return entry->holdsQuota || entry->state == EntryState::Waiting;
    });
    if (isFinished(job.state) || found == job.entries.end())
        return std::nullopt;
    const QueueEntry &entry = **found;
    const QueueLines::Place place = diagnosis.lines().placeOf(entry);
    QueueMember member{.uid = job.record->uid,
                       .scheduler = entry.scheduler,
                       .queue = place.queue.isEmpty() ? diagnosis.queues().queueOf(entry) : place.queue,
                       .framework = job.record->framework,
                       .job = job.record->qualifiedName(),
                       .role = isUnplaced(examined) ? Role::HoldsUnplaced : Role::Holds,
                       .position = place.position,
                       .gpus = job.size->gpus,
                       .since = entry.created,
                       .priority = entry.priority};
    if (examined.waiting) {
        member.reason = examined.waiting->reasons.front().code();
        member.forecast = examined.waiting->forecast;
    }
    if (const auto &forecasts = diagnosis.snapshot().forecasts;
        forecasts && forecasts->likelyEnds.contains(member.uid))
        member.likelyEnd = forecasts->likelyEnds.value(member.uid);
    if (!entry.holdsQuota)
        member.role = entry.evictionReason == u"Preempted" ? Role::Preempted : Role::Waits;
    else if (entry.scheduler.gate == Gate::Job)
        member.since = std::max(entry.reservedAt, entry.admittedAt);
    return member.queue.isEmpty() ? std::nullopt : std::optional(member);
}

QSet<QString> sharedQueueNames(const Queues &queues)
{
    QSet<QString> seen;
    QSet<QString> shared;
    for (const Queues::Domain &domain : queues.domains()) {
        for (const auto &queue : domain.state->queues.records())
            (seen.contains(queue->name) ? shared : seen).insert(queue->name);
    }
    return shared;
}

std::map<QString, FlavorRow> sumGpuQuotas(const SchedulerState &scheduler, const GpuQuotas &gpuQuotas)
{
    std::map<QString, FlavorRow> flavors;
    for (const auto &owner : scheduler.queues.records().values() + scheduler.cohorts.records().values()) {
        for (const Quota &quota : owner->quotas) {
            if (!gpuQuotas.counts(quota.resource))
                continue;
            FlavorRow &row = flavors.try_emplace(quota.flavor, FlavorRow{quota.flavor}).first->second;
            for (const ResourceName &kind : gpuQuotas.devicesOf(quota.resource)) {
                if (!row.resources.contains(kind))
                    row.resources.append(kind);
            }
            addKnown(row.quota, quota.nominal.value_or(Quantity()).units());
            addKnown(row.held, quota.used.value_or(Quantity()).units());
        }
    }
    return flavors;
}

qint64 gpusHeldUnplaced(const std::vector<ExaminedJob> &jobs, const QString &flavor,
                        const GpuQuotas &gpuQuotas)
{
    qint64 gpus = 0;
    for (const ExaminedJob &examined : jobs) {
        if (const QueueEntry *entry = isUnplaced(examined) ? examined.job->entryAt(Gate::Job) : nullptr)
            gpus += gpuQuotas.gpusIn(entry->reserved.value(flavor)).units();
    }
    return gpus;
}

/// What the jobs that are queued in one queue say about it.
struct Backlog {
    std::optional<Timestamp> since;
    Shortages lacking;
};

QHash<std::pair<QLatin1StringView, QString>, Backlog> backlogsOf(const std::vector<ExaminedJob> &jobs)
{
    QHash<std::pair<QLatin1StringView, QString>, Backlog> backlogs;
    for (const auto &[job, waiting] : jobs) {
        if (!waiting || job->state != JobState::Queued)
            continue;
        Backlog &backlog = backlogs[{waiting->queue.scheduler.name, waiting->queue.name}];
        if (waiting->since)
            backlog.since = std::min(backlog.since.value_or(*waiting->since), *waiting->since);
        if (const Reason &first = waiting->reasons.front();
            (first.cause == Cause::QuotaShort || first.cause == Cause::GuaranteeShort) && first.resource)
            ++backlog.lacking[{first.place, first.resource->text()}];
    }
    return backlogs;
}

} // namespace

Listing<QueueRow> summariseQueues(const Snapshot &snapshot, const Queues &queues,
                                  const std::vector<ExaminedJob> &jobs)
{
    const auto backlogs = backlogsOf(jobs);
    const QSet<QString> sharedNames = sharedQueueNames(queues);
    CoverageSum coverage;
    std::vector<QueueRow> rows;
    for (const Queues::Domain &domain : queues.domains()) {
        const SchedulerInfo &info = domain.state->info;
        if (!info.id.hasQueues)
            continue;
        const GpuQuotas gpuQuotas(*domain.state, snapshot);
        coverage.add(snapshot.source(info.queueSource), {});
        // The queues of gang schedulers do not count their own jobs.
        const bool countsEntries =
            info.id.gate == Gate::Pods && snapshot.source(info.entrySource).coverageOf({}) == Coverage::All;
        const QHash<QString, EntryCounts> counts =
            countsEntries ? countEntries(domain, jobs) : QHash<QString, EntryCounts>();
        for (const auto &queue : domain.state->queues.records()) {
            const Backlog backlog = backlogs.value({info.id.name, queue->name});
            std::vector<QueueQuota> quotas;
            quotas.reserve(queue->quotas.size());
            for (const Quota &quota : queue->quotas)
                quotas.push_back({quota, domain.tree.loanOf(queue->name, quota.flavor, quota.resource),
                                  gpuQuotas.counts(quota.resource)});
            rows.push_back({.uid = queue->uid,
                            .id = {info.id, queue->name},
                            .above = domain.tree.above(queue->name),
                            .inactivity = queue->inactivity,
                            .quotas = quotas,
                            .pending = queue->pending,
                            .admitted = queue->admitted,
                            .shortages = backlog.lacking,
                            .scarcest = scarcestOf(quotas, backlog.lacking),
                            .waitingSince = backlog.since,
                            .isNameShared = sharedNames.contains(queue->name)});
            rows.back().isBelowRoot = !info.rootQueue.isEmpty() && rows.back().above.endsWith(info.rootQueue);
            if (countsEntries) {
                rows.back().pending = counts.value(queue->name).pending;
                rows.back().admitted = counts.value(queue->name).admitted;
            }
        }
    }
    std::ranges::sort(rows, {}, [](const QueueRow &row) {
        return std::tuple(row.id.scheduler.gate, row.above.value(0), row.id.name);
    });
    return {coverage.total(), rows};
}

std::vector<QueueMember> queueMembers(const std::vector<ExaminedJob> &jobs, const Diagnosis &diagnosis,
                                      const QString &teamLabel)
{
    const QSet<QString> sharedNames = sharedQueueNames(diagnosis.queues());
    std::vector<QueueMember> members;
    for (const ExaminedJob &examined : jobs) {
        if (std::optional<QueueMember> member = memberOf(examined, diagnosis)) {
            member->isQueueNameShared = sharedNames.contains(member->queue);
            member->owner = examined.job->owner();
            member->team = examined.job->record->team(teamLabel);
            members.push_back(std::move(*member));
        }
    }
    sortByQueue(members);
    return members;
}

std::vector<FlavorRow> summariseFlavors(const Snapshot &snapshot, const std::vector<ExaminedJob> &jobs,
                                        const NodeSpace &space)
{
    const GpuQuotas gpuQuotas(snapshot.manager(), snapshot);
    std::map<QString, FlavorRow> flavors = sumGpuQuotas(snapshot.manager(), gpuQuotas);
    for (const auto &flavor : snapshot.manager().flavors.records()) {
        const auto row = flavors.find(flavor->name);
        if (row == flavors.end() || !space.knowsNodes())
            continue;
        const GpuRoom room = space.gpuRoom(&flavor->placement, row->second.resources);
        if (room.knowsAll)
            row->second.physical = room.all;
        if (space.knowsFree() && room.knowsFree) {
            row->second.free = room.free;
            row->second.largestPod = room.mostFreeOnOne;
        }
    }

    std::vector<FlavorRow> rows;
    for (auto &[name, row] : flavors) {
        if (space.knowsFree() && snapshot.managedJobsSource().coverage == Coverage::All)
            row.heldUnplaced = gpusHeldUnplaced(jobs, name, gpuQuotas);
        rows.push_back(row);
    }
    return rows;
}

} // namespace batchscope
