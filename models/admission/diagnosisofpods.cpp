// The part of a Diagnosis that follows a job once no queue holds it back.

#include "models/admission/diagnosis.h"
#include "models/admission/startupobstacles.h"
#include "models/support/limits.h"

namespace batchscope {
namespace {

Demand podSetsOf(const std::vector<UnplacedPods> &unplaced)
{
    Demand demand;
    for (const UnplacedPods &pods : unplaced)
        demand.push_back(pods.set);
    return demand;
}

struct GangProgress {
    Demand unplaced;
    qint64 underWay = 0; ///< The gang's pods that have a node, or have succeeded.
    qint64 gated = 0;    ///< The gang's pods that exist, but are missing from `unplaced` because of a gate.
};

/// Leaves out gated pods, since a scheduler does not see them.
GangProgress progressOf(const GangPods &gang, const NodeSpace &space)
{
    std::vector<const PodRecord *> pods;
    std::ranges::copy_if(gang.pods, std::back_inserter(pods),
                         [](const PodRecord *pod) { return pod->waiting && pod->waiting->gates.isEmpty(); });
    std::ranges::sort(pods, {}, &PodRecord::name);
    return {podSetsOf(groupUnplaced(pods, space)), gang.placed + gang.succeeded,
            std::ranges::count_if(gang.pods, [](const PodRecord *pod) {
                return pod->waiting && !pod->waiting->gates.isEmpty();
            })};
}

bool lacksPods(const Job &job)
{
    return job.knowsPods && job.role() != MultiKueueRole::Original &&
           !job.record->framework->isMadeOfPods() && job.activePods < podCountOf(job.size->demand);
}

/// Merges reasons that agree in cause, resource, amounts and detail, and puts the most lasting first. It
/// keeps at most `limits::reasonsPerJob`.
void mergeAlike(std::vector<Reason> &reasons)
{
    std::ranges::stable_sort(reasons, {}, &Reason::cause);
    std::vector<Reason> merged;
    for (Reason &reason : reasons) {
        const auto same = std::ranges::find_if(merged, [&](const Reason &one) {
            return one.cause == reason.cause && one.resource == reason.resource &&
                   one.asked == reason.asked && one.available == reason.available &&
                   one.detail == reason.detail;
        });
        if (same != merged.end())
            same->pods += reason.pods;
        else if (std::ssize(merged) < limits::reasonsPerJob)
            merged.push_back(std::move(reason));
    }
    reasons = std::move(merged);
}

/// Whether the reason may be only a side effect of a lack of quota. A scheduler leaves pods unplaced while
/// their queue is short of quota, which hides whether they have room.
bool mayFollowFromQuota(const Reason &reason)
{
    return reason.cause == Cause::NoRoom || reason.code() == ReasonCode::Other ||
           reason.cause == Cause::GangDoesNotFit;
}

std::optional<Timestamp> earliestWaitOf(const Job &job, Stage stage)
{
    std::optional<Timestamp> earliest;
    for (const PodRecord *pod : job.waitingPods) {
        const std::optional<Timestamp> own = pod->node.isEmpty() ? pod->waiting->since : pod->started;
        const std::optional<Timestamp> since = own ? own : pod->created;
        if (pod->node.isEmpty() == (stage != Stage::Startup) && since && (!earliest || since < earliest))
            earliest = since;
    }
    return earliest;
}

std::optional<Timestamp> notReadySince(const Snapshot &snapshot, const QString &node)
{
    const QList<NodeCondition> &conditions = snapshot.nodes.totals().byName.value(node)->conditions;
    const auto ready = std::ranges::find(conditions, u"Ready"_s, &NodeCondition::type);
    return ready == conditions.end() ? std::nullopt : ready->since;
}

} // namespace

std::optional<Waiting> Diagnosis::examinePods(const Job &job) const
{
    if (job.waitingPods.empty() && !lacksPods(job) && !m_stranded.contains(&job))
        return std::nullopt;
    const std::vector<UnplacedPods> unplaced = groupUnplaced(job.waitingPods, m_space);
    Waiting waiting{.stage = Stage::Scheduling};
    for (const QueueEntry *entry : job.entries) {
        if (entry->scheduler.hasQueues || waiting.queue.scheduler.name.isEmpty())
            waiting.queue = {entry->scheduler, m_queues.queueOf(*entry)};
    }
    addPodsWithoutNode(waiting, job, unplaced);
    addMissingPods(waiting, job);
    addGang(waiting, job, unplaced);
    mergeAlike(waiting.reasons);
    std::vector<const PodRecord *> notAtWork = m_stranded.value(&job);
    std::ranges::copy(job.waitingPods, std::back_inserter(notAtWork));
    waiting.later = findStartupObstacles(notAtWork, m_snapshot);

    Decision quota = decideGangQuota(job, unplaced);
    waiting.unread = quota.unread;
    if (!quota.reasons.empty()) {
        std::erase_if(waiting.reasons, mayFollowFromQuota);
        waiting.later.insert(waiting.later.begin(), waiting.reasons.begin(), waiting.reasons.end());
        waiting.stage = quota.stage;
        waiting.reasons = std::move(quota.reasons);
    } else if (waiting.reasons.empty()) {
        waiting.stage = Stage::Startup;
        waiting.reasons = std::exchange(waiting.later, {});
    }
    if (waiting.reasons.empty())
        return std::nullopt;
    // A pod that is only starting is no further obstacle.
    std::erase_if(waiting.later, [](const Reason &one) { return one.cause == Cause::Initializing; });
    if (const std::optional<Timestamp> since = earliestWaitOf(job, waiting.stage))
        waiting.since = since;
    if (waiting.reasons.front().cause == Cause::NodeLost)
        waiting.since = std::max(waiting.since, notReadySince(m_snapshot, waiting.reasons.front().place));
    noteUnread(waiting, job);
    noteUnreadClaims(waiting, unplaced);
    return waiting;
}

/// While one part of a job waits in a queue, the pods of its other parts may be stuck further on.
void Diagnosis::addAdmittedPods(Waiting &waiting, const Job &job) const
{
    const std::optional<Waiting> ofPods = examinePods(job);
    if (!ofPods)
        return;
    // The waiting part's own pods are gated or not yet made.
    const auto isAnotherObstacle = [&](const Reason &one) {
        return stageOf(one.cause) > waiting.stage && one.cause != Cause::Gated &&
               one.cause != Cause::NoPodsYet && one.cause != Cause::Initializing && !waiting.has(one.cause);
    };
    std::vector<Reason> found;
    std::ranges::copy_if(ofPods->reasons, std::back_inserter(found), isAnotherObstacle);
    std::ranges::copy_if(ofPods->later, std::back_inserter(found), isAnotherObstacle);
    std::ranges::move(found, std::back_inserter(waiting.later));
}

/// Whether quota holds back the unplaced pods of an admitted gang. A gang scheduler may admit a job, and
/// still hold its pods to the queue's quota.
Decision Diagnosis::decideGangQuota(const Job &job, const std::vector<UnplacedPods> &unplaced) const
{
    const QueueEntry *gang = job.entryAt(Gate::Pods);
    if (!gang || !gang->holdsQuota || unplaced.empty())
        return {};
    const Demand demand = podSetsOf(unplaced);
    const Queues::Domain &domain = m_queues.domainOf(*gang);
    return domain.rules->decide({*gang, demand, job.activePods - podCountOf(demand)},
                                situationOf(domain, domain.tree));
}

void Diagnosis::addPodsWithoutNode(Waiting &waiting, const Job &job,
                                   const std::vector<UnplacedPods> &unplaced) const
{
    std::optional<Cause> quotedCause;
    for (const UnplacedPods &pods : unplaced) {
        std::vector<Reason> reasons = findObstacles(pods, m_space);
        const PodWait &wait = *pods.first->waiting;
        const Cause cause = std::ranges::min(reasons, {}, &Reason::cause).cause;
        if (wait.gates.isEmpty() && !wait.message.isEmpty() && (!quotedCause || cause < quotedCause)) {
            quotedCause = cause;
            waiting.quote = {Quote::From::PodScheduler, wait.message};
        }
        std::ranges::move(reasons, std::back_inserter(waiting.reasons));
    }
    if (const QueueEntry *gang = job.entryAt(Gate::Pods); gang && !unplaced.empty() && !quotedCause)
        waiting.quote = {Quote::From::QueueScheduler, gang->message};
}

void Diagnosis::addGang(Waiting &waiting, const Job &job, const std::vector<UnplacedPods> &unplaced) const
{
    const QueueEntry *entry = job.entryAt(Gate::Pods);
    if (!entry || unplaced.empty())
        return;

    const auto [demand, underWay, gated] =
        entry->gang.members
            ? progressOf(*entry->gang.members, m_space)
            : GangProgress{podSetsOf(unplaced),
                           m_snapshot.pods.totals().succeededByOwner.value(entry->owners.value(0)).count +
                               job.activePods - podCountOf(podSetsOf(unplaced))};
    const qint64 needed = entry->gang.leastPods - underWay;
    const auto isUnexplained = [](const Reason &one) {
        return one.cause == Cause::Unscheduled || one.cause == Cause::NotTried ||
               (one.cause == Cause::UnallocatedClaim && one.asked && one.available >= one.asked);
    };

    // A job that is told of its gates need not also be told that those pods are missing.
    const bool isGated = std::ranges::count(waiting.reasons, Cause::Gated, &Reason::cause) > 0;
    const qint64 waitingPods = podCountOf(demand) + (isGated ? gated : 0);
    std::optional<Reason> reason;
    if (entry->gang.isMissing)
        reason = {.cause = Cause::GangMissing, .detail = entry->name};
    else if (needed > waitingPods)
        reason = {
            .cause = Cause::GangLacksPods, .pods = entry->gang.leastPods, .count = underWay + waitingPods};
    else if (needed > 1 && needed <= podCountOf(demand) &&
             std::ranges::any_of(waiting.reasons, isUnexplained))
        reason = findGangMisfit(demand, needed, m_space);
    if (!reason)
        return;
    std::erase_if(waiting.reasons, isUnexplained);
    if (waiting.reasons.empty() && !entry->message.isEmpty())
        waiting.quote = {Quote::From::QueueScheduler, entry->message};
    waiting.reasons.push_back(*reason);
}

void Diagnosis::notePodsOnLostNodes()
{
    for (const auto &node : m_snapshot.nodes.records()) {
        if (node->ready != false)
            continue;
        for (const PodRecord *pod : m_snapshot.pods.totals().on(node->name).residents) {
            if (const Job *job = pod->waiting || pod->isTerminating ? nullptr : m_jobs.ownerOf(*pod))
                m_stranded[job].push_back(pod);
        }
    }
    for (std::vector<const PodRecord *> &pods : m_stranded)
        std::ranges::sort(pods, {}, &PodRecord::name);
}

void Diagnosis::notePodsOfRefused()
{
    m_refused.remove(nullptr);
    for (auto [job, refusals] : m_refused.asKeyValueRange()) {
        for (const PodRecord *pod : job->pods) {
            refusals.succeededPods += pod->phase == PodPhase::Ended && !pod->failed ? 1 : 0;
            refusals.newestPod = std::max(refusals.newestPod, pod->created);
        }
    }
}

std::optional<Reason> Diagnosis::findRefusal(const Job &job) const
{
    const EventNotes &events = m_snapshot.events;
    const Refusals refusals = m_refused.value(&job);
    std::optional<EventNotes::Note> latest;
    for (const Uid &object : refusals.objects) {
        const EventNotes::Note note = events.refusedCreations.value(object);
        if (!latest || note.at > latest->at)
            latest = note;
    }
    if (job.record->framework->kind == "Deployment" &&
        events.refusedInDeployments.contains(job.record->qualifiedName()))
        latest = events.refusedInDeployments[job.record->qualifiedName()];
    // Ignore a refusal that is older than the newest pod of a job that has started. An event lasts for an
    // hour, and a controller that is still refused renews it. The pods that the job seems to lack may have
    // succeeded and been deleted.
    if (!latest || (job.state != JobState::Pending && latest->at && latest->at < refusals.newestPod))
        return std::nullopt;

    // If pods that succeeded account for all the missing ones, the refusal counts only if it is newer than
    // every pod.
    const qint64 missing = podCountOf(job.size->demand) - job.activePods - refusals.succeededPods;
    if (missing <= 0 && (!refusals.newestPod || latest->at <= refusals.newestPod))
        return std::nullopt;
    return Reason{.cause = Cause::CreationRefused,
                  .quoted = latest->message,
                  .pods = refusals.succeededPods > 0 ? 0 : missing};
}

void Diagnosis::addMissingPods(Waiting &waiting, const Job &job) const
{
    if (!lacksPods(job))
        return;
    const QueueEntry *entry = job.entryAt(Gate::Job);
    const std::optional<Timestamp> releasedAt =
        std::max({job.record->created, job.record->started, entry ? entry->admittedAt : std::nullopt});
    // A job's operator needs a moment to make the first pod, so a short delay is not reported.
    constexpr Duration usualDelay = 2min;
    const bool isOverdue = m_now - releasedAt.value_or(m_now) > usualDelay;
    const bool isUnread = m_snapshot.events.unreadNamespaces.contains(job.record->namespaceName);

    if (const std::optional<Reason> refusal = findRefusal(job))
        waiting.reasons.push_back(*refusal);
    else if (job.state == JobState::Pending && job.activePods == 0 && (isOverdue || isUnread))
        waiting.reasons.push_back({Cause::NoPodsYet});
    waiting.since = releasedAt;
}

bool Diagnosis::needsEvents(const ExaminedJob &examined) const
{
    const Job &job = *examined.job;
    const bool isReleased =
        job.state == JobState::Pending || job.state == JobState::Running || job.state == JobState::Restarting;
    if (!isReleased || job.waitingEntry())
        return false;
    const auto eventsMayTell = [](const Reason &reason) {
        return reason.cause == Cause::Unscheduled || reason.code() == ReasonCode::UnallocatedClaim ||
               reason.code() == ReasonCode::InsufficientResource ||
               reason.code() == ReasonCode::NoMatchingNode || reason.code() == ReasonCode::GangIncomplete;
    };
    const auto lacksSandbox = [](const PodRecord *pod) {
        return !pod->node.isEmpty() && !pod->waiting->hasSandbox && pod->waiting->container.isEmpty();
    };
    return lacksPods(job) || std::ranges::any_of(job.waitingPods, lacksSandbox) ||
           (examined.waiting && std::ranges::any_of(examined.waiting->reasons, eventsMayTell));
}

void Diagnosis::noteUnreadClaims(Waiting &waiting, const std::vector<UnplacedPods> &unplaced) const
{
    for (const UnplacedPods &pods : unplaced) {
        if (pods.gap && !pods.gap->isMissing)
            waiting.unread.append(pods.gap->source());
    }
    if (waiting.has(Cause::UnallocatedClaim) && !knowsAllClaims(m_snapshot))
        waiting.unread.append(sources::claims);
    waiting.unread.removeDuplicates();
}

void Diagnosis::noteUnread(Waiting &waiting, const Job &job) const
{
    for (const QueueEntry *entry : job.entries) {
        const QLatin1StringView source = m_queues.domainOf(*entry).state->info.entrySource;
        if (!entry->gang.isUnseen || waiting.stage != Stage::Scheduling ||
            m_snapshot.source(source).knows(entry->namespaceName))
            continue;
        waiting.unread.append(source);
        waiting.mayBeQueued = entry->scheduler.hasQueues && entry->gang.members->placed == 0;
    }
    if (waiting.stage == Stage::Scheduling && !m_space.knowsFree())
        waiting.unread.append(m_space.knowsNodes() ? sources::pods : sources::nodes);
    if (m_snapshot.events.unreadNamespaces.contains(job.record->namespaceName) &&
        needsEvents({&job, &waiting}))
        waiting.unread.append(sources::events);
}

} // namespace batchscope
