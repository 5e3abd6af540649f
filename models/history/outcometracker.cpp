#include "models/history/outcometracker.h"

#include "models/failures/casualties.h"

namespace batchscope {

OutcomeRows OutcomeTracker::take(const Changes &changes, bool tellsAll, bool keepsLogText, Timestamp now)
{
    OutcomeRows rows{.keepsLogText = keepsLogText};
    // Wait until the pods have loaded. Otherwise every failed job would seem to have lost its pods.
    if (m_snapshot.source(sources::pods).state == SourceState::Loading)
        return rows;
    if (tellsAll || !changes.isEmpty() || now < m_revisesUntil) {
        addFailures(rows, changes, now);
        addEndings(rows, changes, now);
    }
    if (tellsAll) {
        m_writtenUses.clear();
        for (const FailurePtr &failure : std::as_const(m_snapshot.memory.failures))
            rows.failures.push_back({failure});
    }
    addUses(rows, changes, now);
    return rows;
}

void OutcomeTracker::addAttempts(OutcomeRows &rows, const std::vector<Attempt> &attempts)
{
    if (attempts.empty())
        return;
    const FailurePtr &last = attempts.front().failure;
    const FailurePtr known = std::exchange(m_snapshot.memory.failures[last->job], last);
    for (const Attempt &attempt : attempts) {
        const bool revises = known && known->isSameAttemptAs(*attempt.failure);
        if (attempt.failure != known &&
            (!known || revises || attempt.failure->attempt.to > known->attempt.to))
            rows.failures.push_back(
                {attempt.failure, revises,
                 rows.keepsLogText && attempt.log ? m_findTail(*attempt.log) : std::nullopt});
    }
}

void OutcomeTracker::addFailures(OutcomeRows &rows, const Changes &changes, Timestamp now)
{
    constexpr size_t mostAttemptsAtOnce = 100;
    const JobIndex &index = *changes.index;
    const FailureFinder finder(m_snapshot, index, now);
    // A Workload that is admitted again no longer says that it was evicted.
    for (const Change<QueueEntry> &change : changes.entries) {
        const QueueEntry *entry = change.after.get();
        const Job *job = isEvictedByQueue(entry) ? index.ownerOf(entry->owners.value(0)) : nullptr;
        if (job && !job->lacksOwner && !isEvictedByQueue(job->entryAt(Gate::Job)))
            addAttempts(rows, finder.allOf(*job, entry, 1));
    }

    QHash<Uid, FailurePtr> &known = m_snapshot.memory.failures;
    QSet<Uid> existing;
    bool mayChange = false;
    for (const Job *job : index.jobs()) {
        const std::optional<Attempt> last = job->lacksOwner ? std::nullopt : finder.lastOf(*job);
        if (!last)
            continue;
        existing.insert(job->record->uid);
        mayChange |= last->failure->awaitsLogs && now - last->failure->attempt.to < failuresCountFor;
        if (last->failure != known.value(job->record->uid))
            addAttempts(rows, finder.allOf(*job, job->entryAt(Gate::Job), mostAttemptsAtOnce));
    }
    known.removeIf([&](const auto &entry) {
        return now - entry.value()->time() > failuresCountFor && !existing.contains(entry.key());
    });
    if (mayChange || !rows.failures.empty())
        m_revisesUntil = now + 10min;
}

void OutcomeTracker::addEndings(OutcomeRows &rows, const Changes &changes, Timestamp now)
{
    const Timestamp since = now - failuresCountFor;
    for (const auto &[before, pod, gone] : changes.pods) {
        const bool isNews =
            gone || (pod->phase == PodPhase::Ended && (!before || before->phase != PodPhase::Ended));
        const Timestamp at =
            std::min(pod->ended.value_or(pod->phase == PodPhase::Ended ? Timestamp() : now), now);
        const Job *job = isNews && pod->started && at >= since ? changes.index->ownerOf(*pod) : nullptr;
        if (!job)
            continue;
        rows.endings.push_back({pod->node, job->record->uid, at});
        if (gone)
            m_snapshot.memory.noteEnding(pod->node, job->record->uid, at);
    }
    QHash<QString, QHash<size_t, Timestamp>> &endings = m_snapshot.memory.endings;
    for (QHash<size_t, Timestamp> &onNode : endings)
        onNode.removeIf([since](const auto &entry) { return entry.value() < since; });
    endings.removeIf([](const auto &entry) { return entry.value().isEmpty(); });
}

void OutcomeTracker::addUses(OutcomeRows &rows, const Changes &changes, Timestamp now)
{
    const QHash<Uid, std::shared_ptr<const JobUse>> &uses = m_snapshot.memory.uses;
    m_writtenUses.removeIf([&](const auto &entry) { return !uses.contains(entry.key()); });
    for (const auto &[before, job, gone] : changes.jobs) {
        if (const auto written = m_writtenUses.find(job->uid);
            written != m_writtenUses.end() && (gone || isFinished(job->ownState)))
            written->at = {};
    }
    for (const auto &[job, use] : uses.asKeyValueRange()) {
        if (WrittenUse &written = m_writtenUses[job];
            use->life.to > written.upTo && now - written.at >= 5min) {
            written = {use->life.to, now};
            rows.uses.emplace_back(job, use);
        }
    }
}

} // namespace batchscope
