#pragma once

#include <QString>

namespace batchscope {

/// Where on its way a job waits.
enum class Stage { Configuration, Quota, AdmissionCheck, Scheduling, Startup };
inline constexpr std::array allStages{Stage::Configuration, Stage::Quota, Stage::AdmissionCheck,
                                      Stage::Scheduling, Stage::Startup};

/// The word in reports.
QString keyOf(Stage stage);
/// The word in the window.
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

/// The word in reports and in filters.
QString keyOf(ReasonCode code);
/// The words in the window.
QString labelOf(ReasonCode code);

} // namespace batchscope
