#include "models/admission/diagnosis.h"

namespace batchscope {
namespace {

Cause causeOfHold(Hold hold)
{
    return hold == Hold::OnHold  ? Cause::OnHold
           : hold == Hold::Gated ? Cause::AdmissionGated
                                 : Cause::Deactivated;
}

/// The reason for a pod group that lacks some of its pods. Its pods stay gated, and it has no entry, until
/// all of them exist.
std::optional<Reason> findMissingMembers(const Job &job)
{
    if (!job.record->framework->isMadeOfPods() || job.entryAt(Gate::Job) || job.waitingPods.empty() ||
        !job.waitingPods.front()->rare->queueing)
        return std::nullopt;
    const qint64 size = job.waitingPods.front()->rare->queueing->groupSize;
    if (job.activePods >= size)
        return std::nullopt;
    return Reason{.cause = Cause::GangLacksPods, .pods = size, .count = job.activePods};
}

} // namespace

std::optional<Reason> whyNeverQueued(const Job &job, const Snapshot &snapshot)
{
    const JobRecord &record = *job.record;
    const QString &integration = record.framework->integration;
    if (job.managed != false || job.isInQueue() || record.queueLabel.isEmpty() || integration.isEmpty())
        return std::nullopt;
    if (snapshot.isEnabled(integration) == false) {
        const bool isInstalled = snapshot.managedJobsSource().state != SourceState::Absent;
        return Reason{.cause = isInstalled ? Cause::IntegrationDisabled : Cause::ManagerMissing,
                      .subject = record.queueLabel,
                      .detail = integration};
    }
    if (snapshot.managesNamespace(record.namespaceName) == false)
        return Reason{
            .cause = Cause::NamespaceUnmanaged, .subject = record.queueLabel, .place = record.namespaceName};
    return std::nullopt;
}

Diagnosis::Diagnosis(const Snapshot &snapshot, const JobIndex &jobs, Timestamp now)
    : Diagnosis(snapshot, jobs, now, NodeSpace(snapshot))
{
}

Diagnosis::Diagnosis(const Snapshot &snapshot, const JobIndex &jobs, Timestamp now, NodeSpace space)
    : m_snapshot(snapshot),
      m_jobs(jobs),
      m_now(now),
      m_queues(snapshot),
      m_space(std::move(space)),
      m_autoscalers(snapshot, now)
{
    noteLines();
    for (const auto &[object, note] : snapshot.events.refusedCreations.asKeyValueRange())
        m_refused[jobs.ownerOf(object)].objects.append(object);
    notePromises();
    notePodsOfRefused();
    notePodsOnLostNodes();
}

Diagnosis Diagnosis::after(Queues queues, NodeSpace space,
                           const std::vector<const QueueEntry *> &inLine) const
{
    Diagnosis later = *this;
    later.m_queues = std::move(queues);
    later.m_space = std::move(space);
    later.m_lines = {};
    later.m_unordered.clear();
    for (const Queues::Domain &domain : later.m_queues.domains()) {
        std::vector<const QueueEntry *> own = inLine;
        std::erase_if(own,
                      [&](const QueueEntry *entry) { return entry->scheduler != domain.state->info.id; });
        later.m_lines.add(*domain.rules, later.situationOf(domain, domain.tree), own);
    }
    return later;
}

void Diagnosis::noteLines()
{
    const auto add = [this](const QSet<const QueueEntry *> &entries) {
        const QueueEntry &any = **entries.begin();
        m_unordered[{any.scheduler, m_queues.queueOf(any)}].append(entries);
    };
    for (const SchedulerState &scheduler : m_snapshot.schedulers)
        std::ranges::for_each(scheduler.entries.totals().inLine, add);
    // A job has one place, however many gangs it has.
    for (const Job *job : m_jobs.queuedGangs()) {
        const QueueEntry *entry = job->waitingEntry();
        if (!m_queues.domainOf(*entry).state->gangs.records().isEmpty())
            add({entry});
    }
}

QueueLines::Place Diagnosis::placeOf(const QueueEntry &entry) const
{
    if (QueueLines::Place known = m_lines.placeOf(entry); !known.queue.isEmpty() || !entry.waitsInLine())
        return known;
    std::vector<const QueueEntry *> line;
    for (const QSet<const QueueEntry *> &entries :
         m_unordered.take({entry.scheduler, m_queues.queueOf(entry)}))
        line.insert(line.end(), entries.begin(), entries.end());
    const Queues::Domain &domain = m_queues.domainOf(entry);
    m_lines.add(*domain.rules, situationOf(domain, domain.tree), line);
    return m_lines.placeOf(entry);
}

void Diagnosis::notePromises()
{
    for (const SchedulerState &scheduler : m_snapshot.schedulers) {
        for (const QueueEntry *entry : scheduler.entries.totals().awaitingNodes)
            m_queues.promise(*entry, promisedTo(*entry));
    }
}

ResourceList Diagnosis::promisedTo(const QueueEntry &entry) const
{
    if (!entry.gang.awaitsNodes)
        return {};
    // Nothing is kept for a pod that is gated, and a pod that has a node counts as use.
    ResourceList promised = entry.gang.leastResources;
    const Job *job = m_jobs.ownerOf(entry.owners.value(0));
    if (!job)
        return promised;
    for (const PodRecord *pod : job->waitingPods) {
        if (pod->node.isEmpty() && pod->waiting->gates.isEmpty())
            continue;
        for (const auto &[resource, amount] : pod->requests)
            promised.set(resource, std::max(promised[resource] - amount, Quantity()));
    }
    return promised;
}

Situation Diagnosis::situationOf(const Queues::Domain &domain, const QueueTree &tree) const
{
    return {m_snapshot, *domain.state, tree, m_space, m_now};
}

std::shared_ptr<const Waiting> Diagnosis::examine(const Job &job) const
{
    if (isFinished(job.state) || job.state == JobState::Unknown)
        return nullptr;
    std::optional<Waiting> waiting = findWait(job);
    if (!waiting)
        return nullptr;
    if (!waiting->since)
        waiting->since = job.record->created;
    if (waiting->stage != Stage::Configuration && waiting->stage != Stage::Startup)
        addProspect(*waiting, job);
    waiting->forecast = forecastOf(job, waiting->stage);
    return std::make_shared<const Waiting>(std::move(*waiting));
}

std::shared_ptr<const Forecast> Diagnosis::forecastOf(const Job &job, Stage stage) const
{
    // A forecast may be some seconds old, and the job may have gone on since.
    if (!m_snapshot.forecasts || (stage != Stage::Quota && stage != Stage::Scheduling))
        return nullptr;
    return m_snapshot.forecasts->starts.value(job.record->uid);
}

std::optional<Waiting> Diagnosis::findWait(const Job &job) const
{
    if (job.state != JobState::Suspended) {
        const QueueEntry *entry = job.waitingEntry();
        return entry ? examineEntry(job, *entry) : examinePods(job);
    }
    const SchedulerId manager = m_snapshot.manager().info.id;
    if (const QueueEntry *entry = job.entryAt(Gate::Job); entry && entry->state == EntryState::Held) {
        return Waiting{.stage = Stage::Configuration,
                       .since = entry->rare->evictedAt,
                       .reasons = {{causeOfHold(entry->hold)}},
                       .quote = {.text = entry->message},
                       .queue = {manager, m_queues.queueOf(*entry)}};
    }
    if (const std::optional<Reason> reason = whyNeverQueued(job, m_snapshot))
        return Waiting{.stage = Stage::Configuration, .reasons = {*reason}, .queue = {manager}};
    if (const std::optional<Reason> reason = findMissingMembers(job))
        return Waiting{.stage = Stage::Scheduling, .reasons = {*reason}, .queue = {manager}};
    return std::nullopt;
}

Waiting Diagnosis::examineEntry(const Job &job, const QueueEntry &entry) const
{
    const Queues::Domain &domain = m_queues.domainOf(entry);
    const QueueEntry *admitted = &entry == job.waitingPart ? job.entryAt(Gate::Job) : nullptr;
    const Candidate candidate{.entry = entry,
                              .demand = job.demandOf(entry),
                              .replaced =
                                  admitted && admitted->name == entry.rare->replaces ? admitted : nullptr};
    Decision decision = domain.rules->decide(candidate, situationOf(domain, domain.tree));

    Waiting waiting{.stage = decision.stage,
                    .since =
                        entry.holdsQuota ? entry.reservedAt : std::max(entry.queuedAt, entry.rare->evictedAt),
                    .reasons = std::move(decision.reasons),
                    .quote = {.text = entry.message},
                    .queue = {entry.scheduler},
                    .evictionReason = entry.holdsQuota ? QString() : entry.rare->evictionReason,
                    .unread = decision.unread};
    addTurn(waiting, entry);
    if (waiting.stage != Stage::Configuration && job.role() != MultiKueueRole::Original)
        waiting.later = findMisfits(candidate, decision);
    if (&entry == job.waitingPart)
        addAdmittedPods(waiting, job);
    return waiting;
}

/// Adds the entry's queue, its position, and any head of the line that blocks it. An entry with no other
/// reason gets NotAdmitted.
void Diagnosis::addTurn(Waiting &waiting, const QueueEntry &entry) const
{
    const QueueLines::Place place = placeOf(entry);
    waiting.queue.name = place.queue.isEmpty() ? m_queues.queueOf(entry) : place.queue;
    waiting.position = place.position;
    if (!place.position && !place.queue.isEmpty()) {
        const QLatin1StringView positions = m_queues.domainOf(entry).state->info.positionSource;
        const QLatin1StringView entries = m_queues.domainOf(entry).state->info.entrySource;
        const bool seesEveryEntry = m_snapshot.source(entries).coverage == Coverage::All;
        waiting.unread.append(seesEveryEntry        ? sources::priorityClasses
                              : positions.isEmpty() ? entries
                                                    : positions);
    }
    if (waiting.stage == Stage::Quota && place.head && !waiting.has(Cause::BackingOff)) {
        const Job *head = m_jobs.ownerOf(place.head->owners.value(0));
        waiting.reasons.insert(waiting.reasons.begin(), {.cause = Cause::BehindHead,
                                                         .subject = place.queue,
                                                         .detail = head ? head->record->qualifiedName()
                                                                        : place.head->qualifiedName()});
    }
    if (waiting.reasons.empty())
        waiting.reasons.push_back(
            {Cause::NotAdmitted, waiting.queue.name.isEmpty() ? entry.queueName : waiting.queue.name});
}

/// The reasons for the pod sets that would fit no node, even an empty one, whichever flavor they were given.
std::vector<Reason> Diagnosis::findMisfits(const Candidate &candidate, const Decision &decision) const
{
    const Demand &demand = candidate.demand;
    std::vector<Reason> reasons;
    for (qsizetype i = 0; i < std::min(decision.flavors.size(), qsizetype(demand.size())); ++i) {
        const PodSet set = m_space.claims().withClaims(demand[size_t(i)], candidate.entry.namespaceName);
        const Decision::Flavors &flavors = decision.flavors[i];
        Fit closest;
        for (const Placement *added : flavors.placements) {
            Fit fit = set.count > 0 ? m_space.fitWhenEmpty(set, added, flavors.taints) : Fit();
            if (fit.verdict != Fit::Verdict::Never) {
                closest = {};
                break;
            }
            if (closest.shortages.empty() ||
                (!fit.shortages.empty() &&
                 fit.shortages.front().resource == closest.shortages.front().resource &&
                 fit.shortages.front().available > closest.shortages.front().available))
                closest = std::move(fit);
        }
        for (Reason &reason : reasonsIn(closest, set.name, set)) {
            if (reason.cause == Cause::NoNodeSelected && m_space.selectsSomeNode(set))
                reason.cause = Cause::NoNodeOfFlavor;
            reasons.push_back(std::move(reason));
        }
    }
    return reasons;
}

void Diagnosis::addProspect(Waiting &waiting, const Job &job) const
{
    std::optional<NodeProspect> prospect = m_autoscalers.prospectFor(job);
    if (!prospect)
        return;
    if (prospect->outlook == NodeProspect::Outlook::Coming)
        (waiting.stage == Stage::Scheduling ? waiting.reasons : waiting.later)
            .push_back({Cause::NodeMayBeComing});
    if (!prospect->unread.isEmpty())
        waiting.unread.append(prospect->unread);
    // Kueue copies a ProvisioningRequest's message into its admission check, so avoid quoting it twice.
    if (waiting.quote.text.contains(prospect->quoted))
        prospect->quoted.clear();
    waiting.prospect = std::make_shared<const NodeProspect>(*std::move(prospect));
}

} // namespace batchscope
