#pragma once

#include "models/admission/scheduler.h"

namespace batchscope {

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
