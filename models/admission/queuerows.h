#pragma once

#include "models/cluster/catalogue.h"
#include "models/cluster/queueid.h"
#include "models/cluster/queuerecords.h"

/// The parts of an Analysis that concern queues.
namespace batchscope {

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
    SchedulerId scheduler;
    QString queue;
    const Framework *framework = nullptr;
    QString job; ///< As namespace/name.
    Role role = Role::Holds;
    /// Among those that wait, from 1.
    std::optional<qint64> position;
    std::optional<qint64> gpus;
    std::optional<Timestamp> since;
    qint64 priority = 0;
    bool isQueueNameShared = false; ///< Another scheduler has a queue of that name too.
};

/// GPUs of one flavor.
struct FlavorRow {
    QString name;
    std::optional<qint64> quota = 0;
    std::optional<qint64> held = 0;
    std::optional<qint64> heldUnplaced;
    std::optional<qint64> physical;
    std::optional<qint64> free;
    std::optional<qint64> largestPod;
    QList<ResourceName> resources; ///< The kinds of GPU that it has quota for.
};

} // namespace batchscope
