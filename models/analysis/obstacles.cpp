#include "models/analysis/obstacles.h"

#include "models/admission/amounts.h"
#include "models/devices/holdings.h"
#include "models/support/format.h"

#include <span>

namespace batchscope {
namespace {

using Holdings = QHash<const Job *, Quantity>;

Quantity heldBy(const PodRecord &pod, const ResourceName &resource, const Snapshot &snapshot)
{
    if (resource == ResourceName::podSlots())
        return Quantity::fromUnits(1);
    if (resource.isWholeGpu() && pod.shares() &&
        (resource.isDeviceClass() || pod.requests[resource] == Quantity()))
        return Quantity::fromDouble(cardsOf(pod, snapshot).value_or(0));
    Quantity held = pod.requests[resource];
    for (const ClaimRecord *claim : allocatedClaimsOf(pod, snapshot)) {
        held += Quantity::fromUnits(std::ranges::count_if(claim->devices, [&](const AllocatedDevice &one) {
            return one.request && one.request->deviceClass == resource.text();
        }));
    }
    return held;
}

class ObstacleList
{
public:
    ObstacleList(const ExaminedJob &examined, const Diagnosis &diagnosis)
        : m_job(*examined.job),
          m_waiting(*examined.waiting),
          m_diagnosis(diagnosis),
          m_jobs(diagnosis.jobs()),
          m_snapshot(diagnosis.snapshot())
    {
    }

    std::vector<Obstacle> gather();

private:
    void add(const Obstacle &obstacle);
    void addQueue(const QString &name, const QString &role);
    void addNode(const QString &name, const QString &role);
    void addLargestHolders(const Holdings &holdings, const ResourceName &resource, const QString &where);
    void addQuotaHolders(const QString &queue, const Reason &reason, const ResourceName &resource);
    void addNodeHolders(const QString &node, const ResourceName &resource);
    void addCrowdedNodes();
    void addFor(const Reason &reason);

