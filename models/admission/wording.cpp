#include "models/admission/wording.h"

#include "models/support/format.h"

namespace batchscope {

namespace {

QString countOfGpus(std::optional<Quantity> count)
{
    return countOf(count.value_or(Quantity()).units(), "GPU", "GPUs");
}

QString bareCount(std::optional<Quantity> count)
{
    return formatCount(count.value_or(Quantity()).units());
}

/// "16 GPUs", "2.5 cores", "64 GiB of memory".
QString describeAmount(const ResourceName &resource, Quantity amount)
{
    if (resource.isWholeGpu())
        return countOfGpus(amount);
    if (resource == ResourceName::cpu())
        return tr("%1 cores").arg(formatDecimal(amount.roundedToMillis()));
    const bool isBytes = resource == ResourceName::memory() || resource.text() == u"ephemeral-storage" ||
                         resource.text().startsWith(u"hugepages-");
    return tr("%1 of %2")
        .arg(isBytes ? formatBytes(amount.roundedToUnits()) : formatCount(amount.units()), resource.text());
}

QString describeRequests(const ResourceList &requests)
{
    QStringList parts;
    for (const ResourceKind kind : {ResourceKind::WholeGpu, ResourceKind::DevicePart, ResourceKind::Cpu,
                                    ResourceKind::Memory, ResourceKind::Other}) {
        for (const auto &[name, amount] : requests) {
            if (name.kind() == kind && amount > Quantity())
                parts.append(describeAmount(name, amount));
        }
    }
    return parts.isEmpty() ? tr("no resources") : parts.join(u", ");
}

QString describeQuote(const Waiting &waiting)
{
    constexpr int longestQuote = 400;
    QString text = plainLine(waiting.quote.text, longestQuote);
    if (text.endsWith(u'.'))
        text.chop(1);
    if (text.isEmpty())
        return {};
    QString speaker = waiting.scheduler.name;
    if (waiting.quote.from == Quote::From::PodScheduler)
        speaker = tr("the scheduler");
    if (waiting.quote.from == Quote::From::Kubelet)
        speaker = tr("the kubelet");
    return tr("; %1 says: %2").arg(speaker, text);
}

/// A clause on what keeps a pod off the nodes. Empty for any other reason.
QString describeObstacle(const Reason &reason)
{
    switch (reason.code) {
    case ReasonCode::Unscheduled:
        return tr("its pod %1 has no node yet").arg(reason.subject);
    case ReasonCode::GangUnplaced:
        return tr("its gang cannot be placed");
    case ReasonCode::NoMatchingNode:
        return tr("no present node matches a pod's selector, affinity and tolerations");
    case ReasonCode::TooFewGpusOnNodes:
        return tr("a pod needs %1, and the largest node that it accepts has %2")
            .arg(countOfGpus(reason.asked), bareCount(reason.available));
    case ReasonCode::PodTooLarge:
        return tr("a pod needs %1, more than any node that it accepts has")
            .arg(describeRequests(reason.requests));
    case ReasonCode::GpusTaken:
    case ReasonCode::GpusFragmented:
        return tr("a pod needs %1 on one node; %2 are free, at most %3 on any one")
            .arg(countOfGpus(reason.asked), bareCount(reason.inTotal), bareCount(reason.available));
    default:
        return {};
    }
}

QString describeUnqueued(const Reason &reason, SchedulerId manager, const QString &asks,
                         const QString &outcome)
{
    const QString cause = reason.code == ReasonCode::ManagerMissing
                              ? tr("%1 is not installed").arg(manager.name)
                              : tr("%1's integration %2 is off").arg(manager.name, reason.detail);
    return tr("%1 in the queue %2, but %3, so %4").arg(asks, reason.subject, cause, outcome);
}

QString describeQueue(const Reason &reason)
{
    if (!reason.available)
        return reason.subject;
    return tr("%1, which has %2 of its own free").arg(reason.subject, countOfGpus(reason.available));
}

/// The main clause of a sentence.
QString describeCause(const Reason &reason, const Waiting &waiting)
{
    const QString asks = describeAsking(waiting.gpusAsked);
    switch (reason.code) {
    case ReasonCode::Deactivated:
        return tr("%1, but its Workload is deactivated, and is not queued until spec.active is true")
            .arg(asks);
    case ReasonCode::ManagerMissing:
    case ReasonCode::IntegrationDisabled:
        return describeUnqueued(reason, waiting.scheduler, asks, tr("nothing will resume it"));
    case ReasonCode::NoSuchQueue:
        return tr("%1 in %2's queue \"%3\", which does not exist")
            .arg(asks, waiting.scheduler.name, reason.subject);
    case ReasonCode::NoSuchLocalQueue:
        return tr("%1 in the queue \"%2\", which does not exist in %3")
            .arg(asks, reason.subject, reason.place);
    case ReasonCode::LocalQueueLeadsNowhere:
        return tr("%1 in the queue %2, whose ClusterQueue \"%3\" does not exist")
            .arg(asks, reason.subject, reason.detail);
    case ReasonCode::QueueInactive:
        return tr("%1, but the queue %2 admits nothing").arg(asks, reason.subject);
    case ReasonCode::QueueClosed:
        return tr("%1, but the queue %2 admits nothing: %3").arg(asks, reason.subject, reason.detail);
    case ReasonCode::ExceedsQuota:
        return tr("Asks for %1, but the queue %2 can never get more than %3, even by borrowing")
            .arg(describeAmount(reason.resource.value(), reason.asked.value()), reason.subject,
                 describeAmount(reason.resource.value(), reason.available.value()));
    case ReasonCode::WaitsForQuota:
        if (reason.detail.isEmpty())
            return tr("%1 and waits for quota in %2").arg(asks, describeQueue(reason));
        return tr("%1, was evicted (%2), and waits for quota in %3")
            .arg(asks, reason.detail, describeQueue(reason));
    case ReasonCode::NotEnqueued:
        return tr("%1 and waits to be let into the queue %2").arg(asks, describeQueue(reason));
    case ReasonCode::AdmissionCheck:
        return tr("%1 and holds the quota, but waits for admission checks").arg(asks);
    case ReasonCode::PodStarting:
        if (reason.detail.isEmpty())
            return tr("%1, and its pod %2 on %3 is starting").arg(asks, reason.subject, reason.place);
        return tr("%1, and its pod %2 on %3 is in %4").arg(asks, reason.subject, reason.place, reason.detail);
    default:
        return tr("%1, and %2").arg(asks, describeObstacle(reason));
    }
}

QString describeAutoscaling(const Waiting &waiting)
{
    return waiting.has(ReasonCode::NodeMayBeComing)
               ? tr("; an autoscaler is at work, so a node may be coming")
               : QString();
}

} // namespace

QString describeAsking(std::optional<qint64> gpus)
{
    if (!gpus)
        return tr("Asks for resources");
    return *gpus > 0 ? tr("Asks for %1").arg(countOf(*gpus, "GPU", "GPUs")) : tr("Asks for no GPU");
}

QString describe(const Waiting &waiting)
{
    QString sentence = describeCause(waiting.reasons.front(), waiting) + describeQuote(waiting);
    for (size_t i = 1; i < waiting.reasons.size(); ++i) {
        if (const QString obstacle = describeObstacle(waiting.reasons[i]); !obstacle.isEmpty())
            sentence += tr("; besides, %1").arg(obstacle);
    }
    return sentence + describeAutoscaling(waiting) + u'.';
}

QString describe(const Reason &reason, const Waiting &waiting)
{
    const QString obstacle = describeObstacle(reason);
    const QString clause = obstacle.isEmpty() || reason.code == ReasonCode::GpusFragmented
                               ? describeCause(reason, waiting)
                               : tr("%1, but %2").arg(describeAsking(waiting.gpusAsked), obstacle);
    return clause + describeAutoscaling(waiting) + u'.';
}

QString describeRunningUnqueued(const Reason &reason, SchedulerId manager, std::optional<qint64> gpusAsked)
{
    return describeUnqueued(reason, manager, describeAsking(gpusAsked), tr("it runs outside any quota")) +
           u'.';
}

} // namespace batchscope
