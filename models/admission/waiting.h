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
    NoSuchQueue,            ///< `subject`.
    NoSuchLocalQueue,       ///< `subject`, in the namespace `place`.
    LocalQueueLeadsNowhere, ///< `subject` leads to the missing queue `detail`.
    QueueStopped,           ///< `subject`.
    QueueMisconfigured,     ///< `subject`.
    CohortCycle,            ///< Above the queue `subject`.
    QueueLacksParent,       ///< The queue `detail`, above the queue `subject`, does not exist.
    QueueHasChildren,       ///< `subject`.
    NoMatchingFlavor,       ///< In the queue `subject`. `detail` lists its flavors.
    ResourceUncovered,      ///< The queue `subject` has no quota for `resource`.
    ExceedsQuota,     ///< The queue `subject`, in the flavor `place`, can never get more than `available`.
    ExceedsGuarantee, ///< As for ExceedsQuota, for a job that may not borrow.
    ExceedsCluster, ///< The cluster is so small that the queue `subject` can never get more than `available`.
    Refused,        ///< Only the scheduler's message says why.

    // It waits for its turn.
    QuotaShort,     ///< As for ExceedsQuota, but for now. It may have a `loan`.
    GuaranteeShort, ///< As for ExceedsGuarantee, but for now.
    ClusterShort,   ///< As for ExceedsCluster, but for now.
    Overcommitted,  ///< The scheduler lets in jobs for only `available` more, whatever their queue.
    BehindHead,     ///< In the queue `subject`. `detail` is the job at its head, where that is known.
    BehindUnreadyPods,
    Preempting,
    BackingOff, ///< Until `until`.
    Topology,
    NotAdmitted,    ///< In the queue `subject`. Our model sees no obstacle.
    AdmissionCheck, ///< `subject` names the checks.

    // It waits for nodes. `pods` are affected, and `subject` is the first of them or the name of their pod
    // set.
    NoNodes,
    NoNodeSelected,    ///< `detail` is its nodeSelector.
    NoNodeOfFlavor,    ///< Only the labels of its flavors leave it without a node.
    TaintNotTolerated, ///< `count` nodes are ruled out. `detail` is their commonest taint.
    PodTooLarge,       ///< The best node, `place`, would have only `available` if it were empty.
    GangTooLarge,      ///< Only `count` of the `pods` that it needs would fit if the nodes were empty.
    CreationRefused,   ///< `quoted` is the refusal. `pods` is 0 where the number that it lacks is unknown.
    UnboundVolume,
    ClaimObjectMissing, ///< `detail` names it, with its kind.
    UnallocatedClaim,   ///< `resource` is the class, where one is known. `detail` says why no figure is
                        ///< `available`.
    Gated,              ///< `detail` names the gates.
    NodesClosed,        ///< As for TaintNotTolerated, where the taint will pass.
    GangMissing,        ///< `detail` is its name.
    GangLacksPods,      ///< `count` of the `pods` that it needs exist.
    NoRoom,             ///< The best node, `place`, has only `available` free.
    GangDoesNotFit,     ///< At most `count` of the `pods` that it needs fit.
    Nominated,          ///< Other pods were preempted for it on the node `place`.
    Unscheduled,        ///< Only the scheduler's message says why.
    NotTried,           ///< The scheduler `detail` has said nothing of it.
    NoPodsYet,
    NodeMayBeComing, ///< `Waiting::prospect` tells more.

    // Its pod `subject` is on the node `place`. `detail` is the kubelet's word, and `quoted` its message.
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
/// Whether no present node would take the pod, even an empty one.
bool fitsNoNode(Cause cause);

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
    bool isOfLimit = false; ///< It is the queue's limit that binds, and a higher quota would not help.

    ReasonCode code() const
    {
        return resource && resource->isDeviceClass() && stageOf(cause) == Stage::Scheduling
                   ? ReasonCode::UnallocatedClaim
                   : codeOf(cause);
    }

    bool operator==(const Reason &) const = default;
};

/// Devices are the scarce resource, so a sentence names them before cores and memory.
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
    /// All that holds it back at this stage, the most lasting first. Never empty.
    std::vector<Reason> reasons;
    /// What is already known about later stages.
    std::vector<Reason> later;
    Quote quote;
    std::shared_ptr<const NodeProspect> prospect; ///< Null where no autoscaler has said anything of it.
    std::shared_ptr<const Forecast> forecast;     ///< Null where nothing supports one.
    /// The queue that it is in, with any local queue followed. Each part is empty if it has none.
    QueueId queue;
    std::optional<qint64> position; ///< In that queue, from 1.
    QString evictionReason;         ///< Set for a job that has lost its quota, and waits again.
    bool mayBeQueued = false; ///< Its pods wait, and it cannot be read whether their queue is the cause.
    QStringList unread;       ///< The sources that could have told more.

    /// At this stage or at a later one.
    bool has(Cause cause) const;
    /// Whether the ends of other jobs are all that it waits for.
    bool couldHaveForecast() const;

    /// A loan, a prospect and a forecast count as equal only if they are shared.
    bool operator==(const Waiting &) const = default;
};

} // namespace batchscope
