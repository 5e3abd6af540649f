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

    /// As the label of its nodes has it.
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
    double queuedShare = 1; ///< The rest is submitted without a Kueue queue.
};

/// One step of a cluster's past with Kueue.
struct Milestone {
    int daysAgo = 0;
    QString turnedOn;      ///< An integration. Its teams move their jobs to Kueue over the next two months.
    QString versionBefore; ///< The version of Kueue that was replaced.
};

/// One of a few accounts of the team. Some jobs name none.
QString ownerOfJob(const QString &team, const QString &job);

struct Profile {
    QString name;
    quint32 seed = 0;
    std::vector<Pool> pools;
    std::vector<Habit> habits;
    QStringList enabledIntegrations;
    Duration betweenArrivals = 10s;
    bool hasMetrics = true;
    bool hasStuckJobs = false; ///< The demo's files in resources/, a forgotten notebook, and ailing nodes.
    QString kueueVersion;
    std::vector<Milestone> milestones; ///< The oldest first.

    /// The nominal GPUs of each team's ClusterQueue. Volcano's one queue is under the empty name.
    QMap<QString, int> gpuQuotas() const;
};

const std::vector<Profile> &profiles();

} // namespace batchscope::demo
