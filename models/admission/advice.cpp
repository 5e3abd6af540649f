#include "models/admission/advice.h"

namespace batchscope {

namespace {

QString adviceForNoRoom(const Reason &reason)
{
    QString usual = isFragmentation(reason)
                        ? tr("Let small jobs drain from one node, use smaller pods, or have the scheduler "
                             "pack GPUs tightly.")
                        : tr("Wait for other pods to end, ask for less, or add nodes.");
    const bool repairMayHelp = reason.unhealthy > Quantity() &&
                               reason.available.value_or(Quantity()) + reason.unhealthy >= reason.asked;
    if (!repairMayHelp)
        return usual;
    return (reason.resource && reason.resource->isDeviceClass()
                ? tr("Clearing the taints of the devices may make room. ")
                : tr("Repairing the unhealthy devices may make room. ")) +
           usual;
}

} // namespace

bool isFragmentation(const Reason &reason)
{
    return reason.cause == Cause::NoRoom && reason.resource && reason.resource->isWholeGpu() &&
           reason.freeInTotal >= reason.asked;
}

QString adviceFor(const Reason &reason)
{
    switch (reason.cause) {
    case Cause::Deactivated:
        return tr("Set spec.active to true on its Workload.");
    case Cause::AdmissionGated:
        return tr("Ask whoever set the annotation kueue.x-k8s.io/admission-gated-by to remove it.");
    case Cause::ManagerMissing:
        return tr("Install Kueue, or remove the job's queue label and resume the job.");
    case Cause::IntegrationDisabled:
        return tr("Add %1 to integrations.frameworks and restart Kueue, or remove the job's queue label.")
            .arg(reason.detail);
    case Cause::NamespaceUnmanaged:
        return tr("Make Kueue's managedJobsNamespaceSelector select the namespace, or submit the job to a "
                  "namespace that it selects.");
    case Cause::NamespaceNotSelected:
        return tr("Make the queue's namespaceSelector select the namespace, or use another queue.");
    case Cause::NoQueueNamed:
        return tr("Label the job kueue.x-k8s.io/queue-name.");
    case Cause::NoSuchQueue:
        return tr("Correct the job's queue, or create it.");
    case Cause::NoSuchLocalQueue:
        return tr("Correct the job's queue label, or create that LocalQueue.");
    case Cause::LocalQueueLeadsNowhere:
        return tr("Create that ClusterQueue, or point the LocalQueue at another.");
    case Cause::QueueStopped:
        return tr("Open the queue again, or use another queue.");
    case Cause::QueueMisconfigured:
        return tr("Fix the problem that the queue's status reports.");
    case Cause::CohortCycle:
        return tr("Correct the parentName of those Cohorts.");
    case Cause::QueueLacksParent:
        return tr("Create that queue, or correct the parentQueue that names it.");
    case Cause::QueueHasChildren:
        return tr("Submit the job to one of the queues below it.");
    case Cause::ExceedsGuarantee:
        return tr("Make the job smaller, make it preemptible, or raise the quota of the queue %1.")
            .arg(reason.subject);
    case Cause::GuaranteeShort:
        return tr(
            "Wait for the jobs that hold the quota to end, make the job preemptible, or raise the quota.");
    case Cause::ClaimObjectMissing:
        return tr("Create it, or correct the name.");
    case Cause::GangMissing:
        return tr("Create that PodGroup, or correct the pods' label.");
    case Cause::NoMatchingFlavor:
        return tr("Tolerate a flavor's taints and match its node labels, or use another queue.");
    case Cause::ResourceUncovered:
        return tr("Give the queue quota for that resource, or add it to Kueue's "
                  "resources.excludeResourcePrefixes.");
    case Cause::ExceedsQuota:
        return reason.isOfLimit
                   ? tr("Make the job smaller, or raise the limit of the queue %1.").arg(reason.subject)
                   : tr("Make the job smaller, or raise the queue's quota.");
    case Cause::ExceedsCluster:
        return tr("Make the job smaller, or add nodes.");
    case Cause::QuotaShort:
    case Cause::ClusterShort:
        return reason.isOfLimit
                   ? tr("Wait for the jobs that hold the quota to end, or raise the limit of the queue %1.")
                         .arg(reason.subject)
                   : tr("Wait for the jobs that hold the quota to end, or raise the quota.");
    case Cause::Overcommitted:
        return tr("Wait for other jobs to end, or add nodes.");
    case Cause::BehindHead:
        return tr("Find out why the job ahead waits, or raise this job's priority.");
    case Cause::Topology:
        return tr("Loosen the job's topology request, or wait for room in one domain.");
    case Cause::NoNodes:
        return tr("Add a node, unless an autoscaler will.");
    case Cause::NoNodeOfFlavor:
        return tr(
            "Check the flavor's nodeLabels. If they are right, add such a node, unless an autoscaler will.");
    case Cause::NoNodeSelected:
        return tr("Correct the pod's selector or affinity, or add a node that matches.");
    case Cause::TaintNotTolerated:
        return tr("Let the pod tolerate the taint, or add a node that it may use.");
    case Cause::PodTooLarge:
        if (reason.resource && reason.resource->isDeviceClass() && reason.available == Quantity())
            return tr(
                "Check the selectors of the claim and of its class, and that the devices' driver runs.");
        return tr("Split it into smaller pods, loosen its placement, or add a node that fits.");
    case Cause::CreationRefused:
        return tr("Fix the cause that the refusal reports. That is often a ResourceQuota, a webhook or a "
                  "ServiceAccount.");
    case Cause::UnboundVolume:
        return tr("Check the pod's PersistentVolumeClaims and their storage class.");
    case Cause::UnallocatedClaim:
        return tr("Check the pod's ResourceClaims and the driver of their devices.");
    case Cause::Gated:
        return tr("Check the controller that owns the gate.");
    case Cause::NodesClosed:
        return tr("Uncordon or repair those nodes.");
    case Cause::GangLacksPods:
    case Cause::NoPodsYet:
        return tr("Check the events and the log of the operator that makes its pods.");
    case Cause::AdmissionCheck:
        return tr("If this lasts, look at the controller of each check that is not Ready.");
    case Cause::GangTooLarge:
        return tr("Make the gang or its pods smaller, or add nodes.");
    case Cause::GangDoesNotFit:
        return tr("Wait for other jobs to end, make the gang smaller, or add nodes.");
    case Cause::NotTried:
        return tr("If this lasts, check that its scheduler is running.");
    case Cause::ImagePull:
        return tr("Check the image's name and tag, and the pod's pull secret.");
    case Cause::ContainerConfig:
        return tr("Check the Secrets, the ConfigMaps and the command that the container names.");
    case Cause::VolumeMount:
        return tr("Check the volume that the event names, and its driver on that node.");
    case Cause::CrashLoop:
        return tr("Read the log of the container's last run, with kubectl logs --previous.");
    case Cause::NodeLost:
        return tr("Repair the node, or delete the pod so that it is made again elsewhere.");
    case Cause::NodeGone:
        return tr("Delete the pod, so that it is made again on another node.");
    case Cause::NoRoom:
        return adviceForNoRoom(reason);
    default:
        return {};
    }
}

QString adviceFor(const Reason &reason, const Waiting &waiting)
{
    const ReasonCode code = codeOf(reason.cause);
    const bool lacksNode = code == ReasonCode::NoMatchingNode || code == ReasonCode::InsufficientResource ||
                           reason.cause == Cause::GangTooLarge || reason.cause == Cause::GangDoesNotFit;
    return lacksNode && waiting.has(Cause::NodeMayBeComing)
               ? tr("Wait for the node that the autoscaler has asked for.")
               : adviceFor(reason);
}

} // namespace batchscope
