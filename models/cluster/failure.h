#pragma once

#include "models/support/series.h"

#include <QByteArray>

#include <array>
#include <memory>
#include <optional>

namespace batchscope {

/// In order of precedence: if several causes fit one container, the first counts.
enum class FailureCause {
    Image,
    Deadline,
    Preempted,
    NodeLost,
    Evicted,
    OutOfMemory,
    GpuFault,
    GpuOutOfMemory,
    Configuration,
    Communication,
    Application,
    Unknown
};
constexpr size_t failureCauses = size_t(FailureCause::Unknown) + 1;

enum class Blame { Job, Cluster, Unknown };
inline constexpr std::array allBlames{Blame::Job, Blame::Cluster, Blame::Unknown};

/// The keys used in reports, history and log patterns, in the order of the enum's values.
const QStringList &failureCauseKeys();
const QStringList &blameKeys();
QString keyOf(FailureCause cause);
QString keyOf(Blame blame);
/// The text that the window shows.
QString labelOf(FailureCause cause);
QString labelOf(Blame blame);
/// Who is to blame for a failure with this cause, unless the evidence says otherwise.
Blame usualBlameFor(FailureCause cause);

/// The exit codes of a shell that could not run its command.
constexpr qint64 exitCannotRun = 126;
constexpr qint64 exitNoSuchCommand = 127;
/// Whether this reason for a container's termination means that its runtime could not start it.
inline bool isStartFailure(const QString &reason)
{
    return reason == u"StartError" || reason == u"ContainerCannotRun";
}

/// Why one attempt of a job failed. failures/failurewording.h puts it into words.
struct Failure {
    /// The evidence that showed the cause. History stores these values as numbers. `None` is for a failed job
    /// that history recorded without a diagnosis.
    enum class Basis { Pod, Log, Node, Job, Queue, None };

    QByteArray job; ///< The job's UID.
    QString resource;
    QString namespaceName;
    QString name;
    QString labels; ///< In the form of `JobRecord::labels`.

    FailureCause cause = FailureCause::Unknown;
    Blame blame = Blame::Unknown;
    Basis basis = Basis::Job;
    QString reason; ///< The reason that Kubernetes or Kueue gives, such as OOMKilled.
    /// The message of a kubelet, a scheduler or Kueue, the node's problem, or the meaning of a log pattern.
    QString detail;
    QString advice; ///< The advice of the log pattern that matched, if the pattern has any.

    /// The job or pod that preempted this job, as "namespace/name". Empty if it is not known.
    QString preemptor;

    // These describe the pod that failed first. Each is empty if it is not known.
    QString pod;
    QString container;
    QString node;
    std::optional<qint64> exitCode;
    std::optional<Timestamp> at;
    bool isLogRead = false;

    /// From the start of the container that failed last, to its end.
    TimeRange attempt;
    /// When the trouble began. It is before `at` for a pod that was evicted, or whose node was lost.
    Timestamp firstTrouble;
    qint64 otherPods = 0;  ///< How many other pods failed in the same attempt.
    qint64 unreadLogs = 0; ///< How many failures of those other pods depend on a log that was not read.
    std::optional<double> gpuHours; ///< The GPU-hours that the failed pods had used.
    bool stoppedAllPods = false;
    bool endedJob = false;
    bool awaitsLogs = false; ///< A log that has not been tried yet could change the diagnosis.
    bool awaitsPods = false; ///< The cause is unknown, and the pods that could show it are still loading.
    /// The failure is not held against `node`, because the pod only reports for its workers, or because the
    /// job failed in the same way on other nodes.
    bool isNodeCleared = false;
    /// A line of the job's own output. It may hold a secret, so it is stored only with `keepLogTails`.
    QString logLine;

    QString qualifiedName() const { return namespaceName + u'/' + name; }
    Timestamp time() const { return at.value_or(attempt.to); }
    bool isSameAttemptAs(const Failure &other) const;
    /// Whether this record of an attempt should replace an earlier one. It should unless only the earlier
    /// record names a pod.
    bool supersedes(const Failure &earlier) const { return !pod.isEmpty() || earlier.pod.isEmpty(); }

    bool operator==(const Failure &) const = default;
};

using FailurePtr = std::shared_ptr<const Failure>;

} // namespace batchscope
