#include "models/admission/wording.h"

#include "models/admission/amounts.h"
#include "models/admission/quotawording.h"
#include "models/support/format.h"

#include <span>

namespace batchscope {

namespace {

/// The sentence "SPEAKER says: TEXT." Empty if `text` is empty.
QString quotation(const QString &speaker, const QString &text)
{
    constexpr int longestQuote = 600;
    QString line = plainLine(text, longestQuote);
    if (line.endsWith(u'.'))
        line.chop(1);
    return line.isEmpty() ? QString() : tr("%1 says: %2.").arg(speaker, line);
}

QString joined(QStringList sentences)
{
    sentences.removeAll(QString());
    sentences.removeDuplicates();
    return sentences.join(u' ');
}

/// Reasons that differ only in their resource and its amounts, so that one sentence can describe them all.
/// Never empty.
using Shortfall = std::span<const Reason>;

bool areOneShortfall(const Reason &one, const Reason &other)
{
    return one.asked && other.asked && one.cause == other.cause && one.cause != Cause::ResourceUncovered &&
           one.cause != Cause::UnallocatedClaim && one.pods == other.pods && one.subject == other.subject &&
           one.place == other.place && one.resource != ResourceName::podSlots() &&
           other.resource != ResourceName::podSlots();
}

/// Whether the bytes asked for and the bytes available would read the same once they are rounded.
bool roundsAlike(const Reason &reason)
{
    return reason.resource && reason.resource->isInBytes() && reason.asked && reason.available &&
           formatAmount(*reason.resource, *reason.asked) == formatAmount(*reason.resource, *reason.available);
}

/// "8 GPUs, 64 cores and 384 GiB of memory".
QString amountsIn(Shortfall reasons, std::optional<Quantity> Reason::*amount)
{
    QStringList parts;
    for (const Reason &one : reasons) {
        if (!one.resource || !(one.*amount))
            parts.append(unknownMark());
        else if (roundsAlike(one))
            parts.append(tr("%1 bytes of %2")
                             .arg(formatCount((one.*amount)->units()), plainLine(one.resource->text())));
        else
            parts.append(describeAmount(*one.resource, *(one.*amount)));
    }
    const QString last = parts.takeLast();
    return parts.isEmpty() ? last : tr("%1 and %2").arg(parts.join(u", "), last);
}

QString askedIn(Shortfall reasons)
{
    return amountsIn(reasons, &Reason::asked);
}

QString availableIn(Shortfall reasons)
{
    return amountsIn(reasons, &Reason::available);
}

QString resourceIn(const Reason &reason)
{
    return reason.resource ? plainLine(reason.resource->text()) : unknownMark();
}

/// "the queue research", with the flavor where it has one.
QString quotaHolderIn(const Reason &reason)
{
    return reason.place.isEmpty() ? tr("the queue %1").arg(reason.subject)
                                  : tr("the queue %1, in the flavor %2,").arg(reason.subject, reason.place);
}

QString describeUnqueued(const Reason &reason, SchedulerId manager)
{
    if (reason.cause == Cause::ManagerMissing)
        return tr("It names the queue %1, but %2 is not installed.").arg(reason.subject, manager.name);
    if (reason.cause == Cause::NamespaceUnmanaged)
        return tr("It names the queue %1, but %2's managedJobsNamespaceSelector leaves out the namespace %3.")
            .arg(reason.subject, manager.name, reason.place);
    return tr("It names the queue %1, but %2's integration %3 is off.")
        .arg(reason.subject, manager.name, reason.detail);
}

QString describeAtConfiguration(Shortfall reasons, SchedulerId scheduler)
{
    const Reason &reason = reasons.front();
    switch (reason.cause) {
    case Cause::Deactivated:
        return tr("Its Workload is deactivated, so it is in no queue.");
    case Cause::OnHold:
        return tr("Its Workload is on hold, so it is in no queue.");
    case Cause::AdmissionGated:
        return tr("Its Workload has an admission gate, so it is in no queue.");
    case Cause::ManagerMissing:
    case Cause::IntegrationDisabled:
    case Cause::NamespaceUnmanaged:
        return describeUnqueued(reason, scheduler) + tr(" Nothing will resume it.");
    case Cause::NamespaceNotSelected:
        return tr("The namespaceSelector of the queue %1 does not select the namespace %2.")
            .arg(reason.subject, reason.place);
    case Cause::NoQueueNamed:
        return tr("%1 holds it, but it names no queue.").arg(scheduler.name);
    case Cause::NoSuchQueue:
        return tr("It names %1's queue \"%2\", which does not exist.").arg(scheduler.name, reason.subject);
    case Cause::NoSuchLocalQueue:
        return tr("It names the queue \"%1\", which does not exist in the namespace %2.")
            .arg(reason.subject, reason.place);
    case Cause::LocalQueueLeadsNowhere:
        return tr("Its queue %1 leads to the ClusterQueue \"%2\", which does not exist.")
            .arg(reason.subject, reason.detail);
    case Cause::QueueStopped:
        return tr("The queue %1 is stopped, and admits nothing.").arg(reason.subject);
    case Cause::QueueMisconfigured:
        return joined({tr("The queue %1 is not active, and admits nothing.").arg(reason.subject),
                       quotation(tr("Its status"), reason.quoted)});
    case Cause::CohortCycle:
        return tr("The cohorts above the queue %1 form a cycle, so it admits nothing.").arg(reason.subject);
    case Cause::QueueLacksParent:
        return tr("The queue %1 is below the queue \"%2\", which does not exist.")
            .arg(reason.subject, reason.detail);
    case Cause::QueueHasChildren:
        return tr("The queue %1 has other queues below it, and only a queue without any runs jobs.")
            .arg(reason.subject);
    case Cause::ExceedsGuarantee:
        return tr("It needs %1, and cannot borrow because it is not preemptible. The quota of the queue %2 "
                  "is only %3.")
            .arg(askedIn(reasons), reason.subject, availableIn(reasons));
    case Cause::NoMatchingFlavor:
        return tr("Its selector, affinity or tolerations rule out every flavor of the queue %1: %2.")
            .arg(reason.subject, reason.detail);
    case Cause::ResourceUncovered:
        return tr("It asks for %1, but the queue %2 has no quota for %3 at all.")
            .arg(reason.asked ? askedIn(reasons) : resourceIn(reason), reason.subject, resourceIn(reason));
    case Cause::ExceedsQuota:
        return tr("It needs %1, but %2 can never get more than %3.")
            .arg(askedIn(reasons), quotaHolderIn(reason), availableIn(reasons));
    case Cause::ExceedsCluster:
        return tr("It needs %1, but the whole cluster has only %2 for the queue %3.")
            .arg(askedIn(reasons), availableIn(reasons), reason.subject);
    default:
        return tr("%1 refuses it, and waiting will not change that.").arg(scheduler.name);
    }
}

QString describeQuotaShort(Shortfall reasons)
{
    const Reason &reason = reasons.front();
    if (!reason.resource)
        return tr("It waits for quota in the queue %1.").arg(reason.subject);
    if (!reason.asked)
        return tr("It waits for quota of %1 in the queue %2.").arg(resourceIn(reason), reason.subject);
    QString shortage = tr("It waits for quota: it needs %1, and %2 has %3 available.")
                           .arg(askedIn(reasons), quotaHolderIn(reason), availableIn(reasons));
    const auto lent =
        std::ranges::find_if(reasons, [](const Reason &one) { return one.loan && one.resource; });
    return lent == reasons.end() ? shortage : shortage + u' ' + describeLoan(*lent->loan, *lent->resource);
}

QString describeInQueue(Shortfall reasons, SchedulerId scheduler)
{
    const Reason &reason = reasons.front();
    switch (reason.cause) {
    case Cause::QuotaShort:
        return describeQuotaShort(reasons);
    case Cause::GuaranteeShort:
        return joined({describeQuotaShort(reasons), tr("It cannot borrow, because it is not preemptible.")});
    case Cause::ClusterShort:
        return tr("It waits for quota: it needs %1, and the size of the cluster leaves the queue %2 only %3.")
            .arg(askedIn(reasons), reason.subject, availableIn(reasons));
    case Cause::Overcommitted:
        return tr("It waits for room in the cluster: it needs %1, and %2's overcommit plugin has %3 left to "
                  "give out.")
            .arg(askedIn(reasons), scheduler.name, availableIn(reasons));
    case Cause::BehindHead:
        return tr("The queue %1 admits jobs strictly in order, and %2 is ahead of it.")
            .arg(reason.subject, reason.detail);
    case Cause::BehindUnreadyPods:
        return tr("%1 admits nothing more until the pods of the admitted jobs are ready.")
            .arg(scheduler.name);
    case Cause::Preempting:
        return tr("It waits for the jobs that it has preempted to stop.");
    case Cause::BackingOff:
        return tr("%1 backs off, and will not try it again before %2.")
            .arg(scheduler.name, reason.until ? formatTime(*reason.until) : unknownMark());
    case Cause::Topology:
        return tr("%1 cannot fit its pods into the topology of its nodes.").arg(scheduler.name);
    case Cause::AdmissionCheck:
        return reason.subject.isEmpty()
                   ? tr("It holds its quota, but %1 has not yet admitted it.").arg(scheduler.name)
                   : tr("It holds its quota, and waits for admission checks: %1.").arg(reason.subject);
    default:
        return tr("%1 has not yet admitted it to the queue %2.").arg(scheduler.name, reason.subject);
    }
}

QString describePromise(const Reason &reason)
{
    return reason.resource && reason.promised > Quantity()
               ? tr("That leaves out %1, kept for jobs that were let in and have no nodes yet.")
                     .arg(describeAmount(*reason.resource, reason.promised))
               : QString();
}

/// "One pod" or "Each of 3 pods", for a verb in the singular.
QString eachPodIn(const Reason &reason)
{
    return reason.pods > 1 ? tr("Each of %1 pods").arg(formatCount(reason.pods)) : tr("One pod");
}

QString describeNoRoom(Shortfall reasons)
{
    const Reason &reason = reasons.front();
    if (reason.resource == ResourceName::podSlots())
        return tr("The best node that it may use, %1, already runs as many pods as it allows.")
            .arg(reason.place);
    QStringList sentences{tr("%1 needs %2. The best node that it may use, %3, has %4 free.")
                              .arg(eachPodIn(reason), askedIn(reasons), reason.place, availableIn(reasons))};
    if (reason.resource && reason.freeInTotal > reason.available)
        sentences.append(tr("All the nodes that it may use have %1 free between them.")
                             .arg(describeAmount(*reason.resource, reason.freeInTotal)));
    if (reason.resource && reason.unhealthy > Quantity())
        sentences.append((reason.resource->isDeviceClass()
                              ? tr("On those nodes, a taint keeps claims off %1.")
                              : tr("Those nodes report %1 as unhealthy."))
                             .arg(describeAmount(*reason.resource, reason.unhealthy)));
    return joined(sentences);
}

QString describeUnallocated(const Reason &reason)
{
    const QString pod = eachPodIn(reason);
    if (!reason.resource)
        return tr("%1 waits for a ResourceClaim to be allocated.").arg(pod);
    const QString wanted = reason.asked ? describeAmount(*reason.resource, *reason.asked)
                                        : tr("devices of the class %1").arg(resourceIn(reason));
    const QString room = reason.available
                             ? tr("The most that match and are free on one node that it may use is %1.")
                                   .arg(formatAmount(*reason.resource, *reason.available))
                             : reason.detail;
    return joined({tr("%1 waits for a claim for %2.").arg(pod, wanted), room});
}

QString describeTaint(const Reason &reason)
{
    const QString nodes = countOf(reason.count.value_or(0), "node", "nodes");
    if (reason.cause == Cause::TaintNotTolerated)
        return tr("%1 is kept off the %2 that it could use by taints that it does not tolerate, such as %3.")
            .arg(eachPodIn(reason), nodes, reason.detail);
    if (reason.detail == u"node.kubernetes.io/unschedulable")
        return tr("%1 cannot use the %2 that would fit it at present. The commonest cause is a cordon.")
            .arg(eachPodIn(reason), nodes);
    return tr("%1 cannot use the %2 that would fit it at present. The commonest cause is the taint %3.")
        .arg(eachPodIn(reason), nodes, reason.detail);
}

QString describeAtScheduling(Shortfall reasons)
{
    const Reason &reason = reasons.front();
    const QString pod = eachPodIn(reason);
    switch (reason.cause) {
    case Cause::NoNodes:
        return tr("The cluster has no nodes at present.");
    case Cause::NoNodeOfFlavor:
        return tr("No present node that its pods may use has the labels of a flavor that it could be given.");
    case Cause::NoNodeSelected:
        return joined(
            {tr("%1 has a selector or an affinity that no present node matches.").arg(pod),
             reason.detail.isEmpty() ? QString() : tr("Its nodeSelector is %1.").arg(reason.detail)});
    case Cause::TaintNotTolerated:
    case Cause::NodesClosed:
        return describeTaint(reason);
    case Cause::PodTooLarge:
        return tr("%1 needs %2. The best node that it may use, %3, has %4 even when it is empty.")
            .arg(pod, askedIn(reasons), reason.place, availableIn(reasons));
    case Cause::NoRoom:
        return describeNoRoom(reasons);
    case Cause::CreationRefused:
        return joined({reason.pods == 0 ? tr("The last attempt to create one of its pods was refused.")
                                        : tr("It lacks %1, and the last attempt to create one was refused.")
                                              .arg(countOf(reason.pods, "pod", "pods")),
                       quotation(tr("The event"), reason.quoted)});
    case Cause::UnboundVolume:
        return tr("%1 waits for a volume that is missing or not bound.").arg(pod);
    case Cause::ClaimObjectMissing:
        return tr("%1 needs %2, which does not exist.").arg(pod, reason.detail);
    case Cause::UnallocatedClaim:
        return describeUnallocated(reason);
    case Cause::GangMissing:
        return tr("Its pods name the PodGroup \"%1\", which does not exist.").arg(reason.detail);
    case Cause::Gated:
        return tr("%1 is held by a scheduling gate: %2.").arg(pod, reason.detail);
    case Cause::GangTooLarge:
        return tr("It needs room for %1 pods at once. Even when they are empty, the nodes that it may use "
                  "have room for no more than %2.")
            .arg(formatCount(reason.pods), formatCount(reason.count));
    case Cause::GangLacksPods:
        return tr("It needs %1 before any is placed, and has only %2.")
            .arg(countOf(reason.pods, "pod", "pods"), formatCount(reason.count));
    case Cause::GangDoesNotFit:
        return reason.count
                   ? tr("It needs room for %1 pods at once, and the nodes have room for no more than %2.")
                         .arg(formatCount(reason.pods), formatCount(reason.count))
                   : tr("It needs room for %1 pods at once. They fit one by one, but no placement of "
                        "them all was found.")
                         .arg(formatCount(reason.pods));
    case Cause::Nominated:
        return tr("The scheduler has chosen the node %1 for its pod %2, and waits for room there.")
            .arg(reason.place, reason.subject);
    case Cause::NotTried:
        return reason.detail.isEmpty() || reason.detail == u"default-scheduler"
                   ? tr("%1 has no node, and the scheduler has not yet said why.").arg(pod)
                   : tr("%1 has no node, and its scheduler, %2, has not yet said why.")
                         .arg(pod, reason.detail);
    case Cause::NoPodsYet:
        return tr("No queue holds it back, but it has no pods.");
    case Cause::NodeMayBeComing:
        return {};
    default:
        return reason.pods > 1 ? tr("%1 pods have no node yet.").arg(formatCount(reason.pods))
                               : tr("One pod has no node yet.");
    }
}

QString describeStartupState(const Reason &reason)
{
    const QString pod = tr("Its pod %1 on %2").arg(reason.subject, reason.place);
    switch (reason.cause) {
    case Cause::ImagePull:
        return tr("%1 cannot pull an image (%2).").arg(pod, reason.detail);
    case Cause::ContainerConfig:
        return tr("%1 has a container that cannot be set up (%2).").arg(pod, reason.detail);
    case Cause::VolumeMount:
        return tr("%1 cannot mount a volume (%2).").arg(pod, reason.detail);
    case Cause::CrashLoop:
        return joined({tr("%1 is in CrashLoopBackOff: the container %2 has restarted %3.")
                           .arg(pod, reason.detail, countOf(reason.count.value_or(0), "time", "times")),
                       reason.exitCode ? tr("Its last exit code was %1.").arg(*reason.exitCode) : QString()});
    case Cause::NodeLost:
        return tr("Its pod %1 is on the node %2, which is not ready.").arg(reason.subject, reason.place);
    case Cause::NodeGone:
        return tr("Its pod %1 is bound to the node %2, which does not exist.")
            .arg(reason.subject, reason.place);
    case Cause::StartFailed:
        return tr("%1 cannot start (%2).").arg(pod, reason.detail);
    default:
        return reason.detail.isEmpty() ? tr("%1 is starting.").arg(pod)
                                       : tr("%1 runs its init container %2.").arg(pod, reason.detail);
    }
}

QString describeAtStartup(const Reason &reason)
{
    const QString others =
        reason.pods > 1
            ? tr("The same holds for %1.").arg(countOf(reason.pods - 1, "other pod", "other pods"))
            : QString();
    return joined({describeStartupState(reason), others, quotation(tr("The kubelet"), reason.quoted)});
}

QString describeShortfall(Shortfall reasons, SchedulerId scheduler)
{
    switch (stageOf(reasons.front().cause)) {
    case Stage::Configuration:
        return plainLine(describeAtConfiguration(reasons, scheduler));
    case Stage::Quota:
    case Stage::AdmissionCheck:
        return plainLine(joined({describeInQueue(reasons, scheduler), describePromise(reasons.front())}));
    case Stage::Scheduling:
        return plainLine(describeAtScheduling(reasons));
    case Stage::Startup:
        break;
    }
    return plainLine(describeAtStartup(reasons.front()));
}

QStringList describeEach(const std::vector<Reason> &reasons, SchedulerId scheduler)
{
    QStringList sentences;
    for (auto first = reasons.begin(); first != reasons.end();) {
        const auto end =
            std::find_if_not(first + 1, reasons.end(), std::bind_front(areOneShortfall, std::cref(*first)));
        sentences.append(describeShortfall({first, end}, scheduler));
        first = end;
    }
    return sentences;
}

} // namespace

QString describe(const Reason &reason, SchedulerId scheduler)
{
    return describeShortfall({&reason, 1}, scheduler);
}

QString describe(const NodeProspect &prospect)
{
    return plainLine(joined({prospect.account, quotation(prospect.autoscaler, prospect.quoted)}));
}

QString describe(const Waiting &waiting)
{
    const SchedulerId scheduler = waiting.queue.scheduler;
    QStringList sentences = describeEach(waiting.reasons, scheduler);
    if (!waiting.evictionReason.isEmpty())
        sentences.append(tr("It was evicted earlier (%1).").arg(plainLine(waiting.evictionReason)));
    const bool isQuoted =
        !waiting.quote.text.isEmpty() && std::ranges::any_of(waiting.reasons, [&](const Reason &one) {
            return one.quoted == waiting.quote.text;
        });
    if (!isQuoted) {
        sentences.append(
            quotation(waiting.quote.from == Quote::From::PodScheduler ? tr("The scheduler") : scheduler.name,
                      waiting.quote.text));
    }
    if (!waiting.later.empty() && waiting.later.front().cause != Cause::NodeMayBeComing)
        sentences.append(tr("It has a further obstacle."));
    sentences += describeEach(waiting.later, scheduler);
    if (waiting.prospect)
        sentences.append(describe(*waiting.prospect));
    if (!waiting.unread.isEmpty())
        sentences.append(tr("This answer is partial, because Batchscope cannot read all of: %1.")
                             .arg(waiting.unread.join(u", ")));
    return joined(sentences);
}

QString describeRunningUnqueued(const Reason &reason, SchedulerId manager)
{
    return plainLine(describeUnqueued(reason, manager)) + tr(" It runs outside any quota.");
}

} // namespace batchscope
