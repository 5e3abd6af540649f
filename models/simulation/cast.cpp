#include "models/simulation/cast.h"

namespace batchscope {

namespace {

const Identity &identityOf(const Contender &contender)
{
    if (contender.entry)
        return *contender.entry;
    return contender.job ? static_cast<const Identity &>(*contender.job->record)
                         : *contender.residents.front();
}

bool takesPart(const Job &job)
{
    return !isFinished(job.state) && job.state != JobState::Unknown;
}

/// The pods of a gang that waits, or that has only just been let in, may not exist yet.
bool lacksItsPods(const Contender &contender)
{
    const Job &job = *contender.job;
    const bool awaitsGang =
        contender.gang && (contender.gang->state == EntryState::Waiting || contender.gang->gang.awaitsNodes);
    return job.activePods == 0 && job.state != JobState::Suspended && (contender.isNew || awaitsGang);
}

void notePodOf(Contender &contender, const PodRecord &pod)
{
    if (pod.isResident())
        contender.residents.push_back(&pod);
    contender.underWay +=
        (pod.isResident() && !pod.isTerminating) || (pod.phase == PodPhase::Ended && !pod.failed) ? 1 : 0;
    // Pods that ended before its admission belong to an earlier attempt.
    const bool isOfAttempt =
        pod.isResident() || !contender.entry || pod.started >= contender.entry->reservedAt;
    if (pod.started && isOfAttempt)
        contender.startedAt = std::min(contender.startedAt.value_or(*pod.started), *pod.started);
}

} // namespace

const QString &Contender::namespaceName() const
{
    return identityOf(*this).namespaceName;
}

Cast::Cast(const Diagnosis &diagnosis, const CastChanges &changes) : m_diagnosis(diagnosis)
{
    m_contenders.reserve(std::max(diagnosis.jobs().jobs().size(),
                                  size_t(diagnosis.snapshot().manager().entries.records().size())));
    addEntries();
    addOtherJobs();
    for (const Uid &uid : changes.newJobs) {
        const Job *job = diagnosis.jobs().ownerOf(uid);
        if (const auto part = m_mainParts.constFind(job); part != m_mainParts.cend())
            m_contenders[*part].isNew = true;
    }
    addPods(changes);
    settleOrder(changes);
}

QList<int> Cast::partsOf(const Uid &job) const
{
    const auto parts = std::ranges::equal_range(m_byJob, job, {}, std::bind_front(&Cast::jobOf, this));
    return {parts.begin(), parts.end()};
}

bool Cast::seesRivalsOf(int contender) const
{
    const Contender &one = (*this)[contender];
    const QueueEntry *entry = one.entry ? one.entry : one.gang;
    return !entry || m_diagnosis.snapshot()
                             .source(m_diagnosis.queues().domainOf(*entry).state->info.entrySource)
                             .coverage == Coverage::All;
}

void Cast::addEntries()
{
    for (const auto &record : m_diagnosis.snapshot().manager().entries.records()) {
        const QueueEntry *entry = record.get();
        if (!entry->holdsQuota && entry->state != EntryState::Waiting)
            continue;
        const Job *job = m_diagnosis.jobs().ownerOf(entry->owners.value(0));
        if (job && (job->entryAt(Gate::Job) == entry || !m_mainParts.contains(job)))
            m_mainParts.insert(job, m_contenders.size());
        for (const Uid &owner : entry->owners) {
            if (job && owner != job->record->uid)
                m_byPod.insert(owner, m_contenders.size());
        }
        m_contenders.push_back({.job = job,
                                .entry = entry,
                                .gang = job ? job->entryAt(Gate::Pods) : nullptr,
                                .queue = {entry->scheduler, m_diagnosis.queues().queueOf(*entry)},
                                .priority = entry->priority});
    }
}

void Cast::addOtherJobs()
{
    for (const Job *job : m_diagnosis.jobs().jobs()) {
        if (!takesPart(*job) || m_mainParts.contains(job))
            continue;
        m_mainParts.insert(job, m_contenders.size());
        const QueueEntry *gang = job->entryAt(Gate::Pods);
        m_contenders.push_back(
            {.job = job,
             .gang = gang,
             .queue = gang ? QueueId{gang->scheduler, m_diagnosis.queues().queueOf(*gang)} : QueueId()});
    }
}

Contender *Cast::contenderOf(const PodRecord &pod, const Job *job)
{
    if (const auto own = m_byPod.constFind(pod.uid); own != m_byPod.cend())
        return &m_contenders[*own];
    const auto part = m_mainParts.constFind(job);
    return part == m_mainParts.cend() ? nullptr : &m_contenders[*part];
}

void Cast::addPods(const CastChanges &changes)
{
    QHash<Contender *, std::vector<const PodRecord *>> waiting;
    for (const Job *job : m_diagnosis.jobs().jobs()) {
        for (const PodRecord *pod : job->pods) {
            Contender *contender = contenderOf(*pod, job);
            if (contender && !pod->isResident() && pod->waiting && pod->waiting->gates.isEmpty())
                waiting[contender].push_back(pod);
            if (contender)
                notePodOf(*contender, *pod);
        }
    }
    std::vector<Contender> strays;
    for (const QString &node : changes.drainedNodes) {
        for (const PodRecord *pod : m_diagnosis.snapshot().pods.totals().on(node).residents) {
            if (pod->rare->placement && !contenderOf(*pod, m_diagnosis.jobs().ownerOf(*pod)))
                strays.push_back({.podPriority = pod->priority, .residents = {pod}});
        }
    }
    for (Contender &contender : m_contenders) {
        if (contender.job)
            addUnplaced(contender, waiting.value(&contender));
    }
    std::ranges::move(strays, std::back_inserter(m_contenders));
}

void Cast::addUnplaced(Contender &contender, const std::vector<const PodRecord *> &pods) const
{
    const std::vector<const PodRecord *> &known = pods.empty() ? contender.residents : pods;
    const std::optional<qint64> ofGang = contender.gang && contender.gang->scheduler.hasQueues
                                             ? priorityOf(*contender.gang, m_diagnosis.snapshot())
                                             : std::nullopt;
    contender.podPriority = ofGang.value_or(known.empty() ? 0 : known.front()->priority);
    if (contender.waitsForQuota() || (contender.gang && contender.gang->gang.isMissing))
        return;

    for (const UnplacedPods &group : groupUnplaced(pods, m_diagnosis.space())) {
        contender.wasRefusedNodes |= !group.first->waiting->message.isEmpty();
        if (!group.gap && !group.first->waiting->complaint.blamesVolume)
            contender.unplaced.push_back(group.set);
    }
    contender.wasRefusedNodes |= contender.gang && !contender.gang->message.isEmpty();
    if (pods.empty() && lacksItsPods(contender))
        contender.unplaced = contender.job->size->demand;
}

void Cast::settleOrder(const CastChanges &changes)
{
    std::ranges::sort(m_contenders, {},
                      [](const Contender &one) -> const Uid & { return identityOf(one).uid; });
    const QSet<Uid> newJobs(changes.newJobs.begin(), changes.newJobs.end());
    std::vector<Contender *> ranked;
    ranked.reserve(m_contenders.size());
    for (Contender &contender : m_contenders) {
        if (contender.job) {
            const Uid &uid = contender.job->record->uid;
            m_byJob.push_back(int(ranked.size()));
            contender.isNew = newJobs.contains(uid);
            contender.bypassesModel = changes.bypassingJobs.contains(uid);
            qint64 &priority = contender.entry ? contender.priority : contender.podPriority;
            priority = changes.priorities.value(uid, priority);
        }
        ranked.push_back(&contender);
    }
    std::ranges::stable_sort(m_byJob, {}, std::bind_front(&Cast::jobOf, this));
    std::ranges::stable_sort(ranked, [](const Contender *one, const Contender *other) {
        return std::tie(other->podPriority, other->priority, identityOf(*one).created) <
               std::tie(one->podPriority, one->priority, identityOf(*other).created);
    });
    for (int rank = 0; Contender * contender : ranked)
        contender->rank = rank++;
    m_mainParts = {};
    m_byPod = {};
}

} // namespace batchscope
