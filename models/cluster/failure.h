#pragma once

#include "models/support/series.h"

#include <QByteArray>

#include <array>
#include <memory>
#include <optional>

namespace batchscope {

/// Where several fit one container, the first counts.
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

/// The words in reports, in history and in log patterns, in the order of the enums.
const QStringList &failureCauseKeys();
const QStringList &blameKeys();
QString keyOf(FailureCause cause);
QString keyOf(Blame blame);
/// The words in the window.
QString labelOf(FailureCause cause);
QString labelOf(Blame blame);
/// Whose fault that cause is, unless the evidence says otherwise.
Blame usualBlameFor(FailureCause cause);

/// The exit codes of a shell that could not run its command.
constexpr qint64 exitCannotRun = 126;
constexpr qint64 exitNoSuchCommand = 127;
/// Whether that reason of a container's end means that its runtime could not start it.
inline bool isStartFailure(const QString &reason)
{
    return reason == u"StartError" || reason == u"ContainerCannotRun";
}

/// Why one attempt of a job failed. failures/failurewording.h puts it into words.
struct Failure {
    /// What showed the cause. History stores the numbers. `None` is for a job that it has with no diagnosis.
    enum class Basis { Pod, Log, Node, Job, Queue, None };

    QByteArray job; ///< Its UID.
    QString resource;
    QString namespaceName;
    QString name;
    QString labels; ///< As JobRecord has them.

    FailureCause cause = FailureCause::Unknown;
    Blame blame = Blame::Unknown;
    Basis basis = Basis::Job;
    QString reason; ///< The word of Kubernetes or Kueue, such as OOMKilled.
    /// The message of a kubelet, a scheduler or Kueue, the node's problem, or the meaning of a log pattern.
    QString detail;
    QString advice; ///< Of the log pattern, if it has its own.

    QString preemptor; ///< The job or pod that took its place, as "namespace/name". Empty if that is unknown.

    // Of the pod that failed first. Each is empty where nothing tells it.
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
    qint64 otherPods = 0;           ///< That failed in the same attempt.
    qint64 unreadLogs = 0;          ///< Of those pods, the ones that only their logs could tell more of.
    std::optional<double> gpuHours; ///< That the failed pods had used.
    bool stoppedAllPods = false;
    bool endedJob = false;
    bool awaitsLogs = false; ///< A log that has not been tried yet could change it.
    bool awaitsPods = false; ///< Its cause is unknown, and the pods that could tell it are still loading.
    /// The pod only reports for its workers, or the job failed likewise elsewhere. Its node is then no
    /// suspect.
    bool isNodeCleared = false;
    /// A line of the job's own output. It may hold a secret, so it is stored only with `keepLogTails`.
    QString logLine;

    QString qualifiedName() const { return namespaceName + u'/' + name; }
    Timestamp time() const { return at.value_or(attempt.to); }
    bool isSameAttemptAs(const Failure &other) const;

    bool operator==(const Failure &) const = default;
};

using FailurePtr = std::shared_ptr<const Failure>;

} // namespace batchscope
