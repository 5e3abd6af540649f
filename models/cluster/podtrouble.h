#pragma once

#include "models/cluster/logpatterns.h"
#include "models/support/json.h"

#include <vector>

namespace batchscope {

/// What an object quotes of a job's own output, such as a termination message. It may hold a secret.
struct QuotedOutput {
    QString lastLine;
    std::shared_ptr<const LogClue> clue; ///< Null if no pattern matches.

    static QuotedOutput of(std::string_view text, const LogPatterns &patterns);
};

/// A container that has failed, or that cannot be made.
struct ContainerTrouble {
    QString name;
    bool isSidecar = false;
    bool hasMemoryLimit = false;
    bool isPreviousRun = false; ///< The end is that of its `lastState`.
    qint64 restarts = 0;
    std::optional<Timestamp> runsAgainSince;

    std::optional<qint64> exitCode; ///< Empty for one that cannot be made.
    QString reason;
    QString message; ///< Only the kubelet's or the runtime's own words.
    QuotedOutput output;
    std::optional<Timestamp> started;
    std::optional<Timestamp> finished;

    bool lacksImage() const;
};

/// All that a pod's status tells of a failure.
struct PodTrouble {
    QString reason;
    QString message;
    // These three are of its condition DisruptionTarget.
    QString disruption;
    QString disruptionMessage;
    std::optional<Timestamp> disruptedAt;
    std::optional<Timestamp> deletedAt;    ///< When its deletion was asked for.
    std::optional<Timestamp> lastChange;   ///< Of any of its conditions.
    std::optional<Timestamp> runningSince; ///< Of the container that started last, among those that run.
    std::vector<ContainerTrouble> containers;

    /// The container that has restarted three times, the last time under ten minutes ago. Null if none has.
    const ContainerTrouble *loopingAt(Timestamp now) const;

    /// Nothing for a pod that shows no sign of a failure.
    static std::optional<PodTrouble> read(const JsonValue &pod, const LogPatterns &patterns);
};

} // namespace batchscope
