#include "models/admission/queues.h"

namespace batchscope {

Queues::Queues(const Snapshot &snapshot)
{
    m_domains.reserve(snapshot.schedulers.size());
    for (const SchedulerState &state : snapshot.schedulers)
        m_domains.push_back({&state, state.rules, QueueTree(snapshot, state, state.rules->sharing())});
}

const Queues::Domain &Queues::domainOf(SchedulerId scheduler) const
{
    return *std::ranges::find(m_domains, scheduler, [](const Domain &one) { return one.state->info.id; });
}

Queues::Domain &Queues::domainOf(SchedulerId scheduler)
{
    return *std::ranges::find(m_domains, scheduler, [](const Domain &one) { return one.state->info.id; });
}

QString Queues::queueOf(const QueueEntry &entry) const
{
    const Domain &domain = domainOf(entry);
    return domain.rules->queueOf(entry, domain.tree);
}

void Queues::promise(const QueueEntry &entry, const ResourceList &amounts)
{
    domainOf(entry.scheduler).tree.promise(queueOf(entry), amounts);
}

} // namespace batchscope
