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
        // `reason` and `until` are set only for a moment that stands for a wait.
        std::optional<ReasonCode> reason;
        std::optional<Timestamp> until;
    };

    Demand demand; ///< Empty if it is not known, and once the job has ended.
    std::vector<Obstacle> obstacles;
    /// `detailOf` leaves this empty. Remedies take long to find, so they are asked for separately.
    std::vector<Remedy> remedies;
    std::vector<Moment> timeline;
    std::vector<std::shared_ptr<const PodRecord>> pods;
    bool knowsPods = false;
    QStringList nodes;                    ///< The nodes of `pods`, sorted and without repeats.
    std::optional<Timestamp> started;     ///< When the job's first pod started.
    std::optional<double> gpuUtilization; ///< The mean over those of its GPUs that have a recent reading.
    qint64 gpusRead = 0;
    std::shared_ptr<const JobUse> use; ///< Null for a job that was never sampled.
    QString useProblem;                ///< Why its CPU and memory are not sampled.
    QString nodeWarning;               ///< What is wrong now with a node on which it runs or failed.
    /// The job's last failure, with all that history knows of it. Null if it has had none.
    FailurePtr failure;
    /// Where the log viewer opens. Empty for a job without a pod on a node.
    std::optional<LogSource> firstLog;
    std::vector<Moment> events;
    QString eventsProblem;
    QString namespaceName;
    QSet<Uid> members; ///< The job, its children, its pods and what queues it.
    /// The detail comes from history alone, and so has no pods, obstacles or events.
    bool isFromHistory = false;

    /// Replaces `failure`, and its moment in the timeline. Does nothing if `better` is null.
    void reviseFailure(const FailurePtr &better);
    /// Adds the events of a Kubernetes event list that concern the job, newest first.
    void addEvents(const JsonValue &list);
};

/// A job's failure after its logs were read.
struct FailureLog {
    FailurePtr failure; ///< Null for a job that has had none.
    /// The end of the log of the container that failed first, or why there is none.
    Result<QString> tail = QString();
    std::optional<LogSource> source; ///< Where that log is. Empty if its pod is gone.
};

JobDetail detailOf(const Snapshot &snapshot, const JobIndex &jobs, const Uid &job, Timestamp now);

/// One word for what a pod is doing, such as Running or ImagePullBackOff.
QString statusOf(const PodRecord &pod);

} // namespace batchscope
