#pragma once

#include "models/cluster/queueid.h"
#include "models/cluster/records.h"

namespace batchscope {

/// From the least telling to the most, for a job that has several entries.
enum class EntryState { Finished, Deactivated, Waiting, Admitted, Unknown };

/// By flavor.
using QuotaUse = QMap<QString, ResourceList>;

/// The order of jobs that wait, by priority and then by age. The lowest goes first.
using QueueRank = std::pair<double, std::optional<Timestamp>>;

inline QueueRank queueRankOf(qint64 priority, std::optional<Timestamp> created)
{
    return {-double(priority), created};
}

/// A job's place in one scheduler's queues, such as a Workload or a PodGroup.
struct QueueEntry : Identity {
    SchedulerId scheduler;
    QList<Uid> owners;
    QString queueName;      ///< The one that it asks for, which may be a local queue.
    QString admittingQueue; ///< Once it has held quota, where the scheduler says.
    EntryState state = EntryState::Unknown;
    bool holdsQuota = false;
    bool isInadmissible = false;
    bool runsElsewhere = false; ///< On another cluster.
    qint64 priority = 0;
    std::optional<Timestamp> queuedAt;
    std::optional<Timestamp> reservedAt;
    std::optional<Timestamp> admittedAt;
    std::optional<Timestamp> evictedAt;
    QString evictionReason;
    QString message;       ///< The scheduler's own reason for the wait.
    ResourceList requests; ///< What the scheduler would charge, where it says.
    QuotaUse reserved;     ///< What it holds, or held when it finished.
    Demand demand;         ///< Empty once it has finished, and where the entry does not describe pods.
    std::optional<qint64> gpus;
};

struct Quota {
    QString flavor; ///< Empty for a scheduler that has no flavors.
    QString resource;
    std::optional<Quantity> nominal;
    std::optional<Quantity> borrowingLimit; ///< Nothing is no limit, here and in the next.
    std::optional<Quantity> lendingLimit;
    std::optional<Quantity> used;
    std::optional<Quantity> borrowed;
    std::optional<Quantity> ceiling; ///< What the queue may never pass, whoever could lend.
};

/// A queue, a local queue or a cohort.
struct QueueRecord : Identity {
    QString parent;     ///< Of a local queue, the queue that it leads to.
    QString inactivity; ///< Why it admits nothing, if it does not.
    std::vector<Quota> quotas;
    std::optional<qint64> pending;
    std::optional<qint64> admitted;
};

struct FlavorRecord : Identity {
    Placement placement;
};

} // namespace batchscope
