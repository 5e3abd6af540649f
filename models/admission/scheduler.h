#pragma once

#include "models/admission/jobgate.h"
#include "models/admission/queuetree.h"
#include "models/admission/waiting.h"
#include "models/nodes/nodespace.h"

namespace batchscope {

/// All that a scheduler decides by.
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
    /// The pods that it stands for. Of a gang that was let in, these are the pods that have no node yet.
    const Demand &demand;
    qint64 placedPods = 0;                ///< Those of its gang that have a node already.
    const QueueEntry *replaced = nullptr; ///< The entry whose quota it takes over.
};

/// What queues and quota say of a candidate.
struct Decision {
    /// The flavors that one pod set could be given. A null one adds nothing to its pods.
    struct Flavors {
        QVarLengthArray<const Placement *, 4> placements{nullptr};
        Taints taints = Taints::ExceptOfDevices;
    };

    Stage stage = Stage::Quota;
    std::vector<Reason> reasons; ///< Empty if nothing that is known holds it back.
    std::optional<QuotaUse> use; ///< What it would take. Set only where the quota is known to be there.
    /// In step with the pod sets. Empty if the pods will not run on this cluster's nodes.
    QVarLengthArray<Flavors, 2> flavors;
    QStringList unread; ///< The sources that could have told more.
};

/// A job in a manifest, which no scheduler has seen yet.
struct Submission {
    const JobRecord &job;
    const JsonValue &object;
    const Demand &demand;
    const std::vector<JsonValue> &pods; ///< Its pod templates, or the pod that it is.
    QString priorityClass;              ///< That of its pods. Empty for the default.
    const NameIndex<PriorityClassRecord>
        *jobPriorities; ///< The job manager's own classes. Null if they cannot be read.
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
    /// For a scheduler that gates jobs: the quota that the entry needs, in all flavors together. How much
    /// more than that is available must make no difference to the decision. Nothing if any amount could.
    virtual std::optional<ResourceList> neededQuota(const QueueEntry & /*entry*/,
                                                    const Situation & /*situation*/) const
    {
        return std::nullopt;
    }
    /// False for an entry that the scheduler has set aside, so that it holds up none of those behind it.
    virtual bool isTriedInTurn(const QueueEntry & /*entry*/, const Situation & /*situation*/) const
    {
        return true;
    }

    /// The entries that the job would be given, without their identities. An error says why it would get none
    /// although it asks for one.
    virtual Result<std::vector<QueueEntry>> entriesFor(const Submission & /*submission*/,
                                                       const Snapshot & /*snapshot*/) const
    {
        return {};
    }
    /// The arguments with which `kubectl patch` sets a nominal quota. `quota` is as it is now.
    virtual QStringList quotaPatch(const QueueRecord & /*queue*/, bool /*isCohort*/, const Quota & /*quota*/,
                                   Quantity /*nominal*/) const
    {
        return {};
    }

    // A scheduler that gates jobs plays them forward itself.

    /// It may add to the ledger what holders have beyond their queues' status.
    virtual std::unique_ptr<JobGate> openGate(const std::vector<Ticket> & /*tickets*/,
                                              const Situation & /*situation*/, QuotaLedger & /*ledger*/) const
    {
        return nullptr;
    }

    // For one that gates pods, a simulation places gangs by priority, and asks these.

    /// The queues whose bounds the gang must keep. Nothing while it is not let in at all.
    virtual std::optional<QStringList> boundsOn(const Candidate & /*candidate*/,
                                                const Situation & /*situation*/) const
    {
        return QStringList();
    }
    /// What one pod of the set counts for in its queue.
    virtual QuotaUse useOf(const PodSet & /*pods*/, const QueueEntry & /*gang*/, qint64 /*priority*/) const
    {
        return {};
    }
    /// A sentence on what a simulation leaves out of its rules.
    virtual QString unmodelledRules() const { return {}; }
};

/// Every scheduler's rules, each with its queues.
class Queues
{
public:
    struct Domain {
        const SchedulerState *state;
        const Scheduler *rules;
        QueueTree tree;
    };

    explicit Queues(const Snapshot &snapshot);

    const std::vector<Domain> &domains() const { return m_domains; }
    const Domain &domainOf(const QueueEntry &entry) const { return domainOf(entry.scheduler); }
    const Domain &domainOf(SchedulerId scheduler) const;
    Domain &domainOf(SchedulerId scheduler);
    QString queueOf(const QueueEntry &entry) const;
    void promise(const QueueEntry &entry, const ResourceList &amounts);

private:
    std::vector<Domain> m_domains;
};

} // namespace batchscope
