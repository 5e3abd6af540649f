#include "models/analysis/examiner.h"

#include "models/analysis/rowofjob.h"
#include "models/findings/crashloops.h"
#include "models/findings/jobfindings.h"
#include "models/support/differences.h"
#include "models/support/prefetch.h"
#include "models/support/sums.h"

namespace batchscope {

namespace {

/// Null unless the job waits for the job manager.
const QueueEntry *entryInLineOf(const Job &job)
{
    const QueueEntry *entry = job.waitingEntry();
    return entry && entry->scheduler.gate == Gate::Job ? entry : nullptr;
}

bool dependsOnOthers(const Job &job, const JobRow &row, const Snapshot &snapshot)
{
    if (!FitWatch::suffices(job) && (row.waiting || job.waitingEntry()))
        return true;
    if (!row.failure || row.failure->cause != FailureCause::Preempted)
        return false;
    // The job that preempted it is looked up until history remembers its name.
    const FailurePtr remembered = snapshot.memory.failures.value(row.record->uid);
    return remembered != row.failure || remembered->preemptor.isEmpty();
}

bool dependsOnNotes(const Job &job, const JobRow &row, bool needsEvents)
{
    if (needsEvents || row.failure || !job.troubledPods.empty())
        return true;
    const QueueEntry *entry = entryInLineOf(job);
    const bool onlyWaitsForQuota = entry && job.state == JobState::Queued && !entry->rare->retryAt &&
                                   job.waitingPods.empty() && !job.waitingPart;
    return row.waiting && (!onlyWaitsForQuota || row.waiting->prospect);
}

void mark(QSet<const Job *> &jobs, const Job &job, bool isAmong)
{
    if (isAmong)
        jobs.insert(&job);
    else
        jobs.remove(&job);
}

/// Whether the GPU readings differ on a node that has or had a GPU fault. A fault may explain a failure on
/// its node, and other readings cannot.
bool differInFaults(const Examiner::Notes &one, const Examiner::Notes &other)
{
    bool differ = false;
    forEachDifference(one.gpuReadings, other.gpuReadings, [&](const QString &node) {
        for (const auto &gpus : {one.gpuReadings.value(node), other.gpuReadings.value(node)})
            differ |= gpus && !gpus->faults.empty();
    });
    return differ;
}

bool haveNotesChanged(const Examiner::Notes &one, const Examiner::Notes &other)
{
    return one.events != other.events || one.nodeGroups != other.nodeGroups ||
           !one.logs.byContainer.isSharedWith(other.logs.byContainer) ||
           one.logs.forbiddenUntil != other.logs.forbiddenUntil || differInFaults(one, other);
}

const QueueTree &managersTree(const Queues &queues)
{
    return std::ranges::find(queues.domains(), Gate::Job,
                             [](const Queues::Domain &one) { return one.state->info.id.gate; })
        ->tree;
}

} // namespace

Examiner::Notes Examiner::Notes::of(const Snapshot &snapshot)
{
    return {snapshot.events,
            snapshot.logs,
            snapshot.autoscalers.nodeGroups,
            snapshot.gpuReadings,
            snapshot.memory.failures,
            snapshot.manager().reportedLines,
            snapshot.forecasts};
}

void Examiner::update(const JobNews &news, const Diagnosis &diagnosis, const AnalysisSettings &settings,
                      bool hasTimePassed)
{
    const Snapshot &snapshot = diagnosis.snapshot();
    const Notes before = std::exchange(m_notes, Notes::of(snapshot));
    m_rows.setFilter(settings.namespaces);
    m_areFailuresNew =
        news.touches.isEverything || hasTimePassed || !before.failures.isSharedWith(m_notes.failures);

    std::vector<const Job *> jobs;
    if (news.touches.isEverything) {
        jobs = diagnosis.jobs().jobs();
        m_kept.reserve(std::ssize(jobs));
    } else {
        for (const auto &job : news.outdated)
            forget(*job, diagnosis.queues());
        const Jobs affected = affectedBy(news, before, diagnosis, hasTimePassed);
        jobs.assign(affected.begin(), affected.end());
    }
    const Round round{diagnosis,
                      {snapshot, diagnosis.jobs(), diagnosis.now()},
                      settings.teamLabel,
                      sharedQueueNames(diagnosis.queues())};
    for (const Job *job : fetchingAhead(jobs, std::identity()))
        examine(*job, round);
    m_lastExamined = std::ssize(jobs);
    if (!news.touches.isEverything && before.forecasts != m_notes.forecasts)
        renewForecasts(before, diagnosis);

    noteIdleGpus(diagnosis, settings.load);
    if (m_areFailuresNew)
        m_failures = surveyFailures(m_lastAttempts, snapshot, settings.keepsLogTails, diagnosis.now());
}

Examiner::Jobs Examiner::affectedBy(const JobNews &news, const Notes &before, const Diagnosis &diagnosis,
                                    bool hasTimePassed)
{
    const Touches &touches = news.touches;
    Jobs jobs = news.fresh;
    forEachDifference(before.failures, m_notes.failures, [&](const Uid &uid) {
        if (const Job *job = diagnosis.jobs().ownerOf(uid))
            jobs.insert(job);
    });

    if (!touches.isEmpty())
        jobs += m_dependOnOthers;
    if (!touches.pods.empty() || !touches.nodes.empty() || !touches.claims.empty())
        jobs += m_seekingNodes.takeRefitted(diagnosis.space());
    if (hasTimePassed || !touches.nodes.empty() || touches.hasNodeOrders || haveNotesChanged(before, m_notes))
        jobs += m_dependOnNotes;
    addWaitersForQuota(jobs, touches, diagnosis.queues());
    addMovedInLine(jobs, linesToCheck(news, before, diagnosis.queues(), hasTimePassed), diagnosis);
    return jobs;
}

/// The queues of the job manager whose order, or whose head, may have changed.
QSet<QString> Examiner::linesToCheck(const JobNews &news, const Notes &before, const Queues &queues,
                                     bool hasTimePassed) const
{
    if (!before.reportedLines.isSharedWith(m_notes.reportedLines))
        return {m_byLine.keyBegin(), m_byLine.keyEnd()};
    QSet<QString> lines;
    const auto add = [&](const QueueEntry &entry) {
        if (entry.scheduler.gate == Gate::Job && entry.waitsInLine())
            lines.insert(queues.queueOf(entry));
    };
    forEachVersion(news.touches.entries, add);
    // The rows of the jobs behind a head name the head's job, so a change of that job concerns its line.
    for (const QueueEntry *entry : news.entries)
        add(*entry);
    // The end of a back-off can give a line another head.
    for (auto line = m_byLine.keyBegin(); hasTimePassed && line != m_byLine.keyEnd(); ++line) {
        if (const QueueRecord *queue = managersTree(queues).queue(*line); queue && queue->isStrictFifo)
            lines.insert(*line);
    }
    return lines;
}

void Examiner::addWaitersForQuota(Jobs &jobs, const Touches &touches, const Queues &queues)
{
    // A change of nodes or autoscalers concerns every job in line. Each row says whether any node could ever
    // take its pods, and whether a node is coming.
    const bool concernsAll = !touches.nodes.empty() || touches.hasNodeOrders;
    if (m_byLine.isEmpty() || (!concernsAll && !touches.hasCohorts && touches.queues.isEmpty()))
        return;
    const QueueTree &tree = managersTree(queues);
    const auto rootOf = [&](const QString &queue) { return (QStringList{queue} + tree.above(queue)).last(); };
    QSet<QString> roots;
    for (const QString &queue : touches.queues)
        roots.insert(rootOf(queue));
    for (const auto &[queue, inLine] : std::as_const(m_byLine).asKeyValueRange()) {
        const bool hasOtherQuota =
            (touches.hasCohorts || roots.contains(rootOf(queue))) && m_quota.takeChange(queue, tree);
        if (hasOtherQuota || concernsAll)
            jobs += inLine;
    }
}

void Examiner::addMovedInLine(Jobs &jobs, const QSet<QString> &lines, const Diagnosis &diagnosis) const
{
    for (const QString &line : lines) {
        for (const Job *job : m_byLine.value(line)) {
            if (jobs.contains(job))
                continue;
            const JobRow &row = *m_kept.constFind(job)->row;
            const QueueLines::Place place = diagnosis.placeOf(*entryInLineOf(*job));
            const std::optional<qint64> known = row.waiting ? row.waiting->position
                                                : row.place ? row.place->position
                                                            : std::nullopt;
            if (place.position != known || place.head || (row.waiting && row.waiting->has(Cause::BehindHead)))
                jobs.insert(job);
        }
    }
}

void Examiner::examine(const Job &job, const Round &round)
{
    const Diagnosis &diagnosis = round.diagnosis;
    const auto row = std::make_shared<JobRow>(rowOf(job, diagnosis.queues(), diagnosis.jobs().manager()));
    row->team = job.record->team(round.teamLabel);
    row->waiting = diagnosis.examine(job);
    const JobRowPtr last = m_kept.value(&job).row;
    if (last && last->waiting && row->waiting && *last->waiting == *row->waiting)
        row->waiting = last->waiting;
    const ExaminedJob examined{&job, row->waiting.get()};
    row->place = placeInQueue(examined, diagnosis, round.sharedQueueNames);
    if (std::optional<Attempt> attempt = round.finder.lastOf(job)) {
        row->failure = attempt->failure;
        m_lastAttempts.insert(&job, *std::move(attempt));
        m_areFailuresNew = true;
    } else {
        m_areFailuresNew |= m_lastAttempts.remove(&job);
    }
    row->findings = findJobTrouble(examined, diagnosis.snapshot());
    if (std::optional<Finding> loop = findCrashLoop(job, row->failure.get(), diagnosis.now()))
        row->findings.push_back(*std::move(loop));

    const bool needsEvents = diagnosis.needsEvents(examined);
    mark(m_dependOnOthers, job, dependsOnOthers(job, *row, diagnosis.snapshot()));
    mark(m_dependOnNotes, job, dependsOnNotes(job, *row, needsEvents));
    if (const QueueEntry *entry = entryInLineOf(job)) {
        const Queues::Domain &domain = diagnosis.queues().domainOf(*entry);
        const QString queue = diagnosis.queues().queueOf(*entry);
        m_byLine[queue].insert(&job);
        m_quota.add(queue, domain.rules->neededQuota(*entry, diagnosis.situationOf(domain, domain.tree)),
                    domain.tree);
    }
    if (!last && FitWatch::suffices(job))
        m_seekingNodes.add(job, diagnosis.space());
    keep(job, {last && *last == *row ? last : row, needsEvents});
}

/// Copies each row whose forecast has changed, with the new forecast. Forecasts change nothing else in a row,
/// so these jobs need not be examined again.
void Examiner::renewForecasts(const Notes &before, const Diagnosis &diagnosis)
{
    const Forecasts none;
    const auto renew = [&](const Uid &uid) {
        const Job *job = diagnosis.jobs().ownerOf(uid);
        const Kept kept = m_kept.value(job);
        if (!kept.row || !kept.row->waiting)
            return;
        auto forecast = diagnosis.forecastOf(*job, kept.row->waiting->stage);
        if (forecast == kept.row->waiting->forecast)
            return;
        const auto waiting = std::make_shared<Waiting>(*kept.row->waiting);
        waiting->forecast = std::move(forecast);
        const auto row = std::make_shared<JobRow>(*kept.row);
        row->waiting = waiting;
        keep(*job, {row, kept.needsEvents});
    };
    forEachDifference((before.forecasts ? *before.forecasts : none).starts,
                      (m_notes.forecasts ? *m_notes.forecasts : none).starts, renew);
}

void Examiner::forget(const Job &job, const Queues &queues)
{
    if (!m_kept.contains(&job))
        return;
    keep(job, {});
    m_kept.remove(&job);
    m_seekingNodes.remove(job);
    m_dependOnOthers.remove(&job);
    m_dependOnNotes.remove(&job);
    m_areFailuresNew |= m_lastAttempts.remove(&job);
    m_idle.ofJobs.remove(&job);
    if (const QueueEntry *entry = entryInLineOf(job)) {
        const QString queue = queues.queueOf(*entry);
        if (Jobs &inLine = m_byLine[queue]; inLine.remove(&job) && inLine.isEmpty()) {
            m_byLine.remove(queue);
            m_quota.remove(queue);
        }
    }
}

void Examiner::keep(const Job &job, Kept kept)
{
    Kept &present = m_kept[&job];
    const Kept old = std::exchange(present, std::move(kept));
    if (old.row != present.row) {
        m_rows.replace(old.row, present.row);
        if (old.row)
            m_queues.count({&job, old.row->waiting.get()}, -1);
        if (present.row)
            m_queues.count({&job, present.row->waiting.get()}, +1);
    }
    if (old.needsEvents != present.needsEvents)
        addCount(m_needingEvents, job.record->namespaceName, present.needsEvents ? 1 : -1);
}

/// Makes the idle-gpus findings anew in every update, since which jobs the idle GPUs could start depends on
/// every waiting job.
void Examiner::noteIdleGpus(const Diagnosis &diagnosis, const LoadRules &rules)
{
    const auto listWaiting = [this] {
        std::vector<ExaminedJob> waiting;
        const auto add = [&](const Job *job) {
            waiting.push_back({job, m_kept.constFind(job)->row->waiting.get()});
        };
        for (const Jobs &inLine : std::as_const(m_byLine))
            std::ranges::for_each(inLine, add);
        for (const Job *job : std::as_const(m_dependOnNotes)) {
            if (!entryInLineOf(*job))
                add(job);
        }
        return waiting;
    };
    const IdleGpus before = std::exchange(m_idle, findIdleGpus(listWaiting, diagnosis, rules));
    for (auto job = before.ofJobs.keyBegin(); job != before.ofJobs.keyEnd(); ++job) {
        if (!m_idle.ofJobs.contains(*job))
            setIdleFinding(*job, nullptr);
    }
    for (const auto &[job, finding] : std::as_const(m_idle.ofJobs).asKeyValueRange())
        setIdleFinding(job, &finding);
}

void Examiner::setIdleFinding(const Job *job, const Finding *finding)
{
    const Kept kept = m_kept.value(job);
    const auto row = std::make_shared<JobRow>(*kept.row);
    std::erase_if(row->findings, [](const Finding &one) { return one.kind == FindingKind::IdleGpus; });
    if (finding)
        row->findings.push_back(*finding);
    if (*row != *kept.row)
        keep(*job, {row, kept.needsEvents});
}

QSet<QString> Examiner::namespacesNeedingEvents() const
{
    return {m_needingEvents.keyBegin(), m_needingEvents.keyEnd()};
}

} // namespace batchscope
