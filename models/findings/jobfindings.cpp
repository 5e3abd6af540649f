#include "models/findings/jobfindings.h"

#include "models/admission/advice.h"
#include "models/admission/amounts.h"
#include "models/admission/wording.h"
#include "models/support/format.h"

namespace batchscope {

namespace {

/// Empty for a reason that passes by itself, or that the Jobs page explains well enough.
std::optional<FindingKind> findingKindOf(const Reason &reason)
{
    switch (reason.code()) {
    case ReasonCode::IntegrationDisabled:
        return FindingKind::IntegrationDisabled;
    case ReasonCode::UnknownQueue:
        return FindingKind::UnknownQueue;
    case ReasonCode::ExceedsQuota:
        return FindingKind::ExceedsQuota;
    default:
        break;
    }
    if (fitsNoNode(reason.cause))
        return FindingKind::FitsNoNode;
    return isFragmentation(reason) ? std::optional(FindingKind::FragmentedGpus) : std::nullopt;
}

Finding findingOn(const Job &job, FindingKind kind, const QString &message, const QString &nextStep)
{
    return {.kind = kind,
            .subject = job.record->qualifiedName(),
            .message = message,
            .nextStep = nextStep,
            .gpus = job.size->gpus.value_or(0),
            .since = job.record->created,
            .job = job.record->uid};
}

QString describeGpusOf(const Job &job)
{
    ResourceList devices;
    for (const auto &[name, amount] : job.size->requests.value_or(ResourceList())) {
        if (name.isDevice())
            devices.set(name, amount);
    }
    return devices.isEmpty() ? countOf(job.size->gpus.value_or(0), "GPU", "GPUs") : describeRequests(devices);
}

/// A finding for a job that no queue holds back although one should.
std::optional<Finding> findEscape(const Job &job, const Snapshot &snapshot)
{
    const JobRecord &record = *job.record;
    if (isFinished(job.state) || job.state == JobState::Unknown || job.managed != false || job.isInQueue() ||
        record.framework->integration.isEmpty())
        return std::nullopt;
    const bool hasGpus = job.size->gpus > 0 && record.namespaceName != u"kube-system";
    if (!record.queueLabel.isEmpty()) {
        // A suspended job needs no finding here, since the same cause is among its reasons for waiting.
        const std::optional<Reason> reason =
            job.state == JobState::Suspended ? std::nullopt : whyNeverQueued(job, snapshot);
        const bool isUnmanaged = reason && reason->cause == Cause::NamespaceUnmanaged && hasGpus;
        if (!reason || (reason->cause != Cause::IntegrationDisabled && !isUnmanaged))
            return std::nullopt;
        return findingOn(job, isUnmanaged ? FindingKind::BypassesQueue : FindingKind::IntegrationDisabled,
                         describeRunningUnqueued(*reason, snapshot.manager().info.id), adviceFor(*reason));
    }
    if (!hasGpus || snapshot.managedJobsSource().state == SourceState::Absent)
        return std::nullopt;
    if (record.hasGangQueueLabel && snapshot.hasGangQueuesForAnyKind()) {
        // A scheduler that gates pods knows of a job only once the job has pods.
        if (job.activePods == 0)
            return std::nullopt;
        return findingOn(job, FindingKind::BypassesQueue,
                         tr("It asks for %1 and names the queue %2, but its pods go to another scheduler, so "
                            "no quota counts them.")
                             .arg(describeGpusOf(job), plainLine(record.ownQueue)),
                         tr("Set the schedulerName of its pods to that of the queue's scheduler."));
    }

    QString nextStep =
        tr("Label it kueue.x-k8s.io/queue-name, or give the namespace a LocalQueue named default.");
    // In a namespace that Kueue does not manage, a label alone would do nothing, or leave the next such job
    // suspended for ever.
    if (const std::optional<bool> isManaged = snapshot.managesNamespace(record.namespaceName);
        isManaged != true) {
        nextStep.prepend(isManaged
                             ? tr("First make Kueue's managedJobsNamespaceSelector select the namespace. ")
                             : tr("Check that Kueue's managedJobsNamespaceSelector selects the namespace. "));
    }
    return findingOn(
        job, FindingKind::BypassesQueue,
        tr("It asks for %1 and has no queue label, so no quota counts them.").arg(describeGpusOf(job)),
        nextStep);
}

} // namespace

std::vector<Finding> findJobTrouble(const ExaminedJob &examined, const Snapshot &snapshot)
{
    std::vector<Finding> findings;
    const auto addFor = [&](const Reason &reason) {
        const std::optional<FindingKind> kind = findingKindOf(reason);
        if (!kind || std::ranges::count(findings, kind, &Finding::kind) > 0)
            return;
        const Waiting &waiting = *examined.waiting;
        QString message = describe(reason, waiting.queue.scheduler);
        if (waiting.prospect)
            message += u' ' + describe(*waiting.prospect);
        findings.push_back(findingOn(*examined.job, *kind, message, adviceFor(reason, waiting)));
    };
    if (examined.waiting) {
        std::ranges::for_each(examined.waiting->reasons, addFor);
        std::ranges::for_each(examined.waiting->later, addFor);
    }
    if (std::optional<Finding> escape = findEscape(*examined.job, snapshot))
        findings.push_back(*std::move(escape));
    return findings;
}

} // namespace batchscope
