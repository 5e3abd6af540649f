#include "models/findings/successors.h"

namespace batchscope {

namespace {

/// Pods without GPUs are left out, since they could go to other nodes.
Demand gpuPodsAwaitedBy(const Job &job)
{
    Demand demand;
    if (const QueueEntry *entry = job.waitingEntry())
        demand = job.demandOf(*entry);
    if (demand.empty() && job.slowestPod && job.slowestPod->waiting->placement) {
        const qint64 each = job.slowestPod->requests.gpus().units();
        const qint64 lacking = job.gpusAsked.value_or(each) - job.gpusHeld.value_or(0);
        if (each > 0)
            demand.push_back({std::max(lacking / each, qint64(1)), job.slowestPod->requests,
                              job.slowestPod->waiting->placement});
    }
    if (demand.empty() && !job.slowestPod && !job.entries.isEmpty())
        demand = job.demandOf(*job.entries.back());
    std::erase_if(demand,
                  [](const PodSet &set) { return set.count <= 0 || set.requests.gpus() <= Quantity(); });
    return demand;
}

QueueRank rankOf(const ExaminedJob &examined)
{
    const QueueEntry *entry = examined.job->entries.value(0);
    return entry ? queueRankOf(entry->priority, entry->created) : queueRankOf(0, examined.waiting->since);
}

/// Jobs of equal rank go by name, as their positions in a queue do.
bool goesBefore(const ExaminedJob &one, const ExaminedJob &other)
{
    if (rankOf(one) != rankOf(other))
        return rankOf(one) < rankOf(other);
    return one.job->record->qualifiedName() < other.job->record->qualifiedName();
}

} // namespace

Successors::Successors(const Queues &queues, const NodeSpace &space, const std::vector<ExaminedJob> &jobs)
    : m_queues(queues), m_space(space)
{
    for (const ExaminedJob &one : jobs) {
        if (one.waiting && one.job->gpusAsked > 0 &&
            (one.waiting->stage == Waiting::Stage::Quota || one.waiting->stage == Waiting::Stage::Scheduling))
            m_waiting.push_back(one);
    }
    // The front of the queue is enough to name, and bounds the work.
    constexpr std::ptrdiff_t mostConsidered = 100;
    const auto front = m_waiting.begin() + std::min(std::ssize(m_waiting), mostConsidered);
    std::ranges::partial_sort(m_waiting, front, goesBefore);
    m_waiting.erase(front, m_waiting.end());
}

Successors::Room Successors::roomLeftBy(const Job &idle) const
{
    QSet<QString> nodes;
    for (const PodRecord *pod : idle.idlePods)
        nodes.insert(pod->node);
    Room room{.space = m_space.restrictedTo(nodes)};
    if (const QueueEntry *entry = idle.entries.value(0); entry && entry->holdsQuota)
        room.entry = entry;
    for (const PodRecord *pod : idle.idlePods) {
        room.space.release(pod->node, pod->requests);
        room.gpus += pod->requests.gpus().units();
    }
    if (room.entry && !room.entry->reserved.isEmpty()) {
        room.tree = m_queues.domainOf(*room.entry).tree;
        room.tree->release(m_queues.queueOf(*room.entry), room.entry->reserved);
    }
    return room;
}

bool Successors::start(const ExaminedJob &examined, Room &room) const
{
    const Job &job = *examined.job;
    const QueueEntry *entry = examined.waiting->stage == Waiting::Stage::Quota ? job.waitingEntry() : nullptr;
    if (entry && (job.gpusAsked > room.gpus || !room.entry || room.entry->scheduler != entry->scheduler))
        return false;
    const qint64 lacking = job.gpusAsked.value_or(0) - job.gpusHeld.value_or(0);
    if (lacking > room.space.fit({}, {}, NodeSpace::Taints::Ignored).freeGpus)
        return false;

    // A flavor may add tolerations on admission.
    const auto taints =
        job.state == JobState::Queued ? NodeSpace::Taints::Ignored : NodeSpace::Taints::Respected;
    const Demand demand = gpuPodsAwaitedBy(job);
    NodeSpace space = room.space;
    if (demand.empty() || !space.place(demand, taints))
        return false;
    if (entry) {
        const Queues::Domain &domain = m_queues.domainOf(*entry);
        const QString queue = m_queues.queueOf(*entry);
        if (!domain.tree.sharesQuota(m_queues.queueOf(*room.entry), queue))
            return false;
        const bool isReserved =
            !room.tree || room.tree->reserve(queue, domain.rules->chargeOf(*entry, domain.tree));
        if (!isReserved)
            return false;
        room.gpus -= job.gpusAsked.value_or(0);
    }
    room.space = std::move(space);
    return true;
}

QStringList Successors::takeFor(const Job &idle)
{
    Room room = roomLeftBy(idle);
    QStringList names;
    std::erase_if(m_waiting, [&](const ExaminedJob &one) {
        if (!start(one, room))
            return false;
        names.append(one.job->record->qualifiedName());
        return true;
    });
    return names;
}

} // namespace batchscope
