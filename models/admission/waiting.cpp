#include "models/admission/waiting.h"

namespace batchscope {

ReasonCode codeOf(Cause cause)
{
    switch (cause) {
    case Cause::Deactivated:
    case Cause::OnHold:
    case Cause::AdmissionGated:
        return ReasonCode::Held;
    case Cause::ManagerMissing:
    case Cause::IntegrationDisabled:
        return ReasonCode::IntegrationDisabled;
    case Cause::NamespaceUnmanaged:
    case Cause::NamespaceNotSelected:
        return ReasonCode::NamespaceNotSelected;
    case Cause::NoQueueNamed:
    case Cause::NoSuchQueue:
    case Cause::NoSuchLocalQueue:
    case Cause::LocalQueueLeadsNowhere:
        return ReasonCode::UnknownQueue;
    case Cause::QueueStopped:
        return ReasonCode::QueueStopped;
    case Cause::QueueMisconfigured:
    case Cause::CohortCycle:
    case Cause::QueueLacksParent:
    case Cause::QueueHasChildren:
        return ReasonCode::QueueMisconfigured;
    case Cause::NoMatchingFlavor:
        return ReasonCode::NoMatchingFlavor;
    case Cause::ResourceUncovered:
    case Cause::ExceedsQuota:
    case Cause::ExceedsGuarantee:
    case Cause::ExceedsCluster:
        return ReasonCode::ExceedsQuota;
    case Cause::QuotaShort:
    case Cause::GuaranteeShort:
    case Cause::ClusterShort:
    case Cause::Overcommitted:
        return ReasonCode::InsufficientQuota;
    case Cause::BehindHead:
    case Cause::BehindUnreadyPods:
        return ReasonCode::BehindOthers;
    case Cause::Preempting:
        return ReasonCode::Preempting;
    case Cause::BackingOff:
        return ReasonCode::BackingOff;
    case Cause::Topology:
        return ReasonCode::Topology;
    case Cause::AdmissionCheck:
        return ReasonCode::AdmissionCheck;
    case Cause::NoNodes:
    case Cause::NoNodeSelected:
    case Cause::NoNodeOfFlavor:
    case Cause::TaintNotTolerated:
    case Cause::NodesClosed:
        return ReasonCode::NoMatchingNode;
    case Cause::PodTooLarge:
    case Cause::NoRoom:
        return ReasonCode::InsufficientResource;
    case Cause::CreationRefused:
        return ReasonCode::PodCreationRefused;
    case Cause::UnboundVolume:
        return ReasonCode::UnboundVolume;
    case Cause::ClaimObjectMissing:
    case Cause::UnallocatedClaim:
        return ReasonCode::UnallocatedClaim;
    case Cause::Gated:
        return ReasonCode::SchedulingGated;
    case Cause::GangTooLarge:
    case Cause::GangMissing:
    case Cause::GangLacksPods:
    case Cause::GangDoesNotFit:
        return ReasonCode::GangIncomplete;
    case Cause::NodeMayBeComing:
        return ReasonCode::NodeProvisioning;
    case Cause::ImagePull:
        return ReasonCode::ImagePull;
    case Cause::ContainerConfig:
        return ReasonCode::ContainerConfig;
    case Cause::VolumeMount:
        return ReasonCode::VolumeMount;
    case Cause::CrashLoop:
        return ReasonCode::CrashLoop;
    case Cause::Initializing:
        return ReasonCode::Initializing;
    case Cause::Refused:
    case Cause::NotAdmitted:
    case Cause::Nominated:
    case Cause::Unscheduled:
    case Cause::NotTried:
    case Cause::NoPodsYet:
    case Cause::NodeLost:
    case Cause::NodeGone:
    case Cause::StartFailed:
        break;
    }
    return ReasonCode::Other;
}

Stage stageOf(Cause cause)
{
    if (cause <= Cause::Refused)
        return Stage::Configuration;
    if (cause <= Cause::NotAdmitted)
        return Stage::Quota;
    if (cause == Cause::AdmissionCheck)
        return Stage::AdmissionCheck;
    return cause <= Cause::NodeMayBeComing ? Stage::Scheduling : Stage::Startup;
}

bool fitsNoNode(Cause cause)
{
    return cause == Cause::NoNodes || cause == Cause::NoNodeSelected || cause == Cause::NoNodeOfFlavor ||
           cause == Cause::TaintNotTolerated || cause == Cause::PodTooLarge;
}

void putDevicesFirst(std::vector<Reason> &reasons)
{
    const auto isOfDevice = [](const Reason &one) { return one.resource && one.resource->isDevice(); };
    if (!std::ranges::is_partitioned(reasons, isOfDevice))
        std::ranges::stable_partition(reasons, isOfDevice);
}

bool Waiting::has(Cause cause) const
{
    return std::ranges::count(reasons, cause, &Reason::cause) +
               std::ranges::count(later, cause, &Reason::cause) >
           0;
}

bool Waiting::couldHaveForecast() const
{
    const auto passes = [](const Reason &one) {
        return one.code() == ReasonCode::InsufficientQuota || one.code() == ReasonCode::BehindOthers ||
               one.cause == Cause::NoRoom || one.cause == Cause::GangDoesNotFit;
    };
    return std::ranges::all_of(reasons, passes) && later.empty();
}

} // namespace batchscope
