#include "models/admission/diagnosis.h"

namespace batchscope {

std::optional<Reason> whyNeverQueued(const Job &job, const Snapshot &snapshot)
{
    const JobRecord &record = *job.record;
    const QString &integration = record.framework->integration;
    if (job.managed != false || !job.entries.isEmpty() || record.queueLabel.isEmpty() ||
        integration.isEmpty() || snapshot.isEnabled(integration) != false)
        return std::nullopt;
    const bool isInstalled = snapshot.managedJobsSource().state != SourceState::Absent;
    return Reason{.code = isInstalled ? ReasonCode::IntegrationDisabled : ReasonCode::ManagerMissing,
                  .subject = record.queueLabel,
                  .detail = integration};
}

Diagnosis::Diagnosis(const Snapshot &snapshot, const Queues &queues, const NodeSpace &space)
    : m_snapshot(snapshot), m_queues(queues), m_space(space)
{
    for (const auto &request : snapshot.provisioningRequests.records())
        m_provisioning.insert(request->owner.uid);
}

std::shared_ptr<const Waiting> Diagnosis::examine(const Job &job) const
{
    if (isFinished(job.state) || job.state == JobState::Unknown)
        return nullptr;
    std::optional<Waiting> waiting = findWait(job);
    if (!waiting)
        return nullptr;
    waiting->gpusAsked = job.gpusAsked;
    if (!waiting->since)
        waiting->since = job.record->created;
    const bool needsNodes =
        waiting->stage != Waiting::Stage::Configuration && waiting->stage != Waiting::Stage::Startup;
    if (needsNodes && isNodeComingFor(job))
        waiting->reasons.push_back({ReasonCode::NodeMayBeComing});
    return std::make_shared<const Waiting>(std::move(*waiting));
}

std::optional<Waiting> Diagnosis::findWait(const Job &job) const
{
    if (const QueueEntry *entry = job.state == JobState::Queued ? job.waitingEntry() : nullptr)
        return examineEntry(job, *entry);
    if (job.state == JobState::Pending)
        return examinePods(job);
    if (const QueueEntry *entry = job.entryAt(Gate::Job); entry && entry->state == EntryState::Deactivated) {
        return Waiting{.stage = Waiting::Stage::Configuration,
                       .since = entry->evictedAt,
                       .reasons = {{ReasonCode::Deactivated}},
                       .scheduler = entry->scheduler};
    }
    if (job.state != JobState::Suspended)
        return std::nullopt;
    const std::optional<Reason> reason = whyNeverQueued(job, m_snapshot);
    if (!reason)
        return std::nullopt;
    return Waiting{.stage = Waiting::Stage::Configuration,
                   .reasons = {*reason},
                   .scheduler = m_snapshot.manager().info.id};
}

Waiting Diagnosis::examineEntry(const Job &job, const QueueEntry &entry) const
{
    const Queues::Domain &domain = m_queues.domainOf(entry);
    Waiting waiting = domain.rules->decide(entry, domain.tree);
    waiting.scheduler = entry.scheduler;
    if (waiting.stage == Waiting::Stage::Configuration)
        return waiting;

    // A scheduler that gates the whole job may add tolerations when it admits it.
    const auto taints =
        entry.scheduler.gate == Gate::Job ? NodeSpace::Taints::Ignored : NodeSpace::Taints::Respected;
    if (const std::optional<Reason> misfit = findMisfit(job.demandOf(entry), taints))
        waiting.reasons.push_back(*misfit);
    return waiting;
}

std::optional<Waiting> Diagnosis::examinePods(const Job &job) const
{
    const QueueEntry *gang = job.entryAt(Gate::Pods);
    const bool gangHasReason = gang && !gang->message.isEmpty();
    const PodRecord *pod = job.slowestPod;
    if (pod && !pod->node.isEmpty()) {
        return Waiting{.stage = Waiting::Stage::Startup,
                       .since = pod->started ? pod->started : pod->created,
                       .reasons = {{.code = ReasonCode::PodStarting,
                                    .subject = pod->name,
                                    .place = pod->node,
                                    .detail = pod->waiting->reason}},
                       .quote = {Quote::From::Kubelet, pod->waiting->message}};
    }
    if (!pod && !gangHasReason)
        return std::nullopt;

    Waiting waiting{.stage = Waiting::Stage::Scheduling};
    if (pod) {
        waiting.since = pod->waiting->since ? pod->waiting->since : pod->created;
        waiting.reasons = {findObstacle(*pod)};
        waiting.quote = {Quote::From::PodScheduler, pod->waiting->message};
    } else {
        waiting.since = gang->created;
        waiting.reasons = {{ReasonCode::GangUnplaced}};
    }
    if (gangHasReason) {
        waiting.scheduler = gang->scheduler;
        waiting.quote = {Quote::From::QueueScheduler, gang->message};
    }
    return waiting;
}

Reason Diagnosis::findObstacle(const PodRecord &pod) const
{
    const std::shared_ptr<const Placement> &placement = pod.waiting->placement;
    if (const std::optional<Reason> misfit =
            findMisfit({{1, pod.requests, placement}}, NodeSpace::Taints::Respected))
        return *misfit;
    const qint64 needed = pod.requests.gpus().units();
    if (!m_space.knowsFree() || needed <= 0)
        return {.code = ReasonCode::Unscheduled, .subject = pod.name};

    const Fit fit = m_space.fit(pod.requests, *placement, NodeSpace::Taints::Respected);
    // With enough GPUs free on a node, something else holds the pod back.
    if (fit.mostFreeGpus >= needed)
        return {.code = ReasonCode::Unscheduled, .subject = pod.name};
    return {.code = fit.freeGpus >= needed ? ReasonCode::GpusFragmented : ReasonCode::GpusTaken,
            .asked = pod.requests.gpus(),
            .available = Quantity::fromUnits(fit.mostFreeGpus),
            .inTotal = Quantity::fromUnits(fit.freeGpus)};
}

std::optional<Reason> Diagnosis::findMisfit(const Demand &demand, NodeSpace::Taints taints) const
{
    if (!m_space.knowsNodes())
        return std::nullopt;
    for (const PodSet &set : demand) {
        const Fit fit = m_space.fit(set.requests, *set.placement, taints);
        if (set.count == 0 || fit.fitsWhenEmpty)
            continue;
        if (fit.nodes == 0)
            return Reason{ReasonCode::NoMatchingNode};
        if (set.requests.gpus().units() <= fit.mostGpus)
            return Reason{.code = ReasonCode::PodTooLarge, .requests = set.requests};
        return Reason{.code = ReasonCode::TooFewGpusOnNodes,
                      .asked = set.requests.gpus(),
                      .available = Quantity::fromUnits(fit.mostGpus)};
    }
    return std::nullopt;
}

bool Diagnosis::isNodeComingFor(const Job &job) const
{
    if (std::ranges::any_of(job.entries,
                            [this](const QueueEntry *entry) { return m_provisioning.contains(entry->uid); }))
        return true;
    return job.slowestPod && !m_snapshot.scalingUpFor.isEmpty() &&
           m_snapshot.scalingUpFor.contains(job.slowestPod->qualifiedName());
}

} // namespace batchscope
