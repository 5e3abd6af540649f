#pragma once

#include "models/support/clock.h"

#include <optional>

namespace batchscope {

enum class FindingKind {
    BypassesQueue,
    IntegrationDisabled,
    UnknownQueue,
    ExceedsQuota,
    FitsNoNode,
    FragmentedGpus,
    IdleGpus,
    HotNode,
    InertPlugin,
    FaultyNode,
    SuspectNode,
    CrashLoop
};
constexpr size_t findingKinds = size_t(FindingKind::CrashLoop) + 1;
QString keyOf(FindingKind kind);
/// "Bypasses the queue".
QString labelOf(FindingKind kind);
/// "3 jobs bypass the queue".
QString describeFindings(FindingKind kind, qint64 count);

/// Something that is wrong in the cluster, and what the operator can do about it.
struct Finding {
    FindingKind kind = FindingKind::BypassesQueue;
    QString subject;
    QString message;
    QString nextStep;
    qint64 gpus = 0;
    std::optional<Timestamp> since;
    QByteArray job; ///< The UID of the job that the finding is about. Empty if it is not about a job.
    QString node; ///< Otherwise the node that the finding is about, or the node of the pod that it is about.

    QStringList otherJobs; ///< The jobs that `message` names, as "namespace/name".
    QString command;       ///< A command for the operator to copy and run. May be empty.

    /// The key under which a snooze of the finding is stored.
    QString id() const { return keyOf(kind) + u' ' + subject; }

    bool operator==(const Finding &) const = default;
};

} // namespace batchscope
