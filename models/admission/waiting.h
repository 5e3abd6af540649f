#pragma once

#include "models/admission/loan.h"
#include "models/admission/nodeprospect.h"
#include "models/admission/reasoncode.h"
#include "models/cluster/forecast.h"
#include "models/cluster/queueid.h"
#include "models/cluster/resourcelist.h"
#include "models/support/clock.h"

namespace batchscope {

/// What exactly holds a job back. Within a stage, the more lasting ones come first. The comments say which
/// fields of a Reason each one fills.
enum class Cause {
    // The job cannot start until somebody changes something.
    Deactivated,
    OnHold,
    AdmissionGated,
    ManagerMissing,       ///< `subject` is the queue.
    IntegrationDisabled,  ///< `subject` is the queue, and `detail` the integration.
    NamespaceUnmanaged,   ///< `place` is the namespace.
    NamespaceNotSelected, ///< The queue `subject` refuses the namespace `place`.
    NoQueueNamed,
    NoSuchQueue,            ///< `subject` is the queue.
    NoSuchLocalQueue,       ///< `subject` is the local queue, and `place` the namespace.
    LocalQueueLeadsNowhere, ///< The local queue `subject` leads to the missing queue `detail`.
    QueueStopped,           ///< `subject` is the queue.
    QueueMisconfigured,     ///< `subject` is the queue, and `quoted` what its status says.
    CohortCycle,            ///< The cohorts above the queue `subject` form a cycle.
    QueueLacksParent,       ///< The queue `detail`, above the queue `subject`, does not exist.
    QueueHasChildren,       ///< `subject` is the queue.
    NoMatchingFlavor,       ///< `subject` is the queue, and `detail` lists its flavors.
    ResourceUncovered,      ///< The queue `subject` has no quota for `resource`.
    ExceedsQuota,     ///< The queue `subject`, in the flavor `place`, can never get more than `available`.
    ExceedsGuarantee, ///< As for ExceedsQuota, for a job that may not borrow.
    ExceedsCluster, ///< The cluster is so small that the queue `subject` can never get more than `available`.
    Refused,        ///< Only the scheduler's message says why.

    // The job waits for its turn in a queue.
    QuotaShort, ///< The queue `subject` has only `available` left in the flavor `place`. `loan` may be set.
    GuaranteeShort, ///< As for QuotaShort, for a job that may not borrow.
    ClusterShort,   ///< The size of the cluster leaves the queue `subject` only `available` at present.
    Overcommitted,  ///< The scheduler admits only `available` more, over all queues together.
    BehindHead,     ///< `subject` is the queue, and `detail` the job or entry at its head.
    BehindUnreadyPods,
    Preempting,
    BackingOff, ///< `until` is the end of the back-off.
    Topology,
    NotAdmitted,    ///< `subject` is the queue. Batchscope sees no obstacle.
    AdmissionCheck, ///< `subject` names the checks.

    // The job waits for nodes. `pods` counts the affected pods. `subject` is the name of the first of them,
    // or of their pod set.
    NoNodes,
    NoNodeSelected,    ///< `detail` is the pod's nodeSelector.
    NoNodeOfFlavor,    ///< Some node matches the pod, but none also has the labels of its flavors.
    TaintNotTolerated, ///< `count` nodes are ruled out. `detail` is their commonest taint.
    PodTooLarge,       ///< The best node, `place`, would have only `available` if it were empty.
    GangTooLarge,      ///< The gang needs `pods` pods, and only `count` would fit if the nodes were empty.
    CreationRefused, ///< `quoted` is the refusal. `pods` counts the missing pods, or is 0 if that is unknown.
    UnboundVolume,
    ClaimObjectMissing, ///< `detail` names the missing object, with its kind.
    UnallocatedClaim,   ///< `resource` is the DeviceClass, if known. `detail` says why `available` is empty.
    Gated,              ///< `detail` names the gates.
    NodesClosed,        ///< As for TaintNotTolerated, for a temporary taint such as a cordon.
    GangMissing,        ///< `detail` is the name of the missing PodGroup.
    GangLacksPods,      ///< The gang needs `pods` pods, and only `count` exist.
    NoRoom,             ///< The best node, `place`, has only `available` free.
    GangDoesNotFit,     ///< The gang needs `pods` pods, and at most `count` fit. `count` may be empty.
    Nominated,          ///< Other pods were preempted for it on the node `place`.
    Unscheduled,        ///< Only the scheduler's message says why.
    NotTried,           ///< The scheduler `detail` has said nothing about the pod.
    NoPodsYet,
    NodeMayBeComing, ///< `Waiting::prospect` tells more.

