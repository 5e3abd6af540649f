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
    InertPlugin
};
constexpr size_t findingKinds = size_t(FindingKind::InertPlugin) + 1;
QString keyOf(FindingKind kind);
/// "3 jobs bypass the queue".
QString describeFindings(FindingKind kind, qint64 count);

struct Finding {
    FindingKind kind = FindingKind::BypassesQueue;
    QString subject;
    QString message;
    QString nextStep;
    qint64 gpus = 0;
    std::optional<Timestamp> since;

    /// What a snooze is kept under.
    QString id() const { return keyOf(kind) + u' ' + subject; }
};

} // namespace batchscope
