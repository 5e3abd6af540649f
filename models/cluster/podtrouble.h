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

/// A container that has failed, or that cannot be created.
struct ContainerTrouble {
    QString name;
    bool isSidecar = false;
    bool hasMemoryLimit = false;
    bool isPreviousRun = false; ///< The failure is from the container's `lastState`.
    qint64 restarts = 0;
    std::optional<Timestamp> runsAgainSince;

    std::optional<qint64> exitCode; ///< Empty if the container cannot be created.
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
    // These three come from the pod's condition DisruptionTarget.
    QString disruption;
    QString disruptionMessage;
    std::optional<Timestamp> disruptedAt;
    std::optional<Timestamp> deletedAt;    ///< When the pod's deletion was requested.
    std::optional<Timestamp> lastChange;   ///< The last transition of any of the pod's conditions.
    std::optional<Timestamp> runningSince; ///< The latest start among the containers that are running.
    std::vector<ContainerTrouble> containers;

    /// A container that has restarted at least three times, the last time under ten minutes ago. Null if
    /// there is none.
    const ContainerTrouble *loopingAt(Timestamp now) const;

    /// Empty if the pod shows no sign of a failure.
    static std::optional<PodTrouble> read(const JsonValue &pod, const LogPatterns &patterns);
};

} // namespace batchscope
