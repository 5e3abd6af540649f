#pragma once

#include "models/admission/queuetree.h"
#include "models/admission/waiting.h"

namespace batchscope {

/// How one scheduler admits jobs. It holds rules and no data.
class Scheduler
{
public:
    virtual ~Scheduler() = default;

    virtual QueueTree::Sharing sharing() const = 0;
    /// The queue that the entry holds quota in or waits for, with any local queue followed. Empty if that
    /// is not known.
    virtual QString queueOf(const QueueEntry &entry, const QueueTree &tree) const = 0;
    /// What the entry would be charged in that queue. A resource that is not sure is left out.
    virtual ResourceList chargeOf(const QueueEntry &entry, const QueueTree &tree) const = 0;
    /// Why an entry that waits has not been admitted, as far as queues and quota tell.
    virtual Waiting decide(const QueueEntry &entry, const QueueTree &tree) const = 0;
};

/// The reason for an entry that asks for more of some resource than its queue can ever get.
std::optional<Reason> findExcess(const QueueTree &tree, const QString &queue, const ResourceList &charge);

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
    const Domain &domainOf(const QueueEntry &entry) const;
    QString queueOf(const QueueEntry &entry) const;

private:
    std::vector<Domain> m_domains;
};

} // namespace batchscope
