#pragma once

#include "models/cluster/podtotals.h"
#include "models/cluster/queueid.h"
#include "models/cluster/records.h"
#include "models/cluster/recordtable.h"

namespace batchscope {

/// From the least telling to the most, for a job that has several entries.
enum class EntryState { Finished, Held, Waiting, Admitted, Unknown };

/// By flavor.
using QuotaUse = QMap<QString, ResourceList>;

/// Why an entry is in no queue.
enum class Hold { None, Deactivated, OnHold, Gated };

/// What a scheduler's own message on an entry amounts to.
enum class EntryVerdict {
    None,
    QueueUnusable,
    NamespaceRefused,
    Misconfigured,     ///< Waiting will not help, for a cause that only the message gives.
    ResourceUncovered, ///< The resource is `QueueEntry::blamedResource`.
    NeverFits,         ///< No flavor suits it, or none is large enough.
    LacksQuota,        ///< The resource is `QueueEntry::blamedResource`.
    Preempting,
    Topology,
    WaitsForOtherPods,
    OverLimit,     ///< Of the queue `EntryRarities::blamedQueue`.
    OverGuarantee, ///< As OverLimit, for a job that may not borrow.
    Unexplained    ///< It is not placed, for a cause that only the message gives.
};

/// What the job manager charges for one pod set of an entry.
struct Charge {
    qint64 pods = 0;      ///< Without those that the job has given back.
    qint64 leastPods = 0; ///< With which it could be admitted.
    /// By the scheduler's own count, which follows its configuration and a namespace's defaults.
    std::optional<ResourceList> perPod;
};

/// The pods that a gang scheduler places together or not at all.
struct Gang {
    qint64 leastPods = 0;
    QMap<QString, qint64> leastByPodSet;
    ResourceList leastResources;
    bool awaitsNodes = false; ///< It was let in, and is promised `leastResources` until its pods are placed.
    /// Set for a gang that its pods name. Otherwise all the pods of the entry's job are its members.
    const GangPods *members = nullptr;
    bool isUnseen = false;  ///< Only its pods tell of it.
    bool isMissing = false; ///< It is known not to exist, and its pods wait until it does.
};

/// What most entries have none of.
struct EntryRarities {
    std::optional<Timestamp> retryAt; ///< The scheduler leaves it alone until then.
    std::optional<Timestamp> evictedAt;
    QString evictionReason;
    QString evictionMessage;
    Uid preemptor; ///< The job that it was preempted for, or else that job's entry.
    QString blamedQueue;
    QStringList pendingChecks; ///< The admission checks that it has yet to pass.
    QString replaces;          ///< The name of the entry whose quota it takes over, as its job grows.
};

/// A job's place in one scheduler's queues, such as a Workload or a PodGroup.
struct QueueEntry : Identity {
    SchedulerId scheduler;
    QList<Uid> owners;
    QString queueName;      ///< The one that it asks for, which may be a local queue.
    QString admittingQueue; ///< Once it has held quota, where the scheduler says.
    EntryState state = EntryState::Unknown;
    bool holdsQuota = false;
    bool runsElsewhere = false;        ///< On another cluster.
    std::optional<bool> isPreemptible; ///< Where it says so itself.
    Hold hold = Hold::None;
    EntryVerdict verdict = EntryVerdict::None;
    qint64 priority = 0; ///< With a `priorityClass`, it holds only where no class does.
    /// Set where the entry gives no number, but only a PriorityClass. An empty name is the default class.
    std::optional<QString> priorityClass;
    std::optional<Timestamp> orderedAt; ///< The age by which it stands in line.

    std::optional<Timestamp> queuedAt;
    std::optional<Timestamp> reservedAt;
    std::optional<Timestamp> admittedAt;

    std::optional<Duration> timeLimit; ///< For how much longer it may hold quota, from its admission on.

    QString message; ///< The scheduler's own reason for the wait.
    QString blamedResource;

    QuotaUse reserved;           ///< What it holds, or held when it finished.
    Apart<JobSize> size;         ///< Empty where the entry does not describe pods.
    std::vector<Charge> charges; ///< In step with the pod sets, until it has finished.
    Gang gang;
    Apart<EntryRarities> rare;

    bool waitsInLine() const { return state == EntryState::Waiting && !holdsQuota; }
};

struct EntryCounts {
    qint64 pending = 0;
    qint64 admitted = 0;
};

struct EntryTotals {
    /// The entries that wait in line. Those of one namespace that name the same queues are in the same line.
    QHash<QStringList, QSet<const QueueEntry *>> inLine;
    QHash<QString, EntryCounts> byQueueName;
    QSet<const QueueEntry *> awaitingNodes;

    void count(const QueueEntry &entry, int sign);
};

struct Quota {
    QString flavor; ///< Empty for a scheduler that has no flavors.
    QString resource;
    std::optional<Quantity> nominal;
    std::optional<Quantity> borrowingLimit; ///< Empty if the queue may borrow without limit.
    std::optional<Quantity> lendingLimit;   ///< Empty if the queue lends all that it does not use.
    std::optional<Quantity> used;
    std::optional<Quantity> borrowed;
    std::optional<Quantity> ceiling; ///< What the queue may never pass, whoever could lend.
    Quantity guaranteed;             ///< What no other queue may take, even while it is unused.
    std::optional<Quantity>
        unpreemptible;             ///< The part of `used` that may not be borrowed, where some may not.
    bool nominalIsCeiling = false; ///< The queue states only a ceiling, which stands for its `nominal` too.
    bool isUnlimited = false;      ///< Its `nominal` is empty because there is no bound.
    int group = 0;                 ///< A pod set takes all resources of one group from one flavor.

    /// Whether a new nominal quota would be of use only with the ceiling moved to it.
    bool ceilingFollows(Quantity newNominal) const
    {
        return nominalIsCeiling || (ceiling && *ceiling < newNominal);
    }
    bool operator==(const Quota &) const = default;
};

/// Whom a queue's jobs may preempt, and how they choose between flavors.
struct QueuePolicy {
    enum class OwnVictims { None, LowerPriority, LowerOrNewerEqualPriority };

    OwnVictims ownVictims = OwnVictims::None;
    /// Set if a job may preempt while it borrows. It is the highest priority that the victims may have.
    std::optional<qint64> borrowersVictimsUpTo;
    bool triesNextFlavorToBorrow = false; ///< A flavor in which it would borrow does not end the search.
    bool triesNextFlavorToPreempt = true;
    bool prefersPreempting = false; ///< To borrowing.
    double weight = 1;              ///< Under fair sharing.
    bool reportsShare = false;      ///< Its status has a share, so fair sharing is on.
    bool ordersByPastUse = false;   ///< Jobs of the local queues that have used least go first.

    bool operator==(const QueuePolicy &) const = default;
};

/// A queue, a local queue or a cohort.
struct QueueRecord : Identity {
    QString parent;         ///< Of a local queue, the queue that it leads to.
    QString inactivity;     ///< Why it admits nothing, if it does not.
    bool isStopped = false; ///< On purpose. Any other queue that admits nothing is misconfigured.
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
    QHash<QString, int> children; ///< By their parent's name.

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
    bool sendsJobsElsewhere = false; ///< To other clusters.
};

/// An entry's place in its queue, as the scheduler itself reported it.
struct ReportedPlace {
    qint64 position = 0; ///< From 1.
    Uid entry;           ///< Empty for an entry that we cannot see.
    Timestamp seenAt;
};

} // namespace batchscope
