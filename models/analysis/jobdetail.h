#pragma once

#include "models/analysis/obstacles.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// What is looked up about one job only when the operator asks.
struct JobDetail {
    struct Moment {
        std::optional<Timestamp> at;
        QString title;
        QString detail;
        bool isWarning = false;
    };

    Demand demand; ///< Empty if it is not known, and once the job has ended.
    std::vector<Obstacle> obstacles;
    std::vector<Moment> timeline;
    std::vector<std::shared_ptr<const PodRecord>> pods;
    bool knowsPods = false;
    QStringList nodes;                    ///< Of those pods, each once.
    std::optional<Timestamp> started;     ///< When its first pod did.
    std::optional<double> gpuUtilization; ///< The mean over those of its GPUs that have a recent reading.
    qint64 gpusRead = 0;
    std::vector<Moment> events;
    QString eventsProblem;
    QString namespaceName;
    QSet<Uid> members; ///< The job, its children, its pods and what queues it.

    /// Keeps those that concern the job, newest first.
    void addEvents(const JsonValue &list);
};

/// Walks every pod of the snapshot.
JobDetail detailOf(const Snapshot &snapshot, const Uid &job, Timestamp now);

/// One word for what a pod is doing, such as Running or ImagePullBackOff.
QString statusOf(const PodRecord &pod);

} // namespace batchscope
