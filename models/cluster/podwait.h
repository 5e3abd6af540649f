#pragma once

#include "models/cluster/placement.h"

#include <memory>

namespace batchscope {

/// What a scheduler's message on a pod without a node amounts to.
struct SchedulerComplaint {
    /// It has kube-scheduler's form, which counts the nodes that each cause ruled out.
    bool countsNodes = false;
    QStringList lacking;          ///< The resources that it calls insufficient.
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

    // These are set only while it has no node.
    std::shared_ptr<const Placement> placement;
    SchedulerComplaint complaint;
    QStringList gates;
    QString schedulerName;
    QString provisioningRequest; ///< The one whose nodes it is to use.
    QString nominatedNode;       ///< Where the scheduler has preempted other pods for it.

    // These are set only once it has a node.
    QString container; ///< The one that `reason` is about.
    bool runsInitContainer = false;
    bool hasSandbox = false; ///< The kubelet makes one only after it has mounted every volume.
    bool keepsCrashing = false;
    qint64 restarts = 0;
    std::optional<qint64> lastExitCode;

    /// Nothing for a pod that is at work.
    static std::optional<PodWait> read(const JsonValue &pod, bool isRunning);
};

} // namespace batchscope
