#include "models/admission/queues.h"

#include "models/analysis/sums.h"
#include "models/cluster/requests.h"

namespace batchscope {
namespace {

using Role = QueueMember::Role;

bool isUnplaced(const JobRow &job)
{
    return job.waiting && job.waiting->stage == Waiting::Stage::Scheduling;
}

QueueRow volcanoRow(const std::shared_ptr<const QueueRecord> &queue, const Snapshot &snapshot,
                    const Quotas &quotas)
{
    QueueRow row{queue->uid,
                 {{"Volcano"_L1}, QueueKind::Queue, queue->name},
                 quotas.volcanoParentsOf(*queue),
                 queue->inactivity,
                 queue->quotas};
    // Volcano stopped writing these counts in 1.11.
    if (snapshot.source(sources::podGroups).coverageOf({}) == Coverage::All) {
        const auto count = [&](bool waits) {
            return std::ranges::count_if(snapshot.podGroups.records(), [&](const auto &group) {
                return group->queue == queue->name && !group->hasEnded && group->waitsInQueue == waits;
            });
        };
        row.pending = count(true);
        row.admitted = count(false);
    }
    return row;
}

std::optional<QueueMember> memberOf(const JobRow &job, const Quotas &quotas)
{
    if ((!job.workload && !job.podGroup) || isFinished(job.state))
        return std::nullopt;
    QueueMember member{.uid = job.record->uid,
                       .job = job.record->qualifiedName(),
                       .role = isUnplaced(job) ? Role::HoldsUnplaced : Role::Holds,
                       .gpus = job.gpusAsked};
    if (const WorkloadRecord *workload = job.workload.get();
        workload && (workload->holdsQuota || workload->admission == Admission::Waiting)) {
        member.queue = quotas.clusterQueueOf(*workload);
        member.priority = workload->priority;
        member.since =
            workload->holdsQuota ? std::max(workload->reservedAt, workload->admittedAt) : workload->created;
        if (!workload->holdsQuota)
            member.role = workload->evictionReason == u"Preempted" ? Role::Preempted : Role::Waits;
    } else if (job.podGroup && !job.podGroup->hasEnded) {
        member.queue = job.podGroup->queue;
        member.since = job.podGroup->created;
        if (job.podGroup->waitsInQueue)
            member.role = Role::Waits;
    }
    return member.queue.isEmpty() ? std::nullopt : std::optional(member);
}

} // namespace

Listing<QueueRow> summariseQueues(const Snapshot &snapshot, const Quotas &quotas)
{
    CoverageSum coverage;
    coverage.add(snapshot.source(sources::clusterQueues), {});
    coverage.add(snapshot.source(sources::volcanoQueues), {});
    std::vector<QueueRow> rows;
    for (const auto &queue : snapshot.clusterQueues.records())
        rows.push_back({queue->uid,
                        {{"Kueue"_L1, Gate::Job}, QueueKind::Queue, queue->name},
                        quotas.cohortsOf(*queue),
                        queue->inactivity,
                        queue->quotas,
                        queue->pending,
                        queue->admitted});
    for (const auto &queue : snapshot.volcanoQueues.records())
        rows.push_back(volcanoRow(queue, snapshot, quotas));
    std::ranges::sort(rows, {}, [](const QueueRow &row) {
        return std::tuple(row.id.scheduler.gate, row.above.value(0), row.id.name);
    });
    return {coverage.total(), rows};
}

std::vector<QueueMember> queueMembers(const std::vector<JobRow> &jobs, const Quotas &quotas)
{
    std::vector<QueueMember> members;
    for (const JobRow &job : jobs) {
        if (const std::optional<QueueMember> member = memberOf(job, quotas))
            members.push_back(*member);
    }
    std::ranges::sort(members, {}, [](const QueueMember &one) {
        return std::tuple(QStringView(one.queue), one.role >= Role::Waits, -double(one.priority), one.since,
                          QStringView(one.job));
    });
    QHash<QString, qint64> waiting;
    for (QueueMember &member : members) {
        if (member.role >= Role::Waits)
            member.position = ++waiting[member.queue];
    }
    return members;
}

std::vector<FlavorRow> summariseFlavors(const Snapshot &snapshot, const std::vector<JobRow> &jobs,
                                        Capacity &capacity)
{
    std::map<QString, FlavorRow> flavors;
    for (const auto &owner :
         snapshot.clusterQueues.records().values() + snapshot.cohorts.records().values()) {
        for (const Quota &quota : owner->quotas) {
            if (!isGpuResource(quota.resource.toStdString()))
                continue;
            FlavorRow &row = flavors.try_emplace(quota.flavor, FlavorRow{quota.flavor}).first->second;
            addKnown(row.quota, quota.nominal.value_or(Quantity()).units());
            addKnown(row.held, quota.used.value_or(Quantity()).units());
            if (capacity.knowsFree() && snapshot.source(sources::workloads).coverage == Coverage::All)
                row.heldUnplaced = 0;
        }
    }
    for (const auto &flavor : snapshot.flavors.records()) {
        const auto row = flavors.find(flavor->name);
        if (row == flavors.end() || !capacity.knowsNodes())
            continue;
        const Fit &fit = capacity.fit({}, flavor->placement, Capacity::Taints::Ignored);
        row->second.physical = fit.gpus;
        if (capacity.knowsFree()) {
            row->second.free = fit.freeGpus;
            row->second.largestPod = fit.mostFreeGpus;
        }
    }

    std::vector<FlavorRow> rows;
    for (auto &[name, row] : flavors) {
        for (const JobRow &job : jobs) {
            if (row.heldUnplaced && isUnplaced(job) && job.workload)
                *row.heldUnplaced += job.workload->gpusByFlavor.value(name).units();
        }
        rows.push_back(row);
    }
    return rows;
}

} // namespace batchscope
