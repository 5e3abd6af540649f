#pragma once

#include <QString>

namespace batchscope {

/// Where on its way a job waits.
enum class Stage { Configuration, Quota, AdmissionCheck, Scheduling, Startup };
inline constexpr std::array allStages{Stage::Configuration, Stage::Quota, Stage::AdmissionCheck,
                                      Stage::Scheduling, Stage::Startup};

/// The stable name that reports use.
QString keyOf(Stage stage);
/// The label that the window shows.
QString labelOf(Stage stage);

/// The public names of reasons, which docs/queues.md lists.
enum class ReasonCode {
    UnknownQueue,
    QueueStopped,
    QueueMisconfigured,
    NamespaceNotSelected,
    IntegrationDisabled,
    ExceedsQuota,
    NoMatchingFlavor,
    Held,
    InsufficientQuota,
    BehindOthers,
    Preempting,
    BackingOff,
    Topology,
    AdmissionCheck,
    InsufficientResource,
    NoMatchingNode,
    GangIncomplete,
    SchedulingGated,
    UnboundVolume,
    UnallocatedClaim,
    PodCreationRefused,
    NodeProvisioning,
    ImagePull,
    ContainerConfig,
    VolumeMount,
    Initializing,
    CrashLoop,
    Other
};
constexpr size_t reasonCodes = size_t(ReasonCode::Other) + 1;

/// The stable name that reports and filters use.
QString keyOf(ReasonCode code);
/// The label that the window shows.
QString labelOf(ReasonCode code);

} // namespace batchscope
