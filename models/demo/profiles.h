#pragma once

#include "models/support/clock.h"

#include <QMap>
#include <QStringList>

#include <vector>

namespace batchscope::demo {

enum class Kind { Job, PyTorchJob, TFJob, XGBoostJob, MPIJob, JobSet, RayJob, VolcanoJob };

struct Pool {
    QString name;
    int nodes = 0;
    int cores = 0;
    int memoryGiB = 0;
    int gpus = 0;

    /// The model that the label of the pool's nodes names.
    QString gpuModel() const;
    /// Every large pool has a node that is broken or being drained.
    bool hasUnluckyNode() const { return unluckyNode() < nodes; }
    int unluckyNode() const { return nodes / 2 + 7; }
};

/// A sort of work that a team submits.
struct Habit {
    Kind kind = Kind::Job;
    QString team;
    QStringList names;
    int weight = 1;
    int mostPods = 1;
    int gpusPerPod = 0;
    int coresPerPod = 4;
    Duration typicalRun = 10min;
    double queuedShare = 1; ///< The share of jobs that are submitted to a Kueue queue.
};

/// One step of a cluster's past with Kueue.
struct Milestone {
    int daysAgo = 0;
    /// The integration that was turned on. Teams move its jobs to Kueue over the next two months.
    QString turnedOn;
    QString versionBefore; ///< The version of Kueue that was replaced.
};

/// Picks one of a few accounts of the team as the job's owner. Empty for some jobs.
QString ownerOfJob(const QString &team, const QString &job);

/// Describes one simulated cluster: its nodes, the work that its teams submit, and its past.
struct Profile {
    QString name;
    quint32 seed = 0;
    std::vector<Pool> pools;
    std::vector<Habit> habits;
    QStringList enabledIntegrations;
    Duration betweenArrivals = 10s;
    bool hasMetrics = true;
    /// Adds the objects of the demo's files in resources/, a forgotten notebook, and ailing nodes.
    bool hasStuckJobs = false;
    QString kueueVersion;
    std::vector<Milestone> milestones; ///< The oldest first.

    /// The nominal GPUs of each team's ClusterQueue. Volcano's one queue is under the empty name.
    QMap<QString, int> gpuQuotas() const;
};

const std::vector<Profile> &profiles();

} // namespace batchscope::demo
