#include "models/findings/loadfindings.h"

#include "models/support/format.h"

#include <algorithm>
#include <ranges>

namespace batchscope {

namespace {

std::vector<PodSet> podSetsAwaitedBy(const JobRow &job)
{
    if (job.workload && !job.workload->podSets.empty())
        return job.workload->podSets;
    if (!job.record->podSets.empty() || !job.slowestPod)
        return job.record->podSets;
    const qint64 each = job.slowestPod->requests.gpus.units();
    const qint64 lacking = job.gpusAsked.value_or(each) - job.gpusHeld.value_or(0);
    return {{each > 0 ? std::max(lacking / each, qint64(1)) : 0, job.slowestPod->requests,
             job.slowestPod->waiting->placement}};
}

/// The waiting jobs that an idle job's GPUs would start. Each is promised once.
class Successors
{
public:
    Successors(const Snapshot &snapshot, const Quotas &quotas, const std::vector<JobRow> &jobs)
        : m_snapshot(snapshot), m_quotas(quotas)
    {
        for (const JobRow &job : jobs) {
            if (job.waiting && job.gpusAsked > 0 &&
                (job.waiting->stage == Waiting::Stage::Quota ||
                 job.waiting->stage == Waiting::Stage::Scheduling))
                m_waiting.push_back(&job);
        }
        // The front of the queue is enough to name, and bounds the work.
        constexpr std::ptrdiff_t mostConsidered = 100;
        const auto front = m_waiting.begin() + std::min(std::ssize(m_waiting), mostConsidered);
        std::ranges::partial_sort(m_waiting, front, {}, [](const JobRow *job) {
            return std::tuple(job->workload ? -job->workload->priority : 0, job->waiting->since,
                              std::cref(job->record->uid).get());
        });
        m_waiting.erase(front, m_waiting.end());
    }

    QStringList takeFor(const JobRow &idle)
    {
        std::map<QString, qint64> room;
        qint64 freed = 0;
        for (const auto &[pod, stretch] : idle.idlePods) {
            const NodeRecord *node = m_snapshot.nodes.totals().byName.value(pod->node);
            if (!node || !node->takesPods())
                continue;
            const Quantity free =
                node->gpus.value_or(Quantity()) - m_snapshot.pods.totals().on(pod->node).held.gpus;
            room.try_emplace(pod->node, std::max(free.units(), qint64(0))).first->second +=
                pod->requests.gpus.units();
            freed += pod->requests.gpus.units();
        }
        QStringList names;
        std::erase_if(m_waiting, [&](const JobRow *job) {
            const bool needsQuota = job->waiting->stage == Waiting::Stage::Quota;
            if ((needsQuota && (job->gpusAsked > freed || !sharesQuota(idle, *job))) || !place(*job, room))
                return false;
            freed -= needsQuota ? job->gpusAsked.value_or(0) : 0;
            names.append(job->record->qualifiedName());
            return true;
        });
        return names;
    }

private:
    bool sharesQuota(const JobRow &one, const JobRow &other) const
    {
        if (!one.workload || !other.workload)
            return one.podGroup && other.podGroup;
        const auto rootOf = [this](const JobRow &job) {
            const QString name = m_quotas.clusterQueueOf(*job.workload);
            const QueueRecord *queue = m_quotas.clusterQueue(name);
            const QStringList cohorts = queue ? m_quotas.cohortsOf(*queue) : QStringList();
            return cohorts.isEmpty() ? name : u"cohort "_s + cohorts.last();
        };
        return rootOf(one) == rootOf(other);
    }

    /// Takes the job's GPUs out of `room`, if all of its pods fit there.
    bool place(const JobRow &job, std::map<QString, qint64> &room) const
    {
        qint64 total = 0;
        for (const qint64 free : room | std::views::values)
            total += free;
        if (total < job.gpusAsked.value_or(0) - job.gpusHeld.value_or(0))
            return false;
        std::map<QString, qint64> left = room;
        for (const PodSet &set : podSetsAwaitedBy(job)) {
            const qint64 each = set.requests.gpus.units();
            qint64 unplaced = each > 0 ? set.count : 0;
            for (auto &[name, free] : left) {
                const NodeRecord &node = *m_snapshot.nodes.totals().byName.value(name);
                // A flavor may add tolerations on admission.
                const bool accepts = set.placement.selects(node.labels) &&
                                     (job.state == JobState::Queued || set.placement.tolerates(node.taints));
                const qint64 placed = accepts && unplaced > 0 ? std::min(unplaced, free / each) : 0;
                unplaced -= placed;
                free -= placed * each;
            }
            if (unplaced > 0)
                return false;
        }
        return std::exchange(room, left) != left;
    }

