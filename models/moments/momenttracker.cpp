#include "models/moments/momenttracker.h"

#include "models/support/prefetch.h"

namespace batchscope {

namespace {

/// The index of the fingerprint of a job's step. The job's two parts take the first two fingerprints.
constexpr size_t stepFingerprint = 2;

QByteArray keyOfFigures(size_t hash)
{
    return QByteArray::number(quint64(hash));
}

/// Returns the `StoredMember::positionStep` of each job that has a position in its queue.
QHash<const JobRow *, std::optional<qint64>> positionStepsOf(const JobRows &jobs)
{
    using Order = decltype(usualOrderOf({}, {}));
    std::vector<std::tuple<Order, const JobRow *, qint64>> inLine;
    for (const JobRow &job : jobs) {
        if (job.place && job.place->position)
            inLine.emplace_back(usualOrderOf(*job.place, job.record->uid), &job, *job.place->position);
    }
    std::ranges::sort(inLine, {}, [](const auto &one) -> const Order & { return std::get<0>(one); });
    QHash<const JobRow *, std::optional<qint64>> steps;
    steps.reserve(std::ssize(inLine));
    for (qint64 last = 0; const auto &[order, job, position] : inLine)
        steps.insert(job, position - std::exchange(last, position));
    return steps;
}

JobPart jobPartOf(const JobRow &job)
{
    const JobRecord &record = *job.record;
    return {record.uid,
            record.framework->resourceName,
            record.namespaceName,
            record.name,
            record.created,
            record.labels,
            job.owner,
            record.runtime,
            job.queue,
            job.problem(),
            job.gpusAsked,
            job.requests,
            job.role,
            record.queueLabel};
}

StandingPart standingOf(const JobRow &job, std::optional<qint64> positionStep)
{
    const JobRecord &record = *job.record;
    StandingPart standing{.state = job.state,
                          .ownState = record.ownState,
                          .stateSince = record.stateSince,
                          .restarts = record.restarts,
                          .admittingQueue = job.admittingQueue,
                          .scheduler = job.scheduler,
                          .managed = job.managed,
                          .gpusHeld = job.gpusHeld,
                          .gpusOfOthers = job.gpusOfOthers,
                          .cardsHeld = job.cardsHeld,
                          .nodes = job.nodes,
                          .failure = job.failure};
    if (!std::ranges::is_sorted(std::as_const(standing.nodes)))
        standing.nodes.sort();
    if (const std::optional<QueuePlace> &member = job.place)
        standing.member = {
            {member->scheduler, member->queue}, member->role, positionStep, member->since, member->priority,
            member->isQueueNameShared};
    return standing;
}

JobStep stepOf(const JobRow &job, const StandingPart &standing)
{
    JobStep step{.state = job.state, .reason = job.reason(), .nodes = standing.nodes};
    if (const auto &resource = job.waiting ? job.waiting->reasons.front().resource : std::nullopt)
        step.resource = resource->text();
    if (standing.member)
        step.role = standing.member->role;
    if (step.nodes.size() > 1)
        step.nodes.removeDuplicates();
    return step;
}

bool knowsEntriesIn(const QString &namespaceName, const Analysis &analysis)
{
    return std::ranges::all_of(analysis.schedulers, [&](const SchedulerInfo &scheduler) {
        return analysis.source(scheduler.entrySource).knows(namespaceName);
    });
}

template <typename Row, typename KeyOf>
void notePlaced(ChangeLog &log, Part part, const SharedRows<Row> &rows, KeyOf keyOf)
{
    for (qint64 place = 0; const Row &row : rows)
        log.note(part, keyOf(row), Placed<Row>{place++, row});
}

} // namespace

bool MomentTracker::needsNewChain(Timestamp now) const
{
    if (!m_chain || now < m_last)
        return true;
    // Begin a new chain when this one has grown too long or too old. A moment is read from the start of its
    // chain, and a chain can be deleted only as a whole.
    constexpr qint64 timesTheFirstRound = 4;
    constexpr qint64 leastBytes = qint64(4) << 20;
    constexpr Duration oldest = 72h;
    const qint64 changed = m_log.bytesWritten() - m_bytesOfFirstRound;
    return now > m_last && (changed > std::max(timesTheFirstRound * m_bytesOfFirstRound, leastBytes) ||
                            (changed > 0 && now - *m_chain > oldest));
}

MomentRows MomentTracker::take(const Analysis &analysis, Timestamp now, bool followsOn)
{
    now = floorTo(now, 1s);
    MomentRows rows{.chain = m_chain.value_or(now),
                    .beginsChain = needsNewChain(now),
                    .at = now,
                    .continues = followsOn && now >= m_last ? m_chain : std::nullopt};
    if (rows.beginsChain) {
        m_log = {};
        m_chain = rows.chain = now;
    }
    m_last = now;
    if (rows.beginsChain || m_retellsStories)
        m_jobs.clear();

    m_log.beginRound((now - rows.chain) / 1s);
    noteCluster(analysis);
    noteJobs(analysis, rows);
    noteFindings(analysis);
    for (const NodeRow &node : analysis.nodes.rows) {
        ChangeLog::Subject &subject = m_log.subject(Part::Node, node.uid);
        m_log.note(subject, Part::Node, node);
        m_log.note(subject, Part::Requests,
                   RequestsPart{node.cpu.requested, node.memory.requested, node.cards});
        m_log.note(subject, Part::Health, node.health);
    }
    notePlaced(m_log, Part::Queue, analysis.queues.rows,
               [](const QueueRow &queue) { return queue.id.key(); });
    notePlaced(m_log, Part::Cohort, analysis.cohorts,
               [](const CohortRow &cohort) { return cohort.sum.id.key(); });
    notePlaced(m_log, Part::Flavor, analysis.flavors,
               [](const FlavorRow &flavor) { return flavor.name.toUtf8(); });
    rows.blocks = m_log.endRound();
    m_retellsStories = false;

    if (rows.beginsChain)
        m_bytesOfFirstRound = m_log.bytesWritten();
    return rows;
}

void MomentTracker::noteCluster(const Analysis &analysis)
{
    m_log.note(Part::Cluster, {},
               ClusterPart{analysis.clusterId, analysis.managerVersion, analysis.usageSource,
                           analysis.schedulers, analysis.thresholds, analysis.frameworks.coverage,
                           analysis.integrations.coverage, analysis.nodes.coverage, analysis.queues.coverage,
                           analysis.findings.coverage, analysis.settings.load,
                           analysis.nodeTotals.sampled > 0});
    m_log.note(Part::Idleness, {}, IdlenessPart{analysis.idleGpus, analysis.isIdlenessUndecided});
    for (const Source &source : analysis.sources) {
        // Leave out the source of history, which is about the recorder and not about the cluster.
        if (source.name != sources::history)
            m_log.note(Part::Source, source.name.toUtf8(), source);
    }
    for (const auto &[framework, source, jobs, gpusHeld] : analysis.frameworks.rows) {
        const QString &resource = framework->resourceName;
        m_log.note(Part::Framework, resource.toUtf8(),
                   FrameworkPart{resource, framework->name, source, jobs.has_value(), gpusHeld.has_value()});
    }
    for (const IntegrationRow &row : analysis.integrations.rows)
        m_log.note(Part::Integration, row.name.toUtf8(),
                   IntegrationPart{row.name, row.framework ? row.framework->resourceName : QString(),
                                   row.framework ? row.framework->name : QString(), row.enabled,
                                   row.installed, row.runByOperator, row.managedJobs.has_value()});
}

void MomentTracker::noteJobs(const Analysis &analysis, MomentRows &rows)
{
    const JobRows &jobs = analysis.jobs.rows;
    const auto steps = positionStepsOf(jobs);
    m_jobs.resize(jobs.size());
    std::vector<size_t> changed;
    QSet<size_t> keptFigures;
    for (size_t place = 0; const JobRow &job : fetchingAhead(jobs, &JobRow::record)) {
        NotedJob &noted = m_jobs[place];
        const std::optional<qint64> step = steps.value(&job);
        if (noted.row.lock().get() == &job && noted.positionStep == step) {
            m_log.subject(Part::Job, job.record->uid);
            for (const size_t hash : std::as_const(noted.sharedFigures))
                keptFigures.insert(hash);
        } else {
            noted = {jobs.pointerAt(place), step};
            changed.push_back(place);
        }
        ++place;
    }
    // Keep the shared figures of unchanged jobs as they are, since those jobs still refer to them.
    for (const size_t hash : std::as_const(keptFigures))
        m_log.subject(Part::Figures, keyOfFigures(hash));
    for (const size_t place : changed)
        noteJob(jobs[place], m_jobs[place], analysis, rows);
}

void MomentTracker::noteJob(const JobRow &job, NotedJob &noted, const Analysis &analysis, MomentRows &rows)
{
    const JobRecord &record = *job.record;
    StandingPart standing = standingOf(job, noted.positionStep);
    if (job.waiting)
        standing.waiting = store(*job.waiting, job.place, noted);

    ChangeLog::Subject &subject = m_log.subject(Part::Job, record.uid);
    const size_t lastOfJob = subject.fingerprints.front();
    m_log.note(subject, Part::Job, jobPartOf(job));
    m_log.note(subject, Part::Standing, standing);

    JobStep step = stepOf(job, standing);
    const size_t fingerprint = fingerprintOf(step);
    if (std::exchange(subject.fingerprints[stepFingerprint], fingerprint) != fingerprint ||
        lastOfJob != subject.fingerprints.front() || m_retellsStories) {
        step.seconds = rows.at.time_since_epoch() / 1s;
        step.isRoleUnknown =
            !job.place && !isFinished(job.state) && !knowsEntriesIn(record.namespaceName, analysis);
        rows.stories.push_back({record.uid, job.gpusAsked, job.requests, std::move(step)});
    }
}

StoredWait MomentTracker::store(const Waiting &waiting, const std::optional<QueuePlace> &member,
                                NotedJob &noted)
{
    const bool hasMembersPosition = member && member->position == waiting.position;
    StoredWait stored{.stage = waiting.stage,
                      .since = waiting.since,
                      .quote = waiting.quote,
                      .prospect = waiting.prospect,
                      .queue = waiting.queue,
                      .hasMembersPosition = hasMembersPosition,
                      .otherPosition = hasMembersPosition ? std::nullopt : waiting.position,
                      .evictionReason = waiting.evictionReason,
                      .mayBeQueued = waiting.mayBeQueued,
                      .unread = waiting.unread};
    const auto storeReason = [&](const Reason &reason) { return store(reason, waiting.queue, noted); };
    std::ranges::transform(waiting.reasons, std::back_inserter(stored.reasons), storeReason);
    std::ranges::transform(waiting.later, std::back_inserter(stored.later), storeReason);
    return stored;
}

StoredReason MomentTracker::store(const Reason &reason, const QueueId &queue, NotedJob &noted)
{
    StoredReason stored{.cause = reason.cause,
                        .subject = reason.subject,
                        .quoted = reason.quoted,
                        .resource = reason.resource ? std::optional(StoredResource::of(*reason.resource))
                                                    : std::nullopt,
                        .asked = reason.asked,
                        .pods = reason.pods,
                        .exitCode = reason.exitCode,
                        .until = reason.until};
    FiguresPart figures{reason.place,       reason.detail,    reason.available,
                        reason.freeInTotal, reason.unhealthy, reason.promised,
                        reason.count,       reason.loan,      reason.isOfLimit};

    // The key is only a guess at which jobs have the same figures, so the values are compared below. It
    // leaves out the amount asked for a reason about quota, since what a queue has left is the same for any
    // request. The best node does depend on the request.
    const bool isOfQuota = stageOf(reason.cause) < Stage::Scheduling;
    const size_t hash =
        qHashMulti(0, int(reason.cause), queue.name, reason.resource ? reason.resource->text() : QString(),
                   isOfQuota ? reason.place : QString(),
                   isOfQuota ? 0 : reason.asked.value_or(Quantity()).approximately());
    const QByteArray key = keyOfFigures(hash);
    const bool isFirst = !m_log.hasSeen(Part::Figures, key);
    ChangeLog::Subject &shared = m_log.subject(Part::Figures, key);
    if (isFirst)
        m_log.note(shared, Part::Figures, figures);
    if (isFirst || ChangeLog::hasValue(shared, figures)) {
        stored.sharedFigures = shared.number;
        noted.sharedFigures.append(hash);
    } else {
        stored.ownFigures = std::move(figures);
    }
    return stored;
}

void MomentTracker::noteFindings(const Analysis &analysis)
{
    // Write a finding of idle GPUs only every 10 minutes, unless its GPUs or its node change. Its sentences
    // count the hours so far, and so would be new in every round.
    constexpr qint64 secondsPerWording = 10min / 1s;
    constexpr size_t essenceFingerprint = 1;
    const auto note = [&](const Finding &finding) {
        ChangeLog::Subject &subject = m_log.subject(Part::Finding, finding.job + finding.id().toUtf8());
        const size_t essence = qHashMulti(1, finding.gpus, finding.node, m_log.seconds() / secondsPerWording);
        if (std::exchange(subject.fingerprints[essenceFingerprint], essence) != essence ||
            finding.kind != FindingKind::IdleGpus)
            m_log.note(subject, Part::Finding, finding);
    };
    for (const JobRow &job : analysis.troubledJobs)
        std::ranges::for_each(job.findings, note);
    for (const Finding &finding : analysis.findings.rows) {
        // Findings of hot nodes and inert plugins are not stored. They are found again from the recorded load
        // and plugins.
        if (finding.job.isEmpty() && finding.kind != FindingKind::HotNode &&
            finding.kind != FindingKind::InertPlugin)
            note(finding);
    }
}

} // namespace batchscope
