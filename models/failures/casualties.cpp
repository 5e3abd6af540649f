#include "models/failures/casualties.h"

#include "models/support/limits.h"

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

Failure failureOfEviction(const QueueEntry &entry)
{
    const QString &reason = entry.rare->evictionReason;
    const FailureCause cause = reason.endsWith(u"MaximumExecutionTimeExceeded") ? FailureCause::Deadline
                               : reason == u"Preempted"                         ? FailureCause::Preempted
                               : reason.endsWith(u"NodeFailures")               ? FailureCause::NodeLost
                                                                                : FailureCause::Evicted;
    return {.cause = cause,
            .blame = reason == u"PodsReadyTimeout" ? Blame::Unknown : usualBlameFor(cause),
            .basis = Failure::Basis::Queue,
            .reason = reason,
            .detail = plainLine(entry.rare->evictionMessage, limits::quotedCharacters),
            .at = entry.rare->evictedAt};
}

/// What stopped all of the job's pods at once, if anything did.
std::optional<Failure> stopOf(const Job &job, const QueueEntry *entry, Timestamp end)
{
    const JobVerdict *verdict = job.state == JobState::Failed ? job.verdict : nullptr;
    std::optional<Failure> stop;
    if (verdict && verdict->isDeadline)
        stop = {.cause = FailureCause::Deadline,
                .blame = Blame::Job,
                .reason = u"DeadlineExceeded"_s,
                .at = verdict->decidedAt};
    else if (verdict && verdict->reason == u"ValidationFailed")
        stop = {.cause = FailureCause::Configuration,
                .blame = Blame::Job,
                .reason = verdict->reason,
                .at = verdict->decidedAt,
                .logLine = verdict->message.lastLine};
    else if (isEvictedByQueue(entry))
        stop = failureOfEviction(*entry);
    if (stop) {
        stop->firstTrouble = stop->at.value_or(end);
        stop->attempt = {stop->firstTrouble, stop->firstTrouble};
        stop->stoppedAllPods = true;
    }
    return stop;
}

/// Dates the containers that cannot be created at `end`, or drops them if there is no end. Such a container
/// has failed only once something has ended its attempt.
void endStuck(std::vector<Casualty> &casualties, std::optional<Timestamp> end)
{
    std::erase_if(casualties, [&](const Casualty &one) { return one.isStuck && !end; });
    for (Casualty &one : casualties) {
        if (!one.isStuck)
            continue;
        one.failure.at = one.failure.attempt.to = one.failure.firstTrouble = *end;
        one.failure.attempt.from = std::min(one.failure.attempt.from, *end);
    }
}

void explainBy(std::vector<Casualty> &casualties, const Failure &stop)
{
    for (Casualty &one : casualties) {
        Failure &failure = one.failure;
        if (failure.firstTrouble < stop.firstTrouble)
            continue;
        failure.firstTrouble = stop.firstTrouble;
        one.wasStopped = one.dependsOnLog = false;
        if (one.isStuck && failure.cause == FailureCause::Image && stop.cause != FailureCause::Preempted)
            continue;
        failure.cause = stop.cause;
        failure.blame = stop.blame;
        failure.basis = stop.basis;
        failure.reason = stop.reason;
        failure.detail = one.isStuck && stop.basis == Failure::Basis::Job ? failure.detail : stop.detail;
        failure.advice.clear();
    }
    casualties.push_back({stop});
}

/// The time from which the job's pods were stopped on purpose, because the job was done or a person asked for
/// it.
std::optional<Timestamp> stoppedOnPurposeFrom(const Job &job, const QueueEntry *entry,
                                              const Snapshot &snapshot)
{
    const JobRecord &record = *job.record;
    if (record.ownState == JobState::Succeeded) {
        // The job is marked a moment after the pod that decided it.
        const std::optional<Timestamp> lastSuccess =
            snapshot.pods.totals().succeededByOwner.value(record.uid).lastEnd;
        return lastSuccess || !record.stateSince ? lastSuccess : *record.stateSince - 1min;
    }
    if (isEvictedByQueue(entry))
        return std::nullopt;
    if (entry && entry->rare->evictedAt)
        return entry->rare->evictedAt;
    return record.ownState == JobState::Suspended ? record.stateSince : std::nullopt;
}

/// Drops the casualties of deleted pods. A deleted pod has failed only if it is the victim of another
/// failure, or if its deletion ended the job.
void dropStopped(std::vector<Casualty> &casualties, Timestamp endsJobFrom = Timestamp::max())
{
    std::vector<Timestamp> real;
    for (const Casualty &one : casualties) {
        if (!one.wasStopped)
            real.push_back(one.failure.firstTrouble);
    }
    std::ranges::sort(real);
    std::erase_if(casualties, [&](const Casualty &one) {
        const auto cause = std::ranges::lower_bound(real, one.failure.attempt.to - 15min);
        return one.wasStopped && one.failure.attempt.to < endsJobFrom &&
               (cause == real.end() || *cause > one.failure.attempt.to);
    });
}

} // namespace

bool isEvictedByQueue(const QueueEntry *entry)
{
    return entry && entry->rare->evictedAt && entry->rare->evictionReason != u"Deactivated" &&
           entry->rare->evictionReason != u"InactiveWorkload" &&
           entry->rare->evictionReason != u"WorkloadSliceReplaced";
}

std::vector<Casualty> casualtiesOf(const Job &job, const QueueEntry *entry, const Snapshot &snapshot,
                                   Timestamp now)
{
    std::vector<Casualty> casualties;
    Timestamp lastSeen = std::max(job.record->started, job.record->created).value_or(Timestamp());
    for (const PodRecord *pod : job.troubledPods) {
        for (Casualty &one : casualtiesOf(*pod, snapshot, now)) {
            lastSeen = std::max(lastSeen, one.failure.attempt.to);
            casualties.push_back(std::move(one));
        }
    }

    const bool hasFailed = job.state == JobState::Failed;
    const Timestamp end = job.record->stateSince.value_or(lastSeen);
    const std::optional<Failure> stop = stopOf(job, entry, end);
    endStuck(casualties, stop ? stop->firstTrouble : hasFailed ? std::optional(end) : std::nullopt);
    if (stop)
        explainBy(casualties, *stop);
    if (hasFailed) {
        dropStopped(casualties, end - 1min);
        return casualties;
    }

    const JobState own = job.record->ownState;
    const bool isAtRest = own == JobState::Succeeded || own == JobState::Suspended;
    const Timestamp onPurpose = stoppedOnPurposeFrom(job, entry, snapshot).value_or(Timestamp::max());
    for (Casualty &one : casualties)
        one.wasStopped |= isAtRest && one.failure.cause == FailureCause::Unknown;
    std::erase_if(casualties, [&](const Casualty &one) { return one.failure.firstTrouble >= onPurpose; });
    dropStopped(casualties);
    return casualties;
}

} // namespace batchscope
