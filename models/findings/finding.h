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

struct Finding {
    FindingKind kind = FindingKind::BypassesQueue;
    QString subject;
    QString message;
    QString nextStep;
    qint64 gpus = 0;
    std::optional<Timestamp> since;
    QByteArray job; ///< The UID of the job that it is about, if it is about one.
    QString node;   ///< Else the node that it is about, or that has the pod which it is about.

    QStringList otherJobs; ///< Those that its message names, as namespace/name.
    QString command;       ///< For the operator to copy and run. Empty for none.

    /// What a snooze is kept under.
    QString id() const { return keyOf(kind) + u' ' + subject; }

    bool operator==(const Finding &) const = default;
};

} // namespace batchscope
