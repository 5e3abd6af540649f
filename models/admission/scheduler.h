#pragma once

#include "models/admission/jobgate.h"
#include "models/admission/queuetree.h"
#include "models/admission/waiting.h"
#include "models/nodes/nodespace.h"

namespace batchscope {

/// Everything that a scheduler's decision depends on.
struct Situation {
    const Snapshot &snapshot;
    const SchedulerState &state;
    const QueueTree &tree;
    const NodeSpace &space;
    Timestamp now;
};

/// An entry that asks for quota.
struct Candidate {
    const QueueEntry &entry;
    /// The pods that the entry asks quota for. For an admitted gang, these are the pods that have no node
    /// yet.
    const Demand &demand;
    qint64 placedPods = 0; ///< How many pods of its gang have a node already.
    /// The admitted entry whose quota it takes over as its job grows. Null if there is none.
    const QueueEntry *replaced = nullptr;
};

/// What queues and quota say of a candidate.
struct Decision {
    /// The flavors that one pod set could be given, each as the labels and tolerations that it adds to the
    /// pods. A null placement adds nothing.
    struct Flavors {
        QVarLengthArray<const Placement *, 4> placements{nullptr};
        Taints taints = Taints::ExceptOfDevices;
    };

    Stage stage = Stage::Quota;
    std::vector<Reason> reasons; ///< Empty if nothing is known to hold the candidate back.
    /// The quota that the candidate would take. Empty unless that quota is known to be free.
    std::optional<QuotaUse> use;
    /// One item for each pod set. Empty if the pods are not to be checked against this cluster's nodes, as
    /// when they may run on another cluster.
    QVarLengthArray<Flavors, 2> flavors;
    QStringList unread; ///< The sources that cannot be read and could have told more.
};

/// A job in a manifest, which no scheduler has seen yet.
struct Submission {
    const JobRecord &job;
    const JsonValue &object;
    const Demand &demand;
    const std::vector<JsonValue> &pods; ///< The job's pod templates, or the object itself if it is a Pod.
    QString priorityClass;              ///< The PriorityClass of its pods. Empty for the default.
    const NameIndex<PriorityClassRecord>
        *jobPriorities; ///< The job manager's own priority classes. Null if they cannot be read.
};

/// How one scheduler admits jobs. It holds rules and no data.
class Scheduler
{
public:
    virtual ~Scheduler() = default;

    virtual QueueTree::Sharing sharing() const = 0;
    /// The queue that the entry holds quota in or waits for, with any local queue followed. Empty if that
    /// is not known.
    virtual QString queueOf(const QueueEntry &entry, const QueueTree &tree) const = 0;
    virtual Decision decide(const Candidate &candidate, const Situation &situation) const = 0;
    /// The quota that the entry needs, over all flavors together. Once that much is available, more must make
    /// no difference to `decide`. Empty if there is no such amount. Only a scheduler that gates jobs is
    /// asked.
    virtual std::optional<ResourceList> neededQuota(const QueueEntry & /*entry*/,
                                                    const Situation & /*situation*/) const
    {
        return std::nullopt;
    }
    /// False for an entry that the scheduler has set aside, so that it blocks no entry behind it.
    virtual bool isTriedInTurn(const QueueEntry & /*entry*/, const Situation & /*situation*/) const
    {
        return true;
    }

    /// The entries that a new job would get, without their names and UIDs. An error says why a job that asks
    /// for an entry would get none.
    virtual Result<std::vector<QueueEntry>> entriesFor(const Submission & /*submission*/,
                                                       const Snapshot & /*snapshot*/) const
    {
        return {};
    }
    /// The arguments of `kubectl patch` that set a nominal quota to `nominal`. `quota` has the present
    /// values.
    virtual QStringList quotaPatch(const QueueRecord & /*queue*/, bool /*isCohort*/, const Quota & /*quota*/,
                                   Quantity /*nominal*/) const
    {
        return {};
    }

    // For simulating a scheduler that gates jobs.

    /// Starts a simulation of the scheduler's admissions. It may add to `ledger` the quota that admitted
    /// entries hold and that their queues' status does not show yet.
    virtual std::unique_ptr<JobGate> openGate(const std::vector<Ticket> & /*tickets*/,
                                              const Situation & /*situation*/, QuotaLedger & /*ledger*/) const
    {
        return nullptr;
    }

    // For simulating a scheduler that gates pods. The simulation itself places gangs by priority.

    /// The queues whose limits the gang's pods must stay within. An empty list means no limits, and
    /// `std::nullopt` that the gang is not admitted at all.
    virtual std::optional<QStringList> boundsOn(const Candidate & /*candidate*/,
                                                const Situation & /*situation*/) const
    {
        return QStringList();
    }
    /// The quota that one pod of the set takes in its queue.
    virtual QuotaUse useOf(const PodSet & /*pods*/, const QueueEntry & /*gang*/, qint64 /*priority*/) const
    {
        return {};
    }
    /// A sentence on which of the scheduler's rules a simulation leaves out.
    virtual QString unmodelledRules() const { return {}; }
};

} // namespace batchscope
