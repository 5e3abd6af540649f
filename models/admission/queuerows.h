#pragma once

#include "models/admission/loan.h"
#include "models/admission/reasoncode.h"
#include "models/cluster/catalogue.h"
#include "models/cluster/forecast.h"
#include "models/cluster/queueid.h"
#include "models/cluster/queuerecords.h"

/// The parts of an Analysis that concern queues.
namespace batchscope {

struct QueueQuota : Quota {
    std::shared_ptr<const Loan> loan; ///< Null if the queue has lent none of this quota.
    bool countsGpus = false;

    /// The use as a percentage of the nominal quota. Infinite if the quota is 0 and some is in use. Empty if
    /// either amount is unknown, or both are 0.
    std::optional<double> usedPercent() const;
};

/// How many jobs lack quota, by its flavor and resource.
using Shortages = QHash<std::pair<QString, QString>, qint64>;

/// The quota that most jobs lack, or else the fullest. Empty if `quotas` is empty.
std::optional<QueueQuota> scarcestOf(const std::vector<QueueQuota> &quotas, const Shortages &shortages);

struct QueueRow {
    Uid uid;
    QueueId id;
    QStringList above;  ///< Its cohorts or parent queues, from the nearest up.
    QString inactivity; ///< Why it admits nothing. Empty if it admits jobs.
    std::vector<QueueQuota> quotas;
    std::optional<qint64> pending;
    std::optional<qint64> admitted;
    Shortages shortages;
    std::optional<QueueQuota> scarcest;    ///< Empty if it has no quotas.
    std::optional<Timestamp> waitingSince; ///< When the job that has waited longest began to wait.
    bool isBelowRoot =
        /// The last name in `above` is the scheduler's root queue. That is above every queue, and so is not
        /// shown as a cohort.
        false;
    bool isNameShared = false; ///< Another scheduler has a queue of that name too.

    /// The queue's name, followed by its scheduler if `isNameShared`.
    QString label() const;
    /// One amount, such as `&Quota::used`, added up over the queue's GPU quotas. Empty if any of them lacks
    /// that amount. A gang scheduler's queue that lists no GPUs has no nominal amount.
    std::optional<double> gpus(std::optional<Quantity> Quota::*amount) const;
};

/// The sum of the queues below one cohort or parent queue. Each scheduler's queues that have neither share a
/// row too.
struct CohortRow {
    QueueRow sum; ///< Its name is empty for the queues in no cohort.
    qint64 queues = 0;

    /// "company › research".
    QString path() const;
};

/// The names of the `CohortRow`s that count the queue, from the nearest up.
QStringList cohortsOf(const QueueRow &queue);
/// Sorts queues by their longest wait, then by their number of waiting jobs, and then by how full they are.
std::vector<QueueRow> mostStarvedFirst(std::vector<QueueRow> queues);

/// How a job stands in a queue.
struct QueuePlace {
    enum class Role { Holds, HoldsUnplaced, Waits, Preempted };

    SchedulerId scheduler;
    QString queue;
    Role role = Role::Holds;
    bool isQueueNameShared = false; ///< Another scheduler has a queue of that name too.
    /// The position among the waiting jobs, from 1. Empty if the job is in no line, or its position is
    /// unknown.
    std::optional<qint64> position;
    std::optional<Timestamp> since;
    qint64 priority = 0;

    bool operator==(const QueuePlace &) const = default;
};

/// A job in a queue.
struct QueueMember : QueuePlace {
    Uid uid;
    const Framework *framework = nullptr;
    QString job; ///< As namespace/name.
    std::optional<qint64> gpus;
    std::optional<ReasonCode> reason;
    std::shared_ptr<const Forecast> forecast; ///< The forecast of its start. Null if there is none.
    std::optional<Timestamp> likelyEnd;
    QString owner;
    QString team;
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
