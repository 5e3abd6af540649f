#pragma once

#include "models/cluster/catalogue.h"
#include "models/metrics/targets.h"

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
};

struct Owner {
    Uid uid;                              ///< Empty where there is none.
    const Framework *framework = nullptr; ///< Its kind, if that is a job's.

    bool operator==(const Owner &) const = default;
};

struct Resources {
    Quantity cpu;
    Quantity memory;
    Quantity gpus;
};

struct JobRecord : Identity {
    const Framework *framework = nullptr;
    Owner owner;
    std::optional<Timestamp> started;
    std::optional<Timestamp> stateSince; ///< For a job that has ended or is restarting.
    qint64 restarts = 0;
    JobState ownState = JobState::Unknown; ///< By the catalogue's rules alone.
    std::optional<qint64> gpus;            ///< Asked for, where the object says.
    QString kueueQueue;
    QString ownQueue;
    QString podLabelValue;
};

/// What ties a pod to a job. Pods of one job share it, so their totals are kept by it.
struct PodLineage {
    QString namespaceName;
    Owner owner;
    QStringList jobLabels; ///< "key=value", for the labels that the catalogue names.

    bool operator==(const PodLineage &) const = default;
    friend size_t qHash(const PodLineage &lineage, size_t seed = 0)
    {
        return qHashMulti(seed, lineage.namespaceName, lineage.owner.uid, lineage.jobLabels);
    }
};

enum class PodPhase { Pending, Running, Ended };

struct PodRecord : Identity {
    PodLineage lineage;
    QString node;
    PodPhase phase = PodPhase::Pending;
    bool failed = false;
    std::optional<Timestamp> started;
    std::optional<Timestamp> ended; ///< Of one that failed.
    std::shared_ptr<const ScrapeTarget> scrapeTarget;
    Resources requests; ///< As the scheduler counts them. Not to be trusted if there is a `problem`.
};

struct NodeRecord : Identity {
    QString pool;
    std::optional<Quantity> cpu; ///< Allocatable, as are the next two.
    std::optional<Quantity> memory;
    std::optional<Quantity> gpus;
    std::optional<bool> ready;
    bool cordoned = false;
    QStringList taints;
};

struct NodeSample {
    std::optional<Quantity> cpu;
    std::optional<Quantity> memory;
    Timestamp takenAt; ///< By our clock.
};

/// From the least telling to the most, for a job that has several Workloads.
enum class Admission { Finished, Deactivated, Waiting, Admitted, Unknown };

struct WorkloadRecord : Identity {
    QList<Uid> owners;
    Admission admission = Admission::Unknown;
    std::optional<Timestamp> queuedAt;
    std::optional<Timestamp> admittedAt;
    std::optional<Timestamp> evictedAt;
    QString evictionReason;
    QString queue;
    std::optional<qint64> gpus;
};

struct ServiceRecord : Identity {
    Owner owner;
};

struct PodGroupRecord : Identity {
    Owner owner;
    bool waitsInQueue = false;
    QString queue;
};

} // namespace batchscope
