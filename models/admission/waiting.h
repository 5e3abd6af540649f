#pragma once

#include "models/cluster/queueid.h"
#include "models/cluster/resourcelist.h"
#include "models/support/clock.h"

namespace batchscope {

/// Each comment says which fields of a Reason the code fills.
enum class ReasonCode {
    // The job cannot start until somebody changes something.
    Deactivated,
    ManagerMissing,         ///< `subject` is the queue.
    IntegrationDisabled,    ///< `subject` is the queue, and `detail` the integration.
    NoSuchQueue,            ///< `subject`.
    NoSuchLocalQueue,       ///< `subject`, in the namespace `place`.
    LocalQueueLeadsNowhere, ///< `subject` leads to the missing queue `detail`.
    QueueInactive,          ///< `subject`.
    QueueClosed,            ///< `subject`, and its state in `detail`.
    ExceedsQuota, ///< `subject` can never get more than `available` of `resource`, and `asked` is more.

    // It waits for its turn.
    WaitsForQuota, ///< In `subject`, which has `available` GPUs of its own. `detail` is why it was evicted.
    NotEnqueued,   ///< In `subject`, which has `available` GPUs of its own.
    AdmissionCheck,

    // It waits for nodes.
    GangUnplaced,
    Unscheduled, ///< `subject` is the pod.
    NoMatchingNode,
    TooFewGpusOnNodes, ///< A pod has `asked`, and the largest node `available`.
    PodTooLarge,       ///< `requests`.
    GpusTaken,         ///< A pod has `asked`. One node has at most `available` free, and all have `inTotal`.
    GpusFragmented,    ///< The same, where `inTotal` would be enough.
    NodeMayBeComing,

    PodStarting ///< The pod `subject` on the node `place`, with the kubelet's word for its state in `detail`.
};

struct Reason {
    ReasonCode code = ReasonCode::WaitsForQuota;
    QString subject;
    QString place;
    QString detail;
    std::optional<ResourceName> resource;
    std::optional<Quantity> asked;
    std::optional<Quantity> available;
    std::optional<Quantity> inTotal;
    ResourceList requests;
};

/// What a part of the cluster itself says of a wait.
struct Quote {
    enum class From { QueueScheduler, PodScheduler, Kubelet };

    From from = From::QueueScheduler;
    QString text;
};

/// Why a job has not started. admission/wording.h puts it into words.
struct Waiting {
    enum class Stage { Configuration, Quota, AdmissionCheck, Scheduling, Startup };

    Stage stage = Stage::Quota;
    std::optional<Timestamp> since;
    /// Never empty. The first holds it back now, and the others would next, or may end the wait.
    std::vector<Reason> reasons;
    Quote quote;
    SchedulerId scheduler; ///< Whose queue it is in. The name is empty if it is in none.
    std::optional<qint64> gpusAsked;

    bool has(ReasonCode code) const;
};

/// The word in reports.
QString keyOf(Waiting::Stage stage);

} // namespace batchscope
