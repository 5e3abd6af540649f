#include "models/admission/queuesummary.h"

#include "models/admission/gpuquotas.h"
#include "models/support/sums.h"

#include <span>

namespace batchscope {

namespace {

using Role = QueuePlace::Role;

bool isUnplaced(const ExaminedJob &examined)
{
    return examined.waiting && examined.waiting->stage == Stage::Scheduling;
}

void countInBacklog(QueueTally::Backlog &backlog, const Waiting &waiting, int sign)
{
    if (waiting.since)
        addCount(backlog.since, *waiting.since, sign);
    if (const Reason &first = waiting.reasons.front();
        (first.cause == Cause::QuotaShort || first.cause == Cause::GuaranteeShort) && first.resource)
        addCount(backlog.lacking, std::pair(first.place, first.resource->text()), sign);
}

EntryCounts entriesIn(const QString &queue, const SchedulerState &scheduler, const QueueTally &jobs)
{
    if (!scheduler.gangs.records().isEmpty())
        return jobs.gangs.value({scheduler.info.id, queue});
    return scheduler.entries.totals().byQueueName.value(queue);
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

} // namespace

void QueueTally::count(const ExaminedJob &examined, int sign)
{
    const auto &[job, waiting] = examined;
    if (waiting && job->state == JobState::Queued) {
        Backlog &backlog = backlogs[waiting->queue];
        countInBacklog(backlog, *waiting, sign);
        if (backlog.since.empty() && backlog.lacking.isEmpty())
            backlogs.remove(waiting->queue);
    }
    for (const QueueEntry *entry : job->entries) {
        if (entry->gang.members && !isFinished(job->state)) {
            const QueueId queue{entry->scheduler, entry->queueName};
            EntryCounts &counts = gangs[queue];
            (job->state == JobState::Queued ? counts.pending : counts.admitted) += sign;
            if (counts.pending == 0 && counts.admitted == 0)
                gangs.remove(queue);
        }
    }
    if (const QueueEntry *entry = isUnplaced(examined) ? job->entryAt(Gate::Job) : nullptr) {
        for (const auto &[flavor, amounts] : entry->reserved.asKeyValueRange())
            sign > 0 ? heldUnplaced[flavor] += amounts : heldUnplaced[flavor] -= amounts;
    }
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

std::optional<QueuePlace> placeInQueue(const ExaminedJob &examined, const Diagnosis &diagnosis,
                                       const QSet<QString> &sharedNames)
{
    const Job &job = *examined.job;
    const auto found = std::ranges::find_if(job.entries, [](const QueueEntry *entry) {
        return entry->holdsQuota || entry->state == EntryState::Waiting;
    });
    if (isFinished(job.state) || found == job.entries.end())
        return std::nullopt;
    const QueueEntry &entry = **found;
    const QueueLines::Place inLine = diagnosis.placeOf(entry);
    QueuePlace place{.scheduler = entry.scheduler,
                     .queue = inLine.queue.isEmpty() ? diagnosis.queues().queueOf(entry) : inLine.queue,
                     .role = isUnplaced(examined) ? Role::HoldsUnplaced : Role::Holds,
                     .position = inLine.position,
                     .since = entry.created,
                     .priority = entry.priority};
    place.isQueueNameShared = sharedNames.contains(place.queue);
    if (!entry.holdsQuota)
        place.role = entry.rare->evictionReason == u"Preempted" ? Role::Preempted : Role::Waits;
    else if (entry.scheduler.gate == Gate::Job)
        place.since = std::max(entry.reservedAt, entry.admittedAt);
    return place.queue.isEmpty() ? std::nullopt : std::optional(std::move(place));
}

Listing<QueueRow> summariseQueues(const Snapshot &snapshot, const Queues &queues, const QueueTally &jobs)
{
    static const QueueTally::Backlog noBacklog;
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

        for (const auto &queue : domain.state->queues.records()) {
            const auto queued = jobs.backlogs.constFind({info.id, queue->name});
            const QueueTally::Backlog &backlog = queued == jobs.backlogs.cend() ? noBacklog : *queued;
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
                            .waitingSince = backlog.since.empty()
                                                ? std::nullopt
                                                : std::optional(backlog.since.begin()->first),
                            .isNameShared = sharedNames.contains(queue->name)});
            rows.back().isBelowRoot = !info.rootQueue.isEmpty() && rows.back().above.endsWith(info.rootQueue);
            if (countsEntries) {
                const EntryCounts counts = entriesIn(queue->name, *domain.state, jobs);
                rows.back().pending = counts.pending;
                rows.back().admitted = counts.admitted;
            }
        }
    }
    std::ranges::sort(rows, {}, [](const QueueRow &row) {
        return std::tuple(row.id.scheduler.gate, row.above.value(0), row.id.name);
    });
    return {coverage.total(), rows};
}

std::vector<FlavorRow> summariseFlavors(const Snapshot &snapshot, const QueueTally &jobs,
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
            row.heldUnplaced = gpuQuotas.gpusIn(jobs.heldUnplaced.value(name)).units();
        rows.push_back(row);
    }
    return rows;
}

} // namespace batchscope
