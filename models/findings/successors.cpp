#include "models/findings/successors.h"

namespace batchscope {

namespace {

/// The job's waiting pods that ask for GPUs. Pods without GPUs are left out, since they could go to other
/// nodes.
Demand gpuPodsAwaitedBy(const Job &job, const NodeSpace &space)
{
    Demand demand;
    if (const QueueEntry *entry = job.waitingEntry()) {
        for (const PodSet &set : job.demandOf(*entry))
            demand.push_back(space.claims().withClaims(set, job.record->namespaceName));
    } else {
        for (const UnplacedPods &pods : groupUnplaced(job.waitingPods, space))
            demand.push_back(pods.set);
    }
    std::erase_if(demand,
                  [](const PodSet &set) { return set.count <= 0 || set.requests.gpus() <= Quantity(); });
    return demand;
}

bool hasUncountedAsk(const PodSet &set)
{
    return set.wishes && (set.wishes->fraction.isAsked() ||
                          !std::ranges::all_of(set.wishes->asks, &DeviceAsk::isCountable));
}

/// A sort key by priority and then by age. The job with the lowest key goes first.
std::pair<double, std::optional<Timestamp>> rankOf(const ExaminedJob &examined, const Snapshot &snapshot)
{
    const QueueEntry *entry = examined.job->entries.value(0);
    return entry ? std::pair(-double(priorityOf(*entry, snapshot).value_or(0)), entry->orderedAt)
                 : std::pair(0.0, examined.waiting->since);
}

/// Whether more room, or more quota, is all that the job needs.
bool waitsForRoom(const Waiting &waiting)
{
    return std::ranges::all_of(waiting.reasons, [](const Reason &one) {
        return one.code() == ReasonCode::InsufficientQuota || one.cause == Cause::NotAdmitted ||
               one.cause == Cause::NoRoom || one.cause == Cause::GangDoesNotFit ||
               one.cause == Cause::NodeMayBeComing;
    });
}

/// Jobs of equal rank go by name.
bool goesBefore(const Snapshot &snapshot, const ExaminedJob &one, const ExaminedJob &other)
{
    if (rankOf(one, snapshot) != rankOf(other, snapshot))
        return rankOf(one, snapshot) < rankOf(other, snapshot);
    return one.job->record->qualifiedName() < other.job->record->qualifiedName();
}

} // namespace

Successors::Successors(const Diagnosis &diagnosis, const std::vector<ExaminedJob> &jobs)
    : m_diagnosis(diagnosis)
{
    for (const ExaminedJob &one : jobs) {
        if (one.waiting && one.job->size->gpus > 0 && waitsForRoom(*one.waiting))
            m_waiting.push_back(one);
    }
    // Consider only the front of the queue, which is enough for the message and bounds the work.
    constexpr std::ptrdiff_t mostConsidered = 100;
    const auto front = m_waiting.begin() + std::min(std::ssize(m_waiting), mostConsidered);
    std::ranges::partial_sort(m_waiting, front, std::bind_front(goesBefore, std::cref(diagnosis.snapshot())));
    m_waiting.erase(front, m_waiting.end());
}

Successors::Room Successors::roomLeftBy(const Job &idle) const
{
    std::vector<const PodRecord *> idlePods = idle.pods;
    std::erase_if(idlePods, [this](const PodRecord *pod) {
        return pod->phase == PodPhase::Ended || !m_diagnosis.snapshot().trends.idlePods.contains(pod->uid);
    });
    QSet<QString> nodes;
    for (const PodRecord *pod : idlePods)
        nodes.insert(pod->node);
    Room room{.space = m_diagnosis.space().restrictedTo(nodes)};
    if (const QueueEntry *entry = idle.entries.value(0); entry && entry->holdsQuota)
        room.entry = entry;
    for (const PodRecord *pod : idlePods)
        room.space.release(*pod);
    room.gpus = idle.gpusHeld.value_or(0);
    if (room.entry && !room.entry->reserved.isEmpty()) {
        room.tree = m_diagnosis.queues().domainOf(*room.entry).tree;
        room.tree->release(m_diagnosis.queues().queueOf(*room.entry), room.entry->reserved);
    }
    return room;
}

bool Successors::start(const ExaminedJob &examined, Room &room) const
{
    const Job &job = *examined.job;
    const Queues &queues = m_diagnosis.queues();
    const QueueEntry *entry = job.waitingEntry();
    if (entry &&
        (job.size->gpus > room.gpus || !room.entry || room.entry->scheduler != entry->scheduler ||
         !queues.domainOf(*entry).tree.sharesQuota(queues.queueOf(*room.entry), queues.queueOf(*entry))))
        return false;
    // Quota that a gang scheduler holds back is not known to come free.
    if (!entry && examined.waiting->stage == Stage::Quota)
        return false;

    // Taints are ignored for a queued job, since a flavor may add tolerations on admission.
    const Demand demand = gpuPodsAwaitedBy(job, room.space);
    NodeSpace space = room.space;
    if (demand.empty() || std::ranges::any_of(demand, hasUncountedAsk) ||
        space.place(demand, entry ? Taints::Ignored : Taints::Respected) < podCountOf(demand))
        return false;
    if (entry && room.tree) {
        const Queues::Domain &domain = queues.domainOf(*entry);
        const Decision decision =
            domain.rules->decide({*entry, job.demandOf(*entry)}, m_diagnosis.situationOf(domain, *room.tree));
        if (!decision.reasons.empty())
            return false;
        room.tree->reserve(queues.queueOf(*entry), decision.use.value_or(QuotaUse()));
    }
    if (entry)
        room.gpus -= job.size->gpus.value_or(0);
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
