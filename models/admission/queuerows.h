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
    std::shared_ptr<const Loan> loan; ///< Null while it has lent none of this.
    bool countsGpus = false;

    /// What is in use, in percent of the nominal quota. It is infinite for a use without any quota.
    std::optional<double> usedPercent() const;
};

/// How many jobs lack quota, by its flavor and resource.
using Shortages = QHash<std::pair<QString, QString>, qint64>;

/// The quota that most jobs lack, or else the fullest.
std::optional<QueueQuota> scarcestOf(const std::vector<QueueQuota> &quotas, const Shortages &shortages);

struct QueueRow {
    Uid uid;
    QueueId id;
    QStringList above;  ///< Its cohort or parent, then theirs.
    QString inactivity; ///< Why it admits nothing. Empty if it admits jobs.
    std::vector<QueueQuota> quotas;
    std::optional<qint64> pending;
    std::optional<qint64> admitted;
    Shortages shortages;
    std::optional<QueueQuota> scarcest;    ///< Empty if it has no quotas.
    std::optional<Timestamp> waitingSince; ///< Of the job that has been queued for longest.
    bool isBelowRoot =
        false; ///< The last of `above` is above every queue of its scheduler, and so groups nothing.
    bool isNameShared = false; ///< Another scheduler has a queue of that name too.

    /// Its name, with its scheduler where that is needed.
    QString label() const;
    /// The sum over its flavors. Empty if one of them has no such amount.
    std::optional<double> gpus(std::optional<Quantity> Quota::*amount) const;
};

/// The queues below one cohort or one parent queue, or those of a scheduler that are below none.
struct CohortRow {
    QueueRow sum; ///< Its name is empty for the queues in no cohort.
    qint64 queues = 0;

    /// "company › research".
    QString path() const;
};

/// The names of the `CohortRow`s that count the queue, from the nearest up.
QStringList cohortsOf(const QueueRow &queue);
/// Those whose jobs have been queued for longest come first, and then the fullest.
std::vector<QueueRow> mostStarvedFirst(std::vector<QueueRow> queues);

/// How a job stands in a queue.
struct QueuePlace {
    enum class Role { Holds, HoldsUnplaced, Waits, Preempted };

    SchedulerId scheduler;
    QString queue;
    Role role = Role::Holds;
    bool isQueueNameShared = false; ///< Another scheduler has a queue of that name too.
    /// Among those that wait, from 1.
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
    std::shared_ptr<const Forecast> forecast; ///< Of its start. Null where nothing supports one.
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
