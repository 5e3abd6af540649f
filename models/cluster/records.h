#pragma once

#include "models/cluster/catalogue.h"
#include "models/cluster/demand.h"
#include "models/cluster/mobility.h"
#include "models/cluster/placement.h"
#include "models/cluster/podtrouble.h"
#include "models/cluster/podwait.h"
#include "models/cluster/queueid.h"
#include "models/cluster/trainingruntime.h"
#include "models/metrics/targets.h"
#include "models/support/apart.h"

#include <QByteArray>
#include <QList>

/// What we keep of each object. A record never changes once it is decoded.
namespace batchscope {

using Uid = QByteArray;

struct Identity {
    Uid uid;
    QString namespaceName;
    QString name;
    std::optional<Timestamp> created;
    QString problem; ///< What was unexpected about the object's shape, if anything.

    QString qualifiedName() const { return namespaceName + u'/' + name; }
};

/// Accepts only Identity itself. A derived record therefore has no == until it defines one that compares its
/// own fields too.
template <std::same_as<Identity> Exactly>
bool operator==(const Exactly &one, const Exactly &other)
{
    return std::tie(one.uid, one.namespaceName, one.name, one.created, one.problem) ==
           std::tie(other.uid, other.namespaceName, other.name, other.created, other.problem);
}

struct Owner {
    Uid uid;                              ///< Empty if the object has no owner.
    const Framework *framework = nullptr; ///< The owner's kind. Null unless that is a kind of job.

    bool operator==(const Owner &) const = default;
};

/// MultiKueue keeps a job on a manager cluster, and runs a copy of it on a worker.
enum class MultiKueueRole { None, Original, Copy };

/// Looks up a key in labels that are stored as one "key=value" on each line. Empty if the key is missing.
QString labelIn(const QString &labels, QStringView key);
/// The value of the team label, or the namespace if `teamLabel` is empty.
inline QString teamOf(const QString &namespaceName, const QString &labels, const QString &teamLabel)
{
    return teamLabel.isEmpty() ? namespaceName : labelIn(labels, teamLabel);
}

/// What a failed job's operator says about the failure.
struct JobVerdict {
    QString reason;
    bool isDeadline = false;
    /// When the operator decided to fail the job, which is before it stopped the pods.
    std::optional<Timestamp> decidedAt;
    QuotedOutput message; ///< Ray puts the end of the job's log into this message.
};

struct JobRecord : Identity {
    const Framework *framework = nullptr;
    Owner owner;
    /// The start that the operator recorded, which is often before any pod ran.
    std::optional<Timestamp> started;
    std::optional<Timestamp> stateSince;       ///< For a job that has ended, is restarting or is suspended.
    std::optional<Duration> timeLimit;         ///< The operator ends the job this long after `started`.
    std::shared_ptr<const JobVerdict> verdict; ///< Null unless the job has failed.
    qint64 restarts = 0;
    bool hasGangQueueLabel = false; ///< `ownQueue` comes from the label of a scheduler that gates pods.
    /// The job is known to have a retry left, so the loss of a pod would not end it.
    bool mayRestart = false;
    /// The state by the catalogue's rules alone, without regard to pods or queues.
    JobState ownState = JobState::Unknown;
    Apart<JobSize> size; ///< The size, as far as the object itself gives it.
    QString runtime;
    /// Null unless the job takes its pods from a training runtime.
    std::shared_ptr<const RuntimeUse> runtimeUse;
    QString queueLabel; ///< The queue that the job asks the job manager for.
    QString ownQueue;   ///< The queue that the job's own spec names.
    QString podLabelValue;
    QString labels;    ///< One "key=value" on each line, without the labels that only identify the object.
    QString submitter; ///< The person whom one of the owner keys names.
    MultiKueueRole role = MultiKueueRole::None;

    QString team(const QString &teamLabel) const { return teamOf(namespaceName, labels, teamLabel); }
};

/// What ties a pod to a job.
struct PodLineage {
    Owner owner;
    /// Each label, as "key=value", by which the catalogue could tie the pod to a job other than its owner.
    QStringList jobLabels;
    QString submitter; ///< See `JobRecord::submitter`.

    bool operator==(const PodLineage &) const = default;
};

enum class PodPhase { Pending, Running, Ended };

/// The queue and the group of a pod that has the job manager's queue label.
struct PodQueueing {
    QString queue;
    QString group;
    qint64 groupSize = 1;
    bool isGated = false;
};

/// What is kept only for a pod that asks for accelerators in any way.
struct PodDevices {
    QString podLabels;                       ///< In the form of `JobRecord::labels`.
    std::shared_ptr<const PodShares> shares; ///< Null if the pod asks for accelerators only by resources.
};

/// The gang that a pod names, for a scheduler that places such pods together.
struct PodGang {
    SchedulerId scheduler;
    QString name;  ///< Empty until the scheduler has put the pod into a gang.
    QString queue; ///< The queue that the pod's own label names.
};

/// The fields of a PodRecord that are empty for most pods of jobs.
struct PodRarities {
    std::shared_ptr<const ScrapeTarget> scrapeTarget;
    std::shared_ptr<const PodQueueing> queueing;
    std::shared_ptr<const PodGang> gang;
    /// The kinds that a Training Operator's pod is set to run. An empty list means all kinds. Null for any
    /// other pod.
    std::shared_ptr<const QStringList> enabledSchemes;
    /// Null unless the pod is running, and its controller would recreate it on another node.
    std::shared_ptr<const Placement> placement;
    QString labels; ///< In the form of `JobRecord::labels`. Set only if `placement` is, or if the pod may be
                    ///< a job.
    std::shared_ptr<const std::vector<Repulsion>> repulsions;

