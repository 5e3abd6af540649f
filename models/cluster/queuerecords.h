#pragma once

#include "models/cluster/podtotals.h"
#include "models/cluster/queueid.h"
#include "models/cluster/records.h"
#include "models/cluster/recordtable.h"

namespace batchscope {

/// Ordered by precedence: if a job has several entries, the one with the later state says more about the job.
enum class EntryState { Finished, Held, Waiting, Admitted, Unknown };

/// The amounts of quota that are used, by flavor.
using QuotaUse = QMap<QString, ResourceList>;

/// Why an entry is in no queue.
enum class Hold { None, Deactivated, OnHold, Gated };

/// The classification of a scheduler's own message on an entry.
enum class EntryVerdict {
    None,
    QueueUnusable,
    NamespaceRefused,
    Misconfigured,     ///< Waiting will not help, for a cause that only the message gives.
    ResourceUncovered, ///< The resource is `QueueEntry::blamedResource`.
    NeverFits,         ///< No flavor suits the job, or none is large enough.
    LacksQuota,        ///< The resource is `QueueEntry::blamedResource`.
    Preempting,
    Topology,
    WaitsForOtherPods,
    OverLimit,     ///< Over the limit of the queue `EntryRarities::blamedQueue`.
    OverGuarantee, ///< Like OverLimit, for a job that may not borrow.
    Unexplained    ///< The job is not placed, for a cause that only the message gives.
};

/// What the job manager charges for one pod set of an entry.
struct Charge {
    qint64 pods = 0;      ///< Excludes the pods whose quota the job has given back.
    qint64 leastPods = 0; ///< The fewest pods with which the set could be admitted.
    /// What the scheduler itself counts for each pod, which follows its configuration and the namespace's
    /// defaults.
    std::optional<ResourceList> perPod;
};

/// The pods that a gang scheduler places together or not at all.
struct Gang {
    qint64 leastPods = 0;
    QMap<QString, qint64> leastByPodSet;
    ResourceList leastResources;
    /// The gang was admitted, and is promised `leastResources` until its pods are placed.
    bool awaitsNodes = false;
    /// The member pods, for a gang that its pods name. Null if all the pods of the entry's job are the
    /// members.
    const GangPods *members = nullptr;
    bool isUnseen = false;  ///< The gang's object was not seen, so it is known only from its pods.
    bool isMissing = false; ///< The gang's object is known not to exist, and its pods wait until it does.
};

/// The fields of a QueueEntry that are empty for most entries.
struct EntryRarities {
    std::optional<Timestamp> retryAt; ///< The scheduler does not consider the entry again until then.
    std::optional<Timestamp> evictedAt;
    QString evictionReason;
    QString evictionMessage;
    Uid preemptor; ///< The UID of the job that preempted this entry, or else of that job's entry.
    QString blamedQueue;
    QStringList pendingChecks; ///< The admission checks that the entry has yet to pass.
    QString replaces; ///< The name of the entry whose quota this entry takes over, as their job grows.
};

/// A job's place in one scheduler's queues, such as a Workload or a PodGroup.
struct QueueEntry : Identity {
    SchedulerId scheduler;
    QList<Uid> owners;
    QString queueName; ///< The queue that the entry asks for, which may be a local queue.
    /// The queue that gave the entry quota. Empty if none has, or if the scheduler does not say.
    QString admittingQueue;
    EntryState state = EntryState::Unknown;
    bool holdsQuota = false;
    bool runsElsewhere = false;        ///< The job runs on another cluster.
    std::optional<bool> isPreemptible; ///< Empty unless the entry itself says whether it is preemptible.
    Hold hold = Hold::None;
    EntryVerdict verdict = EntryVerdict::None;
    /// If `priorityClass` is set, this applies only when neither that class nor a default class exists.
    qint64 priority = 0;
    /// Set if the entry names a PriorityClass instead of giving a number. An empty name means the default
    /// class.
    std::optional<QString> priorityClass;
    std::optional<Timestamp> orderedAt; ///< The time by which the entry is ordered in its queue.

    std::optional<Timestamp> queuedAt;
    std::optional<Timestamp> reservedAt;
    std::optional<Timestamp> admittedAt;

    /// How much longer the entry may hold quota, counted from its admission.
    std::optional<Duration> timeLimit;

    QString message; ///< The scheduler's own reason for the wait.
    QString blamedResource;

    QuotaUse reserved;   ///< The quota that the entry holds, or held when it finished.
    Apart<JobSize> size; ///< Empty if the entry does not describe pods.
    /// One for each pod set, in the same order. Empty once the entry has finished.
    std::vector<Charge> charges;
    Gang gang;
    Apart<EntryRarities> rare;