    // The pod `subject` has the node `place`, and does not run. `detail` is the kubelet's reason, and
    // `quoted` its message.
    ImagePull,
    ContainerConfig,
    VolumeMount,
    CrashLoop, ///< `detail` is the container, which has restarted `count` times.
    NodeLost,
    NodeGone,
    StartFailed,
    Initializing, ///< `detail` is the init container that runs, if one does.
};

ReasonCode codeOf(Cause cause);
Stage stageOf(Cause cause);
/// Whether the cause means that no existing node would take the pod, even if it were empty.
bool fitsNoNode(Cause cause);

/// One thing that holds a job back. The comments on Cause say which fields each cause fills.
struct Reason {
    Cause cause = Cause::NotAdmitted;
    QString subject;
    QString place;
    QString detail;
    QString quoted;
    std::optional<ResourceName> resource;
    std::optional<Quantity> asked;
    std::optional<Quantity> available;
    Quantity freeInTotal; ///< What all the nodes that the pod may use have free between them.
    Quantity unhealthy;   ///< What those nodes report as unhealthy.
    Quantity promised;    ///< The part of a quota that is kept for gangs which have no nodes yet.
    qint64 pods = 0;
    std::optional<qint64> count;
    std::optional<qint64> exitCode;
    std::optional<Timestamp> until;
    std::shared_ptr<const Loan> loan;
    bool isOfLimit = false; ///< The queue's limit is the obstacle, so a higher quota would not help.

    ReasonCode code() const
    {
        return resource && resource->isDeviceClass() && stageOf(cause) == Stage::Scheduling
                   ? ReasonCode::UnallocatedClaim
                   : codeOf(cause);
    }

    bool operator==(const Reason &) const = default;
};

/// Moves the reasons about devices to the front. Devices are the scarce resource, so a sentence names them
/// before cores and memory.
void putDevicesFirst(std::vector<Reason> &reasons);

/// What a scheduler itself says of a wait.
struct Quote {
    enum class From { QueueScheduler, PodScheduler };

    From from = From::QueueScheduler;
    QString text;

    bool operator==(const Quote &) const = default;
};

/// Why a job, or a part of it, has not started. admission/wording.h puts it into words.
struct Waiting {
    Stage stage = Stage::Quota;
    std::optional<Timestamp> since;
    /// Everything that holds the job back at `stage`, the most lasting first. Never empty.
    std::vector<Reason> reasons;
    /// What is already known about later stages.
    std::vector<Reason> later;
    Quote quote;
    std::shared_ptr<const NodeProspect> prospect; ///< Null if no autoscaler has said anything about the job.
    std::shared_ptr<const Forecast> forecast;     ///< Null if the job's start has no forecast.
    /// The job's scheduler and queue. A local queue is replaced by the queue that it leads to. Either part is
    /// empty if the job has none.
    QueueId queue;
    std::optional<qint64> position; ///< The position in `queue`, from 1. Empty if it is not known.
    QString evictionReason;         ///< Set for a job that has lost its quota, and waits again.
    /// The job's queue may be why its pods wait, but its gang's object cannot be read.
    bool mayBeQueued = false;
    QStringList unread; ///< The sources that cannot be read and could have told more.

    /// Whether `reasons` or `later` has the cause.
    bool has(Cause cause) const;
    /// Whether the job waits only for other jobs to end.
    bool couldHaveForecast() const;

    /// Loans, prospects and forecasts are compared by pointer, and not by value.
    bool operator==(const Waiting &) const = default;
};

} // namespace batchscope
