#include "models/findings/jobfindings.h"

#include "models/admission/wording.h"

namespace batchscope {

namespace {

struct Remedy {
    FindingKind kind;
    QString nextStep;
};

/// Nothing for a reason that passes by itself.
std::optional<Remedy> remedyFor(const Reason &reason)
{
    switch (reason.code) {
    case ReasonCode::ManagerMissing:
    case ReasonCode::IntegrationDisabled:
        return Remedy{
            FindingKind::IntegrationDisabled,
            tr("Add %1 to integrations.frameworks and restart Kueue, or remove the job's queue label.")
                .arg(reason.detail)};
    case ReasonCode::NoSuchQueue:
        return Remedy{FindingKind::UnknownQueue, tr("Correct the job's queue, or create it.")};
    case ReasonCode::NoSuchLocalQueue:
        return Remedy{FindingKind::UnknownQueue,
                      tr("Correct the job's queue label, or create that LocalQueue.")};
    case ReasonCode::LocalQueueLeadsNowhere:
        return Remedy{FindingKind::UnknownQueue,
                      tr("Create that ClusterQueue, or point the LocalQueue at another.")};
    case ReasonCode::ExceedsQuota:
        return Remedy{FindingKind::ExceedsQuota, tr("Make the job smaller, or raise the queue's quota.")};
    case ReasonCode::NoMatchingNode:
    case ReasonCode::TooFewGpusOnNodes:
    case ReasonCode::PodTooLarge:
        return Remedy{FindingKind::FitsNoNode,
                      tr("Split it into smaller pods, loosen its placement, or add a node that fits.")};
    case ReasonCode::GpusFragmented:
        return Remedy{FindingKind::FragmentedGpus, tr("Let small jobs drain from one node, use smaller pods, "
                                                      "or have the scheduler pack GPUs tightly.")};
    default:
        return std::nullopt;
    }
}

Finding findingOn(const Job &job, const Remedy &remedy, const QString &message)
{
    return {.kind = remedy.kind,
            .subject = job.record->qualifiedName(),
            .message = message,
            .nextStep = remedy.nextStep,
            .gpus = job.gpusAsked.value_or(0),
            .since = job.record->created};
}

/// For a job that no queue holds back.
std::optional<Finding> findEscape(const Job &job, const Snapshot &snapshot)
{
    const JobRecord &record = *job.record;
    if (isFinished(job.state) || job.state == JobState::Unknown || job.managed != false ||
        !job.entries.isEmpty() || record.framework->integration.isEmpty())
        return std::nullopt;
    if (!record.queueLabel.isEmpty()) {
        // A job that is still held has this among its reasons for waiting.
        const std::optional<Reason> reason =
            job.state == JobState::Suspended ? std::nullopt : whyNeverQueued(job, snapshot);
        if (!reason || reason->code != ReasonCode::IntegrationDisabled)
            return std::nullopt;
        return findingOn(job, remedyFor(*reason).value(),
                         describeRunningUnqueued(*reason, snapshot.manager().info.id, job.gpusAsked));
    }
    if (job.gpusAsked.value_or(0) <= 0 || record.namespaceName == u"kube-system" ||
        snapshot.managedJobsSource().state == SourceState::Absent)
        return std::nullopt;
    return findingOn(
        job,
        {FindingKind::BypassesQueue,
         tr("Label it kueue.x-k8s.io/queue-name, or give the namespace a LocalQueue named default.")},
        tr("%1 and has no queue label, so no quota counts them.").arg(describeAsking(job.gpusAsked)));
}

} // namespace

std::vector<Finding> findJobTrouble(const ExaminedJob &examined, const Snapshot &snapshot)
{
    std::vector<Finding> findings;
    if (const Waiting *waiting = examined.waiting) {
        for (const Reason &reason : waiting->reasons) {
            if (const std::optional<Remedy> remedy = remedyFor(reason))
                findings.push_back(findingOn(*examined.job, *remedy, describe(reason, *waiting)));
        }
    }
    if (std::optional<Finding> escape = findEscape(*examined.job, snapshot))
        findings.push_back(*std::move(escape));
    return findings;
}

} // namespace batchscope
