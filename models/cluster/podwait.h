#pragma once

#include "models/cluster/placement.h"

#include <memory>

namespace batchscope {

/// The causes that a scheduler's message gives for leaving a pod without a node.
struct SchedulerComplaint {
    /// The message has kube-scheduler's form, which counts the nodes that each cause ruled out.
    bool countsNodes = false;
    QStringList lacking;          ///< The resources that the message calls insufficient.
    bool blamesPlacement = false; ///< A selector, node affinity, a taint or a cordon.
    bool blamesVolume = false;    ///< A PersistentVolumeClaim that is missing or not bound.
    bool blamesClaim = false;     ///< A ResourceClaim.
    bool blamesOther = false;     ///< Something outside our model, such as pod affinity or a host port.

    static SchedulerComplaint read(const QString &message);
    bool operator==(const SchedulerComplaint &) const = default;
};

/// Why a pod is not at work. Either it has not started, or one of its containers cannot run.
struct PodWait {
    QString reason;
    QString message;
    std::optional<Timestamp> since;

    // These are set only while the pod has no node.
    std::shared_ptr<const Placement> placement;
    SchedulerComplaint complaint;
    QStringList gates;
    QString schedulerName;
    QString provisioningRequest; ///< The ProvisioningRequest whose nodes the pod is to use.
    QString nominatedNode;       ///< The node on which the scheduler has preempted other pods for this one.

    // These are set only once the pod has a node.
    QString container; ///< The container that `reason` is about.
    bool runsInitContainer = false;
    bool hasSandbox = false; ///< The kubelet makes the pod's sandbox only after it has mounted every volume.
    bool keepsCrashing = false;
    qint64 restarts = 0;
    std::optional<qint64> lastExitCode;

    /// Empty if the pod is running normally.
    static std::optional<PodWait> read(const JsonValue &pod, bool isRunning);
};

} // namespace batchscope
