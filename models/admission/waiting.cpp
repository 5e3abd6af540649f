#include "models/admission/waiting.h"

#include "models/cluster/requests.h"
#include "models/support/format.h"

namespace batchscope {
namespace {

using Stage = Waiting::Stage;

QString gpus(qint64 count)
{
    return countOf(count, "GPU", "GPUs");
}

QString asked(const JobRow &job)
{
    return job.gpusAsked > 0 ? tr("Asks for %1").arg(gpus(job.gpusAsked.value_or(0)))
           : job.gpusAsked   ? tr("Asks for no GPU")
                             : tr("Asks for resources");
}

QString describe(const Resources &requests)
{
    QStringList parts;
    for (const auto &[name, amount] : {std::pair(u"nvidia.com/gpu"_s, requests.gpus),
                                       {u"cpu"_s, requests.cpu},
                                       {u"memory"_s, requests.memory}}) {
        if (amount > Quantity())
            parts.append(describeAmount(name, amount));
    }
    return parts.isEmpty() ? tr("no resources") : parts.join(u", ");
}

QString quoting(const QString &who, QString message)
{
    message = plainLine(message, 400);
    if (message.endsWith(u'.'))
        message.chop(1);
    return message.isEmpty() ? message : tr("; %1 says: %2").arg(who, message);
}

void wait(JobRow &job, Stage stage, std::optional<Timestamp> since, const QString &sentence)
{
    job.waiting = {stage, since ? since : job.record->created, sentence + u'.'};
}

void find(JobRow &job, FindingKind kind, const QString &evidence, const QString &nextStep)
{
    job.findings.push_back({kind, job.record->qualifiedName(), evidence + u'.', nextStep,
                            job.gpusAsked.value_or(0), job.record->created});
}

/// A wait that will never end by itself.
void block(JobRow &job, FindingKind kind, const QString &evidence, const QString &nextStep)
{
    wait(job, Stage::Configuration, {}, evidence);
    find(job, kind, evidence, nextStep);
}

QString freeQuota(const QueueRecord *queue)
{
    std::optional<Quantity> free;
    for (const Quota &quota : queue ? queue->quotas : std::vector<Quota>()) {
        if (isGpuResource(quota.resource.toStdString()) && quota.nominal && quota.used)
            free = free.value_or(Quantity()) + std::max(*quota.nominal - *quota.used, Quantity());
    }
    return free ? tr(", which has %1 of its own free").arg(gpus(free->units())) : QString();
}

} // namespace

Diagnosis::Diagnosis(const Snapshot &snapshot, const Quotas &quotas, Capacity &capacity)
    : m_snapshot(snapshot),
      m_quotas(quotas),
      m_capacity(capacity),
      m_hasKueue(snapshot.source(sources::workloads).state != SourceState::Absent)
{
    for (const auto &request : snapshot.provisioningRequests.records())
        m_provisioning.insert(request->owner.uid);
}

void Diagnosis::examine(JobRow &job)
{
    if (isFinished(job.state) || job.state == JobState::Unknown)
        return;
    if (job.state == JobState::Queued && job.workload && job.workload->admission == Admission::Waiting)
        examineWorkload(job);
    else if (job.state == JobState::Queued && job.podGroup)
        examinePodGroup(job);
    else if (job.state == JobState::Pending)
        examinePod(job);
    else if (job.workload && job.workload->admission == Admission::Deactivated)
        wait(job, Stage::Configuration, job.workload->evictedAt,
             tr("%1, but its Workload is deactivated, and is not queued until spec.active is true")
                 .arg(asked(job)));
    if (job.managed == false && !job.podGroup && (job.gpusAsked > 0 || !job.queue.isEmpty()))
        examineQueueing(job);
}

void Diagnosis::examineQueueing(JobRow &job)
{
    const JobRecord &record = *job.record;
    const QString &integration = record.framework->integration;

    if (integration.isEmpty())
        return;

    if (!record.kueueQueue.isEmpty() && m_snapshot.isEnabled(integration) == false) {
        const bool held = job.state == JobState::Suspended;
        const QString cause =
            m_hasKueue ? tr("Kueue's integration %1 is off").arg(integration) : tr("Kueue is not installed");
        const QString evidence =
            tr("%1 in the queue %2, but %3, so %4")
                .arg(asked(job), record.kueueQueue, cause,
                     held ? tr("nothing will resume it") : tr("it runs outside any quota"));
        if (held)
            wait(job, Stage::Configuration, {}, evidence);
        if (m_hasKueue || held)
            find(job, FindingKind::IntegrationDisabled, evidence,
                 tr("Add %1 to integrations.frameworks and restart Kueue, or remove the job's queue label.")
                     .arg(integration));
    } else if (record.kueueQueue.isEmpty() && m_hasKueue && job.gpusAsked > 0 &&
               record.namespaceName != u"kube-system") {
        find(job, FindingKind::BypassesQueue,
             tr("%1 and has no queue label, so no quota counts them").arg(asked(job)),
             tr("Label it kueue.x-k8s.io/queue-name, or give the namespace a LocalQueue named default."));
    }
}

bool Diagnosis::checkQuota(JobRow &job, const QString &queue, const QString &resource, Quantity amount,
                           std::optional<Quantity> most)
{
    if (!most || amount <= *most)
        return false;
    block(job, FindingKind::ExceedsQuota,
          tr("Asks for %1, but the queue %2 can never get more than %3, even by borrowing")
              .arg(describeAmount(resource, amount), queue, describeAmount(resource, *most)),
          tr("Make the job smaller, or raise the queue's quota."));
    return true;
}

bool Diagnosis::examineKueueConfiguration(JobRow &job, const QueueRecord *queue)
{
    const WorkloadRecord &workload = *job.workload;
    const QueueRecord *local = m_quotas.localQueue(workload.namespaceName, workload.queue);
    const bool knowsLocal = m_snapshot.source(sources::localQueues).coverage != Coverage::None &&
                            m_snapshot.source(sources::localQueues).knows(workload.namespaceName);
    if (!local && knowsLocal) {
        block(job, FindingKind::UnknownQueue,
              tr("%1 in the queue \"%2\", which does not exist in %3")
                  .arg(asked(job), workload.queue, workload.namespaceName),
              tr("Correct the job's queue label, or create that LocalQueue."));
        return true;
    }
    if (local && !queue && m_snapshot.source(sources::clusterQueues).coverage == Coverage::All) {
        block(job, FindingKind::UnknownQueue,
              tr("%1 in the queue %2, whose ClusterQueue \"%3\" does not exist")
                  .arg(asked(job), local->name, local->parent),
              tr("Create that ClusterQueue, or point the LocalQueue at another."));
        return true;
    }
    const QueueRecord *stopped = queue && !queue->inactivity.isEmpty()   ? queue
                                 : local && !local->inactivity.isEmpty() ? local
                                                                         : nullptr;
    if (stopped || (workload.isInadmissible && !queue)) {
        wait(job, Stage::Configuration, workload.queuedAt,
             tr("%1, but the queue %2 admits nothing%3")
                 .arg(asked(job), stopped ? stopped->name : workload.queue,
                      quoting(u"Kueue"_s, stopped ? stopped->inactivity : workload.message)));
        return true;
    }
    if (!queue)
        return false;

    // Kueue's own totals leave out the resources that it is told to ignore. Without them, only GPUs are sure.
    QMap<QString, Quantity> requests = workload.requests;
    const auto gpuQuota = std::ranges::find_if(
        queue->quotas, [](const Quota &quota) { return isGpuResource(quota.resource.toStdString()); });
    if (requests.isEmpty() && workload.gpus && gpuQuota != queue->quotas.end())
        requests.insert(gpuQuota->resource, Quantity::fromUnits(*workload.gpus));
    return std::ranges::any_of(requests.keys(), [&](const QString &resource) {
        return checkQuota(job, queue->name, resource, requests[resource], m_quotas.mostFor(*queue, resource));
    });
}

void Diagnosis::examineWorkload(JobRow &job)
{
    const WorkloadRecord &workload = *job.workload;
    const QString name = m_quotas.clusterQueueOf(workload);
    const QueueRecord *queue = m_quotas.clusterQueue(name);
    if (!workload.holdsQuota && examineKueueConfiguration(job, queue))
        return;

    // A flavor may add tolerations on admission.
    const QString misfit = checkNodeFit(job, workload.podSets, Capacity::Taints::Ignored);
    const QString besides =
        (misfit.isEmpty() ? misfit : tr("; besides, %1").arg(misfit)) + autoscalerNote(job);
    if (workload.holdsQuota) {
        wait(job, Stage::AdmissionCheck, workload.reservedAt,
             tr("%1 and holds the quota, but waits for admission checks%2%3")
                 .arg(asked(job), quoting(u"Kueue"_s, workload.message), besides));
        return;
    }
    const QString evicted =
        workload.evictedAt ? tr(", was evicted (%1),").arg(workload.evictionReason) : QString();
    wait(job, Stage::Quota, std::max(workload.queuedAt, workload.evictedAt),
         tr("%1%2 and waits for quota in %3%4%5%6")
             .arg(asked(job), evicted, name.isEmpty() ? workload.queue : name, freeQuota(queue),
                  quoting(u"Kueue"_s, workload.message), besides));
}

void Diagnosis::examinePodGroup(JobRow &job)
{
    const PodGroupRecord &group = *job.podGroup;
    const QueueRecord *queue = m_quotas.volcanoQueue(group.queue);
    if (!queue && m_snapshot.source(sources::volcanoQueues).coverage == Coverage::All) {
        block(job, FindingKind::UnknownQueue,
              tr("%1 in Volcano's queue \"%2\", which does not exist").arg(asked(job), group.queue),
              tr("Correct the job's queue, or create it."));
        return;
    }
    if (queue && !queue->inactivity.isEmpty()) {
        wait(job, Stage::Configuration, group.created,
             tr("%1, but the queue %2 admits nothing: %3").arg(asked(job), queue->name, queue->inactivity));
        return;
    }
    for (const Quota &quota : queue ? queue->quotas : std::vector<Quota>()) {
        if (checkQuota(job, group.queue, quota.resource, group.requests.value(quota.resource), quota.ceiling))
            return;
    }
    const QString misfit = checkNodeFit(job, job.record->podSets, Capacity::Taints::Respected);
    wait(job, Stage::Quota, group.created,
         tr("%1 and waits to be let into the queue %2%3%4%5")
             .arg(asked(job), group.queue, freeQuota(queue), quoting(u"Volcano"_s, group.message),
                  misfit.isEmpty() ? misfit : tr("; besides, %1").arg(misfit)));
}

void Diagnosis::examinePod(JobRow &job)
{
    const PodRecord *pod = job.slowestPod.get();
    const QString gang = job.podGroup ? quoting(u"Volcano"_s, job.podGroup->message) : QString();
    if (!pod) {
        if (!gang.isEmpty())
            wait(job, Stage::Scheduling, job.podGroup->created,
                 tr("%1, and its gang cannot be placed%2").arg(asked(job), gang));
        return;
    }
    const PodWait &waiting = *pod->waiting;
    if (!pod->node.isEmpty()) {
        const QString state =
            waiting.reason.isEmpty() ? tr("is starting") : tr("is in %1").arg(waiting.reason);
        wait(job, Stage::Startup, pod->started ? pod->started : pod->created,
             tr("%1, and its pod %2 on %3 %4%5")
                 .arg(asked(job), pod->name, pod->node, state, quoting(tr("the kubelet"), waiting.message)));
        return;
    }

    QString obstacle =
        checkNodeFit(job, {{1, pod->requests, waiting.placement}}, Capacity::Taints::Respected);
    const Fit &fit = m_capacity.fit(pod->requests, waiting.placement, Capacity::Taints::Respected);
    const qint64 needed = pod->requests.gpus.units();
    if (obstacle.isEmpty() && m_capacity.knowsFree() && needed > 0) {
        obstacle = tr("a pod needs %1 on one node; %2 are free, at most %3 on any one")
                       .arg(gpus(needed), formatCount(fit.freeGpus), formatCount(fit.mostFreeGpus));
        if (fit.freeGpus >= needed && fit.mostFreeGpus < needed) {
            find(job, FindingKind::FragmentedGpus,
                 tr("%1, and %2%3").arg(asked(job), obstacle, autoscalerNote(job)),
                 tr("Let small jobs drain from one node, use smaller pods, or have the scheduler pack GPUs "
                    "tightly."));
        }
    }
    const QString said = gang.isEmpty() ? quoting(tr("the scheduler"), waiting.message) : gang;
    wait(job, Stage::Scheduling, waiting.since ? waiting.since : pod->created,
         tr("%1, and %2%3%4")
             .arg(asked(job), obstacle.isEmpty() ? tr("its pod %1 has no node yet").arg(pod->name) : obstacle,
                  said, autoscalerNote(job)));
}

QString Diagnosis::checkNodeFit(JobRow &job, const std::vector<PodSet> &podSets, Capacity::Taints taints)
{
    for (const PodSet &set : podSets) {
        const Fit &fit = m_capacity.fit(set.requests, set.placement, taints);
        if (!m_capacity.knowsNodes() || set.count == 0 || fit.fitsWhenEmpty)
            continue;
        QString evidence =
            fit.nodes == 0 ? tr("no present node matches a pod's selector, affinity and tolerations")
            : set.requests.gpus.units() > fit.mostGpus
                ? tr("a pod needs %1, and the largest node that it accepts has %2")
                      .arg(gpus(set.requests.gpus.units()), formatCount(fit.mostGpus))
                : tr("a pod needs %1, more than any node that it accepts has").arg(describe(set.requests));
        find(job, FindingKind::FitsNoNode, tr("%1, but %2%3").arg(asked(job), evidence, autoscalerNote(job)),
             tr("Split it into smaller pods, loosen its placement, or add a node that fits."));
        return evidence;
    }
    return {};
}

QString Diagnosis::autoscalerNote(const JobRow &job) const
{
    const bool provisioning = job.workload && m_provisioning.contains(job.workload->uid);
    const bool scaling = job.slowestPod && !m_snapshot.scalingUpFor.isEmpty() &&
                         m_snapshot.scalingUpFor.contains(job.slowestPod->qualifiedName());
    return provisioning || scaling ? tr("; an autoscaler is at work, so a node may be coming") : QString();
}

Listing<Finding> collectFindings(const Snapshot &snapshot, const Listing<JobRow> &jobs,
                                 std::vector<Finding> others)
{
    Listing<Finding> findings{jobs.coverage == Coverage::None && !others.empty() ? Coverage::Some
                                                                                 : jobs.coverage};
    for (const auto name : {sources::nodes, sources::pods, sources::workloads, sources::localQueues,
                            sources::clusterQueues, sources::kueueConfiguration}) {
        if (snapshot.source(name).coverageOf({}) != Coverage::All)
            findings.coverage = std::min(findings.coverage, Coverage::Some);
    }
    for (const JobRow &job : jobs.rows)
        others.insert(others.end(), job.findings.begin(), job.findings.end());
    std::ranges::sort(others, {}, [](const Finding &one) {
        return std::tuple(-one.gpus, one.kind, QStringView(one.subject));
    });
    // Jobs of two kinds can share a name.
    QSet<QString> seen;
    std::erase_if(others, [&](const Finding &one) {
        const qsizetype before = seen.size();
        seen.insert(one.id());
        return seen.size() == before;
    });
    findings.rows = std::move(others);
    return findings;
}

} // namespace batchscope
