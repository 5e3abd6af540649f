#pragma once

#include "models/analysis/obstacles.h"
#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"
#include "models/simulation/remedies.h"

namespace batchscope {

/// What is looked up about one job only when the operator asks.
struct JobDetail {
    struct Moment {
        std::optional<Timestamp> at;
        QString title;
        QString detail;
        bool isWarning = false;
        bool isFailure = false;
        // These two are of a wait.
        std::optional<ReasonCode> reason;
        std::optional<Timestamp> until;
    };

    Demand demand; ///< Empty if it is not known, and once the job has ended.
    std::vector<Obstacle> obstacles;
    std::vector<Remedy> remedies; ///< They take long to find, and are asked for apart.
    std::vector<Moment> timeline;
    std::vector<std::shared_ptr<const PodRecord>> pods;
    bool knowsPods = false;
    QStringList nodes;                    ///< Of those pods, each once.
    std::optional<Timestamp> started;     ///< When its first pod did.
    std::optional<double> gpuUtilization; ///< The mean over those of its GPUs that have a recent reading.
    qint64 gpusRead = 0;
    std::shared_ptr<const JobUse> use; ///< Null for a job that was never sampled.
    QString useProblem;                ///< Why its CPU and memory are not sampled.
    QString nodeWarning;               ///< What is wrong now with a node on which it runs or failed.
    FailurePtr failure;                ///< With all that history knows of it.
    std::optional<LogSource>
        firstLog; ///< Where the log viewer opens. Empty for a job without a pod on a node.
    std::vector<Moment> events;
    QString eventsProblem;
    QString namespaceName;
    QSet<Uid> members;          ///< The job, its children, its pods and what queues it.
    bool isFromHistory = false; ///< It then has no pods, obstacles or events.

    /// Takes a better diagnosis, into the timeline too. Null changes nothing.
    void reviseFailure(const FailurePtr &better);
    /// Keeps those that concern the job, newest first.
    void addEvents(const JsonValue &list);
};

/// A job's failure after its logs were read.
struct FailureLog {
    FailurePtr failure; ///< Null for a job that has had none.
    /// The end of the log of the container that failed first, or why there is none.
    Result<QString> tail = QString();
    std::optional<LogSource> source; ///< Of that log, while its pod exists.
};

JobDetail detailOf(const Snapshot &snapshot, const JobIndex &jobs, const Uid &job, Timestamp now);

/// One word for what a pod is doing, such as Running or ImagePullBackOff.
QString statusOf(const PodRecord &pod);

} // namespace batchscope