    bool operator==(const PodRarities &) const = default;
};

struct PodRecord : Identity {
    Apart<PodLineage> lineage;
    QString node;
    PodPhase phase = PodPhase::Pending;
    bool failed = false;
    bool isTerminating = false; ///< The pod still holds its room on the node, but does no work for its job.
    std::optional<Timestamp> started;
    std::optional<Timestamp> ended;
    // These three pointers are null for most pods.
    std::shared_ptr<const PodWait> waiting;
    std::shared_ptr<const PodTrouble> trouble;
    std::shared_ptr<const PodDevices> devices;
    Apart<PodRarities> rare;
    qint64 priority = 0;
    ResourceList requests; ///< As the scheduler counts them. Not to be trusted if there is a `problem`.

    const PodShares *shares() const { return devices ? devices->shares.get() : nullptr; }
    /// Whether the pod holds room and devices on a node.
    bool isResident() const { return !node.isEmpty() && phase != PodPhase::Ended; }
    /// Whether the pod has neither ended nor begun to terminate.
    bool isActive() const { return phase != PodPhase::Ended && !isTerminating; }
    /// Whether the pod names a queue, which makes it a job unless it belongs to another job.
    bool mayBeJob() const
    {
        return rare->queueing || (rare->gang && !rare->gang->queue.isEmpty() && !lineage->owner.framework);
    }
};

struct NodeCondition {
    QString type;
    QString status;
    QString message;
    std::optional<Timestamp> since;
    QString reason;

    bool operator==(const NodeCondition &) const = default;
};

enum class DeviceKind { Whole, Shared, Mig };

/// What one unit of an accelerator's resource is.
struct DeviceUnit {
    ResourceName resource;
    DeviceKind kind = DeviceKind::Whole;
    std::optional<double> cards;

    bool operator==(const DeviceUnit &) const = default;
};

/// A card that HAMi or Volcano offers in shares.
struct RegisteredCard {
    QString uuid;
    double mebibytes = 0;
    QString model;

    bool operator==(const RegisteredCard &) const = default;
};

struct NodeRecord : Identity {
    QString pool;
    ResourceList allocatable;
    ResourceList unhealthy;         ///< The devices that are in the node's capacity, but are not allocatable.
    QList<ResourceName> unreadable; ///< Listed in `allocatable`, with an amount that cannot be read.
    bool hasAllocatable = false;
    std::optional<bool> ready;
    bool cordoned = false;
    /// The node stands for a cloud or another cluster, and its figures are only limits.
    bool isVirtual = false;
    /// The node is registered with HAMi or Volcano, even if the registration's cards cannot be read.
    bool isRegistered = false;
    QList<RegisteredCard> registeredCards;
    QList<DeviceUnit> partUnits; ///< The accelerator resources whose unit is not a whole card.
    QMap<QString, QString> labels;
    QList<Taint> taints;
    QList<NodeCondition> conditions;
    QStringList addresses;

    /// The taints that keep pods off the node, including those that its cordon and its conditions are about
    /// to give it.
    QList<Taint> barriers() const;
    /// False while a cordon, a condition or a temporary taint keeps ordinary pods off.
    bool takesPods() const;
    /// When the node's Ready condition last changed, or else when the node was created.
    std::optional<Timestamp> readinessSince() const;
    /// The allocatable amount of a resource. Empty if it is not known. A resource that the node does not list
    /// counts as zero, except CPU, memory and pod slots, which are then unknown.
    std::optional<Quantity> offered(const ResourceName &name) const;

    bool operator==(const NodeRecord &) const = default;
};

struct NodeSample {
    std::optional<Quantity> cpu;
    std::optional<Quantity> memory;
    Timestamp takenAt; ///< By our clock.
};

struct RuntimeRecord : Identity {
    TrainingRuntime runtime;
};

struct NamespaceRecord : Identity {
    QMap<QString, QString> labels;

    bool operator==(const NamespaceRecord &) const = default;
};

struct PriorityClassRecord : Identity {
    qint64 value = 0;
    bool isDefault = false;
};

struct ServiceRecord : Identity {
    Owner owner;
    QString storeAddress; ///< Empty unless the Service seems to be a metrics store.
};

} // namespace batchscope