    const Snapshot &m_snapshot;
    const Quotas &m_quotas;
    std::vector<const JobRow *> m_waiting;
};

struct Waste {
    JobRow *job = nullptr;
    double gpus = 0;
    double gpuHours = 0;
    TimeRange span{Timestamp::min(), Timestamp::max()}; ///< In which all of its pods were idle.
};

Finding hotNode(const NodeRow &node, const LoadThresholds &thresholds)
{
    QStringList parts;
    const auto note = [&](const QString &name, std::optional<double> percent, double threshold) {
        if (percent > threshold)
            parts.append(
                tr("%1 is at %2%, above %3").arg(name, formatDecimal(percent), formatPercent(threshold)));
    };
    note(tr("CPU"), node.cpu.percentOf(node.judgedCpu()), thresholds.hotAbove.cpu);
    note(parts.isEmpty() ? tr("Memory") : tr("memory"), node.memory.percentOf(node.judgedMemory()),
         thresholds.hotAbove.memory);
    const QString basis = !thresholds.scheduler.isEmpty()
                              ? tr("%1; an estimate, by Volcano's thresholds").arg(node.loadBasis())
                              : node.loadBasis();
    return {FindingKind::HotNode, node.name, tr("%1 (%2).").arg(parts.join(tr(", and ")), basis),
            tr("The Nodes page previews which pods could move. Raise the requests of those that use more "
               "than they ask for.")};
}

} // namespace

void findIdleGpus(const Snapshot &snapshot, const Quotas &quotas, const LoadRules &rules, Timestamp now,
                  std::vector<JobRow> &jobs)
{
    std::vector<Waste> wastes;
    for (JobRow &job : jobs) {
        Waste waste{&job};
        for (const auto &[pod, stretch] : job.idlePods) {
            waste.gpus += stretch.gpus;
            waste.gpuHours += stretch.gpus * toSeconds(stretch.span.to - stretch.span.from) / toSeconds(1h);
            waste.span = {std::max(waste.span.from, stretch.span.from),
                          std::min(waste.span.to, stretch.span.to)};
        }
        if (!job.idlePods.empty() &&
            waste.span.to - waste.span.from >= std::max<Duration>(rules.idleFor, 1ms) &&
            now - waste.span.to <= oldestUsableSample)
            wastes.push_back(waste);
    }
    if (wastes.empty())
        return;

    std::ranges::sort(wastes, {},
                      [](const Waste &one) { return std::pair(-one.gpus, one.job->record->uid); });
    Successors successors(snapshot, quotas, jobs);
    for (const auto &[job, gpus, gpuHours, span] : wastes) {
        const QStringList next = successors.takeFor(*job);
        const QString held = gpus == 1 ? tr("Its GPU has") : tr("Its %1 GPUs have").arg(formatDecimal(gpus));
        const QString message =
            tr("%1 stayed under %2 for %3, which wasted %4 GPU-hours.%5")
                .arg(held, formatPercent(rules.idlePercent), formatAge(span.to - span.from),
                     formatDecimal(gpuHours),
                     next.isEmpty() ? QString()
                                    : tr(" That would be room to start %1.").arg(shortList(next)));
        job->findings.push_back({FindingKind::IdleGpus, job->record->qualifiedName(), message,
                                 tr("Ask its owner whether it is stuck, or stop it."),
                                 qint64(std::ceil(gpus)), span.from});
    }
}

std::vector<Finding> findNodeTrouble(const Snapshot &snapshot, const Listing<NodeRow> &nodes,
                                     const LoadThresholds &thresholds)
{
    std::vector<Finding> findings;
    for (const NodeRow &node : nodes.rows) {
        if (node.load == NodeLoad::Hot)
            findings.push_back(hotNode(node, thresholds));
    }
    if (snapshot.volcano && !snapshot.volcano->inertReasons.isEmpty())
        findings.push_back({FindingKind::InertPlugin, snapshot.volcano->origin,
                            snapshot.volcano->inertReasons.join(u' '),
                            tr("Correct that in the scheduler's ConfigMap, or remove the plugin.")});
    return findings;
}

} // namespace batchscope
