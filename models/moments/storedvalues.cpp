#include "models/moments/storedvalues.h"

#include <mutex>
#include <set>

namespace batchscope {

namespace {

constexpr qint64 billion = 1'000'000'000;

/// A cause is stored as its index in this list, since the order of the enum has a meaning and may change. The
/// order of this list must never change, so add a new cause at the end.
constexpr std::array storedCauses{Cause::Deactivated,
                                  Cause::OnHold,
                                  Cause::AdmissionGated,
                                  Cause::ManagerMissing,
                                  Cause::IntegrationDisabled,
                                  Cause::NamespaceUnmanaged,
                                  Cause::NamespaceNotSelected,
                                  Cause::NoQueueNamed,
                                  Cause::NoSuchQueue,
                                  Cause::NoSuchLocalQueue,
                                  Cause::LocalQueueLeadsNowhere,
                                  Cause::QueueStopped,
                                  Cause::QueueMisconfigured,
                                  Cause::CohortCycle,
                                  Cause::QueueLacksParent,
                                  Cause::QueueHasChildren,
                                  Cause::NoMatchingFlavor,
                                  Cause::ResourceUncovered,
                                  Cause::ExceedsQuota,
                                  Cause::ExceedsGuarantee,
                                  Cause::ExceedsCluster,
                                  Cause::Refused,
                                  Cause::QuotaShort,
                                  Cause::GuaranteeShort,
                                  Cause::ClusterShort,
                                  Cause::Overcommitted,
                                  Cause::BehindHead,
                                  Cause::BehindUnreadyPods,
                                  Cause::Preempting,
                                  Cause::BackingOff,
                                  Cause::Topology,
                                  Cause::NotAdmitted,
                                  Cause::AdmissionCheck,
                                  Cause::NoNodes,
                                  Cause::NoNodeSelected,
                                  Cause::NoNodeOfFlavor,
                                  Cause::TaintNotTolerated,
                                  Cause::PodTooLarge,
                                  Cause::GangTooLarge,
                                  Cause::CreationRefused,
                                  Cause::UnboundVolume,
                                  Cause::ClaimObjectMissing,
                                  Cause::UnallocatedClaim,
                                  Cause::Gated,
                                  Cause::NodesClosed,
                                  Cause::GangMissing,
                                  Cause::GangLacksPods,
                                  Cause::NoRoom,
                                  Cause::GangDoesNotFit,
                                  Cause::Nominated,
                                  Cause::Unscheduled,
                                  Cause::NotTried,
                                  Cause::NoPodsYet,
                                  Cause::NodeMayBeComing,
                                  Cause::ImagePull,
                                  Cause::ContainerConfig,
                                  Cause::VolumeMount,
                                  Cause::CrashLoop,
                                  Cause::NodeLost,
                                  Cause::NodeGone,
                                  Cause::StartFailed,
                                  Cause::Initializing};
static_assert(storedCauses.size() == size_t(Cause::Initializing) + 1);

// These enums are stored as their numbers. Inserting a value before an enum's last value would change the
// meaning of existing files.
static_assert(int(JobState::Unknown) == 7 && int(Stage::Startup) == 4 && int(ReasonCode::Other) == 27 &&
              int(FailureCause::Unknown) == 11 && int(Blame::Unknown) == 2 &&
              int(Failure::Basis::None) == 5 && int(FindingKind::CrashLoop) == 11 &&
              int(Health::Faulty) == 3 && int(NodeProblem::Kind::RepeatedFailures) == 8 &&
              int(SourceState::Stale) == 7 && int(Coverage::All) == 2 && int(ResourceKind::Other) == 5 &&
              int(DeviceKind::Mig) == 2 && int(QueueMember::Role::Preempted) == 3 &&
              int(Reclaim::FromAny) == 2 && int(MultiKueueRole::Copy) == 2 &&
              int(NodeProspect::Outlook::Coming) == 2 && int(PluginVerdict::State::Working) == 2);

} // namespace

int Packing<Cause>::standIn(Cause cause)
{
    return int(std::ranges::find(storedCauses, cause) - storedCauses.begin());
}

Cause Packing<Cause>::from(int number)
{
    return storedCauses.at(size_t(number));
}

QLatin1StringView Packing<QLatin1StringView>::from(const QByteArray &name)
{
    // These are the names of schedulers and their sources, of which there are few.
    static std::mutex mutex;
    static std::set<QByteArray> names;
    const std::scoped_lock lock(mutex);
    return QLatin1StringView(*names.insert(name).first);
}

std::pair<qint64, qint64> Packing<Quantity>::standIn(Quantity amount)
{
    const qint64 units = amount.units();
    return {units, (amount - Quantity::fromUnits(units)).times(billion).units()};
}

Quantity Packing<Quantity>::from(std::pair<qint64, qint64> parts)
{
    return Quantity::fromUnits(parts.first) + Quantity::fromUnits(parts.second).dividedBy(billion);
}

StoredResource StoredResource::of(const ResourceName &name)
{
    return {name.text(), name.isDeviceClass() ? std::optional(name.kind()) : std::nullopt};
}

ResourceName StoredResource::toName() const
{
    if (kindOfDeviceClass)
        return ResourceName::ofDeviceClass(name, *kindOfDeviceClass);
    return name == ResourceName::anyGpu().text() ? ResourceName::anyGpu() : ResourceName(name);
}

StoredAmounts Packing<ResourceList>::standIn(const ResourceList &list)
{
    StoredAmounts amounts;
    amounts.entries.reserve(size_t(list.end() - list.begin()));
    for (const auto &[name, amount] : list)
        amounts.entries.emplace_back(StoredResource::of(name), amount);
    return amounts;
}

ResourceList Packing<ResourceList>::from(const StoredAmounts &amounts)
{
    ResourceList list;
    for (const auto &[resource, amount] : amounts.entries)
        list.set(resource.toName(), amount);
    return list;
}

StoredShortages Packing<Shortages>::standIn(const Shortages &shortages)
{
    StoredShortages stored{{shortages.keyValueBegin(), shortages.keyValueEnd()}};
    std::ranges::sort(stored.entries);
    return stored;
}

} // namespace batchscope