    bool waitsInLine() const { return state == EntryState::Waiting && !holdsQuota; }
};

struct EntryCounts {
    qint64 pending = 0;
    qint64 admitted = 0;
};

struct EntryTotals {
    /// The entries that wait in line, grouped by their namespace, `queueName` and `admittingQueue`.
    QHash<QStringList, QSet<const QueueEntry *>> inLine;
    QHash<QString, EntryCounts> byQueueName;
    QSet<const QueueEntry *> awaitingNodes;

    void count(const QueueEntry &entry, int sign);
};

/// A queue's quota for one resource in one flavor.
struct Quota {
    QString flavor; ///< Empty for a scheduler that has no flavors.
    QString resource;
    std::optional<Quantity> nominal;
    std::optional<Quantity> borrowingLimit; ///< Empty if the queue may borrow without limit.
    std::optional<Quantity> lendingLimit;   ///< Empty if the queue lends all that it does not use.
    std::optional<Quantity> used;
    std::optional<Quantity> borrowed;
    std::optional<Quantity> ceiling; ///< The most that the queue may use, however much others could lend.
    Quantity guaranteed;             ///< What no other queue may take, even while it is unused.
    /// The part of `used` that belongs to jobs which may not borrow. Empty if the scheduler makes no such
    /// distinction.
    std::optional<Quantity> unpreemptible;
    bool nominalIsCeiling = false; ///< The queue states only a ceiling, which stands for its `nominal` too.
    bool isUnlimited = false;      ///< `nominal` is empty because there is no bound.
    int group = 0;                 ///< A pod set takes all resources of one group from one flavor.

    /// Whether the ceiling must move to the new nominal quota too, for the queue to be able to use that
    /// quota.
    bool ceilingFollows(Quantity newNominal) const
    {
        return nominalIsCeiling || (ceiling && *ceiling < newNominal);
    }
    bool operator==(const Quota &) const = default;
};

/// Finds a quota in a list of Quotas, or of structs that extend it. Null if there is none.
template <typename Quotas>
auto *findQuota(Quotas &quotas, const QString &flavor, const QString &resource)
{
    const auto found = std::ranges::find_if(
        quotas, [&](const Quota &one) { return one.flavor == flavor && one.resource == resource; });
    return found == quotas.end() ? nullptr : &*found;
}

/// Whom a queue's jobs may preempt, and how they choose between flavors.
struct QueuePolicy {
    enum class OwnVictims { None, LowerPriority, LowerOrNewerEqualPriority };

    OwnVictims ownVictims = OwnVictims::None;
    /// Set if a job may preempt while it borrows. It is the highest priority that the victims may have.
    std::optional<qint64> borrowersVictimsUpTo;
    /// A flavor in which the job would borrow does not end the search for a flavor.
    bool triesNextFlavorToBorrow = false;
    bool triesNextFlavorToPreempt = true;
    /// A flavor in which the job would preempt is preferred to one in which it would borrow.
    bool prefersPreempting = false;
    double weight = 1;            ///< The queue's weight under fair sharing.
    bool reportsShare = false;    ///< The queue's status has a share, so fair sharing is on.
    bool ordersByPastUse = false; ///< Jobs of the local queues that have used least go first.

    bool operator==(const QueuePolicy &) const = default;
};

/// A queue, a local queue or a cohort.
struct QueueRecord : Identity {
    QString parent; ///< The queue or cohort above this one. For a local queue, the queue that it leads to.
    QString inactivity;     ///< Why the queue admits nothing. Empty for an active queue.
    bool isStopped = false; ///< The queue was stopped on purpose. Any other inactive queue is misconfigured.
    bool isStrictFifo = false;
    Reclaim reclaim = Reclaim::Never;
    QueuePolicy policy;
    std::optional<LabelSelector> namespaceSelector;
    QStringList admissionChecks;
    std::vector<Quota> quotas;
    std::optional<qint64> pending;
    std::optional<qint64> admitted;

    bool operator==(const QueueRecord &) const = default;
};

struct QueueIndex : NameIndex<QueueRecord> {
    QHash<QString, int> children; ///< The number of child queues, by their parent's name.

    void count(const QueueRecord &queue, int sign)
    {
        NameIndex::count(queue, sign);
        children[queue.parent] += sign;
        if (children[queue.parent] == 0)
            children.remove(queue.parent);
    }
};

struct FlavorRecord : Identity {
    Placement placement; ///< The labels and tolerations that the pods of an admitted job are given.
    QList<Taint> taints;
    bool hasTopology = false; ///< A job is admitted only where its pods fit one rack, block or the like.
};

struct AdmissionCheckRecord : Identity {
    bool sendsJobsElsewhere = false; ///< The check hands jobs on to other clusters.
};

/// An entry's place in its queue, as the scheduler itself reported it.
struct ReportedPlace {
    qint64 position = 0; ///< Counted from 1.
    Uid entry;           ///< Empty for an entry that we cannot see.
    Timestamp seenAt;
};

} // namespace batchscope