    const Job &m_job;
    const Waiting &m_waiting;
    const Diagnosis &m_diagnosis;
    const JobIndex &m_jobs;
    const Snapshot &m_snapshot;
    std::vector<Obstacle> m_obstacles;
};

void ObstacleList::add(const Obstacle &obstacle)
{
    const auto isSame = [&](const Obstacle &one) {
        return one.kind == obstacle.kind && one.name == obstacle.name && one.uid == obstacle.uid;
    };
    if (std::ranges::none_of(m_obstacles, isSame))
        m_obstacles.push_back(obstacle);
}

void ObstacleList::addQueue(const QString &name, const QString &role)
{
    const auto hasIt = [&](const Queues::Domain &domain) {
        return domain.state->info.id == m_waiting.queue.scheduler &&
               (domain.tree.queue(name) || !domain.tree.knowsAllQueues());
    };
    if (!name.isEmpty() && std::ranges::any_of(m_diagnosis.queues().domains(), hasIt))
        add({.kind = Obstacle::Kind::Queue,
             .name = name,
             .scheduler = m_waiting.queue.scheduler,
             .role = role});
}

void ObstacleList::addNode(const QString &name, const QString &role)
{
    if (const NodeRecord *node = m_snapshot.nodes.totals().byName.value(name))
        add({.kind = Obstacle::Kind::Node, .name = name, .uid = node->uid, .role = role});
}

void ObstacleList::addLargestHolders(const Holdings &holdings, const ResourceName &resource,
                                     const QString &where)
{
    constexpr qsizetype mostNamed = 5;
    QList<const Job *> holders = holdings.keys();
    holders.removeIf([&](const Job *job) { return !job || job == &m_job || holdings[job] <= Quantity(); });
    std::ranges::sort(holders, {}, [&](const Job *job) {
        return std::pair(Quantity() - holdings[job], job->record->name);
    });
    for (const Job *job : holders.first(std::min(holders.size(), mostNamed))) {
        add({.kind = Obstacle::Kind::Job,
             .name = job->record->qualifiedName(),
             .uid = job->record->uid,
             .role = tr("Holds %1 %2").arg(describeAmount(resource, holdings[job]), where)});
    }
}

void ObstacleList::addQuotaHolders(const QString &queue, const Reason &reason, const ResourceName &resource)
{
    const Queues &queues = m_diagnosis.queues();
    const bool isOfWholeCluster = reason.cause == Cause::Overcommitted;
    const auto isInQueue = [&](const QueueEntry &entry) {
        if (!entry.holdsQuota || entry.scheduler != m_waiting.queue.scheduler)
            return false;
        // The queues of a gang scheduler count what the queues below them hold.
        const QString own = queues.queueOf(entry);
        return own == queue ||
               (entry.scheduler.gate == Gate::Pods && queues.domainOf(entry).tree.above(own).contains(queue));
    };
    Holdings holdings;
    if (m_waiting.queue.scheduler.gate == Gate::Job) {
        for (const auto &entry : m_snapshot.manager().entries.records()) {
            if (isInQueue(*entry))
                holdings[m_jobs.ownerOf(entry->owners.value(0))] +=
                    entry->reserved.value(reason.place)[resource];
        }
    } else {
        const auto counts = [&](const Job *job) {
            const QueueEntry *gang = job ? job->entryAt(Gate::Pods) : nullptr;
            return isOfWholeCluster || (gang && isInQueue(*gang));
        };
        for (const auto &pod : m_snapshot.pods.records()) {
            const Job *job = m_jobs.ownerOf(*pod);
            if (!pod->node.isEmpty() && pod->phase != PodPhase::Ended && counts(job))
                holdings[job] += heldBy(*pod, resource, m_snapshot);
        }
        for (const Job *job : m_jobs.jobs()) {
            const QueueEntry *gang = job->entryAt(Gate::Pods);
            if (reason.promised > Quantity() && gang && counts(job))
                holdings[job] += m_diagnosis.promisedTo(*gang)[resource];
        }
    }
    addLargestHolders(holdings, resource,
                      isOfWholeCluster ? tr("in the cluster") : tr("in the queue %1").arg(queue));
}

void ObstacleList::addNodeHolders(const QString &node, const ResourceName &resource)
{
    Holdings holdings;
    for (const PodRecord *pod : m_snapshot.pods.totals().on(node).residents)
        holdings[m_jobs.ownerOf(*pod)] += heldBy(*pod, resource, m_snapshot);
    addLargestHolders(holdings, resource, tr("on %1").arg(node));
}

/// A gang has no one best node, so this names those on which its largest pods come closest to more room.
void ObstacleList::addCrowdedNodes()
{
    constexpr size_t mostNamed = 3;
    const std::vector<UnplacedPods> unplaced = groupUnplaced(m_job.waitingPods, m_diagnosis.space());
    // The pods that lack room may be those of another job in its gang.
    if (unplaced.empty())
        return;
    const PodSet &largest = std::ranges::max_element(unplaced, {}, [](const UnplacedPods &pods) {
                                return bulkOf(pods.set);
                            })->set;
    const std::vector<CrowdedNode> nodes = m_diagnosis.space().crowdedFor(largest);
    for (const CrowdedNode &node : std::span(nodes).first(std::min(nodes.size(), mostNamed))) {
        addNode(node.name, tr("Has room for %1 of its pods, and for %2 when it is empty")
                               .arg(formatCount(node.room), formatCount(node.roomWhenEmpty)));
        addNodeHolders(node.name, node.resource);
    }
}

void ObstacleList::addFor(const Reason &reason)
{
    const bool isOfQuota =
        reason.code() == ReasonCode::InsufficientQuota || reason.code() == ReasonCode::ExceedsQuota;
    // Where the job's own queue is unknown, the reason names only its local queue.
    if (isOfQuota && !m_waiting.queue.name.isEmpty())
        addQueue(reason.subject, tr("Limits the queues below it"));
    if (reason.code() == ReasonCode::InsufficientQuota && reason.resource) {
        const QString borrower = reason.loan ? reason.loan->borrowers.first() : QString();
        addQueue(borrower, tr("Borrows its queue's quota"));
        addQuotaHolders(reason.subject, reason, *reason.resource);
        if (!borrower.isEmpty())
            addQuotaHolders(borrower, reason, *reason.resource);
    }
    if ((reason.cause == Cause::NoRoom || reason.cause == Cause::PodTooLarge) && reason.resource &&
        reason.available) {
        const QString amount = describeAmount(*reason.resource, *reason.available);
        const bool isForNow = reason.cause == Cause::NoRoom;
        addNode(reason.place, (isForNow ? tr("The best node that it may use, with %1 free")
                                        : tr("The best node that it may use, with %1 in all"))
                                  .arg(amount));
        if (isForNow)
            addNodeHolders(reason.place, *reason.resource);
    }
    if (reason.cause == Cause::GangDoesNotFit)
        addCrowdedNodes();
    if (stageOf(reason.cause) == Stage::Startup || reason.cause == Cause::Nominated)
        addNode(reason.place, tr("The node of its pod %1").arg(reason.subject));
}

std::vector<Obstacle> ObstacleList::gather()
{
    // The job manager's queue is no obstacle once it has admitted the job. A gang scheduler's queue still
    // limits the placing of pods.
    if (m_waiting.stage < Stage::Scheduling ||
        (m_waiting.stage == Stage::Scheduling && m_waiting.queue.scheduler.gate == Gate::Pods))
        addQueue(m_waiting.queue.name,
                 m_waiting.position
                     ? tr("Its queue, in which it is at position %1").arg(formatCount(m_waiting.position))
                     : tr("Its queue"));
    const QueueEntry *entry = m_job.waitingEntry();
    const QueueEntry *head =
        entry && m_waiting.has(Cause::BehindHead) ? m_diagnosis.placeOf(*entry).head : nullptr;
    if (const Job *ahead = head ? m_jobs.ownerOf(head->owners.value(0)) : nullptr)
        add({.kind = Obstacle::Kind::Job,
             .name = ahead->record->qualifiedName(),
             .uid = ahead->record->uid,
             .role = tr("At the head of its queue")});
    for (const std::vector<Reason> *reasons : {&m_waiting.reasons, &m_waiting.later}) {
        for (const Reason &reason : *reasons)
            addFor(reason);
    }
    std::ranges::stable_sort(m_obstacles, {}, &Obstacle::kind);
    return m_obstacles;
}

} // namespace

Drilldown Obstacle::link() const
{
    if (kind == Kind::Queue)
        return Drilldown::toQueue({scheduler, name});
    return kind == Kind::Node ? Drilldown::toNode(name) : Drilldown::toJob(uid, name);
}

QString keyOf(Obstacle::Kind kind)
{
    return std::array{u"queue"_s, u"node"_s, u"job"_s}.at(size_t(kind));
}

std::vector<Obstacle> obstaclesOf(const ExaminedJob &examined, const Diagnosis &diagnosis)
{
    return examined.waiting ? ObstacleList(examined, diagnosis).gather() : std::vector<Obstacle>();
}

} // namespace batchscope
