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

/// A kind that is derived from it can be compared only if it compares its own fields too.
template <std::same_as<Identity> Exactly>
bool operator==(const Exactly &one, const Exactly &other)
{
    return std::tie(one.uid, one.namespaceName, one.name, one.created, one.problem) ==
           std::tie(other.uid, other.namespaceName, other.name, other.created, other.problem);
}

struct Owner {
    Uid uid;                              ///< Empty where there is none.
    const Framework *framework = nullptr; ///< Its kind, if that is a job's.

    bool operator==(const Owner &) const = default;
};

/// MultiKueue keeps a job on a manager cluster, and runs a copy of it on a worker.
enum class MultiKueueRole { None, Original, Copy };

/// The value in labels that are kept as a "key=value" a line. Empty if there is none.
QString labelIn(const QString &labels, QStringView key);
/// The value of the team label, or the namespace where there is no such label to look for.
inline QString teamOf(const QString &namespaceName, const QString &labels, const QString &teamLabel)
{
    return teamLabel.isEmpty() ? namespaceName : labelIn(labels, teamLabel);
}

/// What its operator says of a job that has failed.
struct JobVerdict {
    QString reason;
    bool isDeadline = false;
    std::optional<Timestamp> decidedAt; ///< Before its pods were stopped.
    QuotedOutput message;               ///< Ray puts the end of the job's log into it.
};

struct JobRecord : Identity {
    const Framework *framework = nullptr;
    Owner owner;
    std::optional<Timestamp> started;    ///< As its operator stamped it, which is often before any pod ran.
    std::optional<Timestamp> stateSince; ///< For a job that has ended, is restarting or is suspended.
    std::optional<Duration> timeLimit;   ///< After which its operator ends it, counted from `started`.
    std::shared_ptr<const JobVerdict> verdict; ///< Null unless it has failed.
    qint64 restarts = 0;
    bool hasGangQueueLabel = false; ///< Its `ownQueue` is from the label of a scheduler that gates pods.
    bool mayRestart = false; ///< It is known to have a retry left, so the loss of a pod would not end it.
    JobState ownState = JobState::Unknown; ///< By the catalogue's rules alone.
    Apart<JobSize> size;                   ///< As far as the object itself says.
    QString runtime;
    std::shared_ptr<const RuntimeUse> runtimeUse; ///< Null unless its pods are those of its runtime.
    QString queueLabel;                           ///< The queue that it asks the job manager for.
    QString ownQueue;                             ///< The queue that its own spec names.
    QString podLabelValue;
    QString labels;    ///< A "key=value" a line, but for those that only identify the object.
    QString submitter; ///< The person whom one of the owner keys names.
    MultiKueueRole role = MultiKueueRole::None;

    QString team(const QString &teamLabel) const { return teamOf(namespaceName, labels, teamLabel); }
};

/// What ties a pod to a job.
struct PodLineage {
    Owner owner;
    QStringList jobLabels; ///< "key=value", for the catalogue's labels that could tell more than the owner.
    QString submitter;     ///< As a job has it.

    bool operator==(const PodLineage &) const = default;
};

enum class PodPhase { Pending, Running, Ended };

/// Of a pod that has the job manager's queue label.
struct PodQueueing {
    QString queue;
    QString group;
    qint64 groupSize = 1;
    bool isGated = false;
};

/// Of a pod that asks for accelerators in any way.
struct PodDevices {
    QString podLabels;                       ///< As a job has them.
    std::shared_ptr<const PodShares> shares; ///< Null if it asks for them only by resources.
};

/// Of a pod that names the gang which a scheduler places it with.
struct PodGang {
    SchedulerId scheduler;
    QString name;  ///< Empty until the scheduler has put it into one.
    QString queue; ///< The one that the pod's own label names.
};

/// What most pods of jobs have none of.
struct PodRarities {
    std::shared_ptr<const ScrapeTarget> scrapeTarget;
    std::shared_ptr<const PodQueueing> queueing;
    std::shared_ptr<const PodGang> gang;
    std::shared_ptr<const QStringList> enabledSchemes; ///< Of a Training Operator. Empty for all.
    /// Only of a running pod that its controller would make again on another node.
    std::shared_ptr<const Placement> placement;
    QString labels; ///< As a job has them. Only of a pod that has a `placement`.
    std::shared_ptr<const std::vector<Repulsion>> repulsions;

    bool operator==(const PodRarities &) const = default;
};

struct PodRecord : Identity {
    Apart<PodLineage> lineage;
    QString node;
    PodPhase phase = PodPhase::Pending;
    bool failed = false;
    bool isTerminating = false; ///< It still holds its room on the node, but does no work for its job.
    std::optional<Timestamp> started;
    std::optional<Timestamp> ended;
    // Null for most pods.
    std::shared_ptr<const PodWait> waiting;
    std::shared_ptr<const PodTrouble> trouble;
    std::shared_ptr<const PodDevices> devices;
    Apart<PodRarities> rare;
    qint64 priority = 0;
    ResourceList requests; ///< As the scheduler counts them. Not to be trusted if there is a `problem`.

    const PodShares *shares() const { return devices ? devices->shares.get() : nullptr; }
    /// It has its room and its devices on a node.
    bool isResident() const { return !node.isEmpty() && phase != PodPhase::Ended; }
    /// It names a queue, so it is a job if it belongs to no other.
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
    ResourceList unhealthy;         ///< The devices that are in its capacity, and that it does not offer.
    QList<ResourceName> unreadable; ///< Listed in `allocatable`, with an amount that cannot be read.
    bool hasAllocatable = false;
    std::optional<bool> ready;
    bool cordoned = false;
    bool isVirtual = false;    ///< It stands for a cloud or another cluster, and its figures are only limits.
    bool isRegistered = false; ///< With HAMi or Volcano, even if its cards cannot be read from that.
    QList<RegisteredCard> registeredCards;
    QList<DeviceUnit> partUnits; ///< Of the accelerators that it offers in other units than whole cards.
    QMap<QString, QString> labels;
    QList<Taint> taints;
    QList<NodeCondition> conditions;
    QStringList addresses;

    /// Its taints that keep pods off, with those that its cordon and its conditions are about to give it.
    QList<Taint> barriers() const;
    /// False while a cordon, a condition or a passing taint keeps ordinary pods off.
    bool takesPods() const;
    /// When its Ready condition last changed, or else when it was created.
    std::optional<Timestamp> readinessSince() const;
    /// Nothing if it is not known. A node has none of a resource that it does not list, unless every node
    /// must have some.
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
    QString storeAddress; ///< Empty unless it seems to be a metrics store.
};

} // namespace batchscope
