#pragma once

#include "models/cluster/queueid.h"
#include "models/cluster/records.h"

/// The parts of an Analysis that concern queues and waiting.
namespace batchscope {

struct Waiting {
    enum class Stage { Configuration, Quota, AdmissionCheck, Scheduling, Startup };

    Stage stage = Stage::Quota;
    std::optional<Timestamp> since;
    QString message; ///< What it asks for, what is free, and what blocks it.
};
QString keyOf(Waiting::Stage stage);

struct QueueRow {
    Uid uid;
    QueueId id;
    QStringList above;  ///< Its cohort or parent, then theirs.
    QString inactivity; ///< Why it admits nothing. Empty if it admits jobs.
    std::vector<Quota> quotas;
    std::optional<qint64> pending;
    std::optional<qint64> admitted;
};

/// A job in a queue.
struct QueueMember {
    enum class Role { Holds, HoldsUnplaced, Waits, Preempted };

    Uid uid;
    QString queue;
    QString job;
    Role role = Role::Holds;
    /// Among those that wait, from 1: by priority and then by time, as Kueue orders them.
    std::optional<qint64> position;
    std::optional<qint64> gpus;
    std::optional<Timestamp> since;
    qint64 priority = 0;
};

/// GPUs of one Kueue flavor.
struct FlavorRow {
    QString name;
    std::optional<qint64> quota = 0;
    std::optional<qint64> held = 0;
    std::optional<qint64> heldUnplaced;
    std::optional<qint64> physical;
    std::optional<qint64> free;
    std::optional<qint64> largestPod;
};

} // namespace batchscope
