#include "models/failures/attempts.h"

#include "models/failures/casualties.h"
#include "models/support/limits.h"

#include <numeric>

namespace batchscope {

namespace {

/// A job is marked as failed within this time of the failure that ended it.
constexpr Duration longestVerdict = 15min;

bool isSameRun(const Failure &one, const Failure &other)
{
    return one.pod == other.pod && one.container == other.container && one.at == other.at;
}

/// Removes the casualties of the attempt that ended last from `rest`. Returns them in the order in which they
/// failed.
std::vector<Casualty> takeLastAttempt(std::vector<Casualty> &rest, std::optional<Timestamp> lastSuccess)
{
    TimeRange last =
        std::ranges::max_element(rest, {}, [](const Casualty &one) {
            return std::pair(one.failure.attempt.to, -one.failure.attempt.from.time_since_epoch());
        })->failure.attempt;
    // If a pod has succeeded since a failure, the job went on, so a much later failure is not a victim of the
    // earlier one.
    if (lastSuccess)
        last.from = std::max(last.from, std::min(*lastSuccess, last.to - longestVerdict));
    const auto within = std::ranges::partition(rest, [&](const Casualty &one) {
        return one.failure.time() <= last.from && one.failure.attempt.to != last.to;
    });
    std::vector<Casualty> attempt(std::make_move_iterator(within.begin()),
                                  std::make_move_iterator(within.end()));
    rest.erase(within.begin(), within.end());
    std::ranges::sort(attempt, {}, [](const Casualty &one) {
        return std::tie(one.failure.firstTrouble, one.failure.pod, one.failure.container);
    });
    Timestamp firstEnd = last.to;
    for (Casualty &one : attempt) {
        one.failure.attempt.from = last.from;
        firstEnd = std::min(firstEnd, one.failure.attempt.to);
    }
    // A remembered failure may have counted pods that turn out to belong to this later attempt, so reset its
    // totals.
    for (Casualty &one : rest) {
        if (Failure &earlier = one.failure; earlier.attempt.to >= firstEnd) {
            earlier.attempt.to = earlier.time();
            earlier.otherPods = 0;
            earlier.gpuHours.reset();
        }
    }
    return attempt;
}

/// Decides which of one attempt's casualties failed first, and which logs could change that.
class Inquiry
{
public:
    explicit Inquiry(const std::vector<Casualty> &casualties) : m_casualties(casualties)
    {
        QSet<const PodRecord *> pods;
        const Failure *remembered = nullptr;
        for (const Casualty &one : casualties) {
            if (one.pod)
                pods.insert(one.pod);
            else if (!one.failure.job.isEmpty())
                remembered = &one.failure;
            if (one.dependsOnLog && (one.log || one.failure.isLogRead) &&
                m_toRead.size() < limits::logsPerAttempt)
                m_toRead.push_back(&one);
        }
        m_pods = pods.size();
        m_wasJudged = remembered && !remembered->awaitsLogs && remembered->otherPods + 1 >= m_pods &&
                      (remembered->isLogRead || remembered->cause < FailureCause::Application);
        m_hasReadEnough =
            m_toRead.size() == limits::logsPerAttempt &&
            std::ranges::all_of(m_toRead, [](const Casualty *one) { return one->failure.isLogRead; });
    }

    qint64 pods() const { return m_pods; }

    const Casualty &culprit() const
    {
        return *std::ranges::min_element(m_casualties, {}, [this](const Casualty &one) {
            const Failure &failure = one.failure;
            return std::tuple(standingOf(one), failure.firstTrouble, failure.cause, failure.pod.isEmpty(),
                              failure.attempt.to, QStringView(failure.pod), !failure.isLogRead, !one.pod);
        });
    }

    std::vector<FailedRun> wantedLogs(const Casualty &culprit) const
    {
        std::vector<FailedRun> wanted;
        for (const Casualty *one : m_toRead) {
            const bool couldBeFirst = standingOf(culprit) > Standing::Cause ||
                                      one->failure.firstTrouble <= culprit.failure.firstTrouble;
            if (!m_wasJudged && !one->isLogTried && one->log && couldBeFirst)
                wanted.push_back(*one->log);
        }
        return wanted;
    }

private:
    enum class Standing { Cause, Victim, PassedOver };

    Standing standingOf(const Casualty &one) const
    {
        const Failure &failure = one.failure;
        if (failure.cause == FailureCause::Communication || failure.cause == FailureCause::Unknown)
            return Standing::Victim;
        if (failure.cause != FailureCause::Application || failure.isLogRead ||
            failure.basis == Failure::Basis::Log)
            return Standing::Cause;
        // A victim has the same sort of exit code as a culprit, so an exit code does not outweigh the logs
        // that were read.
        return m_wasJudged || m_hasReadEnough ? Standing::PassedOver : Standing::Cause;
    }

    const std::vector<Casualty> &m_casualties;
    std::vector<const Casualty *> m_toRead;
    qint64 m_pods = 0;
    /// The attempt's logs were read before, when it had at least as many casualties.
    bool m_wasJudged = false;
    bool m_hasReadEnough = false;
};

void addUp(Failure &failure, const std::vector<Casualty> &casualties, qint64 pods)
{
    QHash<const PodRecord *, double> hoursByPod;
    failure.otherPods = std::max(pods - 1, qint64(0));
    qint64 unreadLogs = 0;
    for (const Casualty &one : casualties) {
        failure.attempt.to = std::max(failure.attempt.to, one.failure.attempt.to);
        failure.otherPods = std::max(failure.otherPods, one.failure.otherPods);
        failure.stoppedAllPods |= one.failure.stoppedAllPods;
        failure.gpuHours = std::max(failure.gpuHours, one.failure.gpuHours);
        if (failure.preemptor.isEmpty() && failure.cause == FailureCause::Preempted)
            failure.preemptor = one.failure.preemptor;
        if (one.pod)
            hoursByPod[one.pod] = std::max(hoursByPod[one.pod], one.failure.gpuHours.value_or(0));
        unreadLogs += one.dependsOnLog && !one.failure.isLogRead && one.failure.pod != failure.pod ? 1 : 0;
    }
    // Keep the count of a remembered failure, which was made while its pods existed.
    if (failure.job.isEmpty())
        failure.unreadLogs = unreadLogs;
    if (!hoursByPod.isEmpty())
        failure.gpuHours = std::max(failure.gpuHours.value_or(0),
                                    std::accumulate(hoursByPod.begin(), hoursByPod.end(), 0.0));
}

/// Diagnoses a failed job from its own object, when no pod of its last attempt is left to say why.
Failure failureWithoutPods(const Job &job, std::optional<Timestamp> lastAttemptEnded)
{
    const JobRecord &record = *job.record;
    const Timestamp end = record.stateSince.value_or(
        std::max({lastAttemptEnded, record.started, record.created}).value_or(Timestamp()));
    Failure failure{.at = record.stateSince,
                    .attempt = {std::min(std::max(lastAttemptEnded, record.started).value_or(end), end), end},
                    .firstTrouble = end};
    if (const JobVerdict *verdict = record.verdict.get()) {
        failure.reason = verdict->reason;
        failure.logLine = verdict->message.lastLine;
        if (verdict->reason == u"AppFailed")
            failure.cause = FailureCause::Application;
        if (verdict->message.clue)
            applyClue(failure, *verdict->message.clue);
    }
    return failure;
}

/// Whether the job ended so long after the attempt that the attempt cannot be the reason.
bool cameBeforeTheEnd(const std::vector<Casualty> &attempt, const Job &job)
{
    const std::optional<Timestamp> end = job.record->stateSince;
    // A job that failed for another reason may have gone on without a failed pod, and ended much later.
    const bool endsAtOnce = job.verdict && (job.verdict->reason == u"BackoffLimitExceeded" ||
                                            job.verdict->reason == u"PodFailurePolicy");
    return end && std::ranges::all_of(attempt, [&](const Casualty &one) {
               return (one.hasRecovered || (endsAtOnce && one.failure.at)) &&
                      *end - one.failure.attempt.to > longestVerdict;
           });
}

void addRemembered(std::vector<Casualty> &casualties, const Failure &remembered)
{
    // Ignore a remembered end that was diagnosed without any pod, since it is no evidence.
    if (remembered.pod.isEmpty() && remembered.endedJob && remembered.basis != Failure::Basis::Queue)
        return;
    Casualty casualty{.failure = remembered, .hasRecovered = !remembered.endedJob};
    for (const Casualty &one : casualties) {
        if (one.pod && isSameRun(one.failure, remembered))
            casualty.log = one.log;
    }
    // If this run's log has been read since, it replaces the guess that was remembered without the log.
    const auto knowsMore = [&](const Casualty &one) {
        return one.pod && isSameRun(one.failure, remembered) && one.failure.isLogRead &&
               !remembered.isLogRead;
    };
    if (remembered.cause == FailureCause::Application && std::ranges::any_of(casualties, knowsMore))
        casualty.failure.cause = FailureCause::Unknown;
    casualties.push_back(std::move(casualty));
}

Attempt attemptOf(const std::vector<Casualty> &casualties, Failure &failure)
{
    const Inquiry inquiry(casualties);
    const Casualty &culprit = inquiry.culprit();
    failure = culprit.failure;
    addUp(failure, casualties, inquiry.pods());
    Attempt attempt{.log = culprit.log, .wantedLogs = inquiry.wantedLogs(culprit)};
    failure.awaitsLogs = !attempt.wantedLogs.empty();
    return attempt;
}

/// Clears the node of suspicion if the failed pod has no GPUs in a job that has some. Such a launcher, driver
/// or head only reports what went wrong on its workers' nodes.
void noteHelper(Failure &failure, const std::vector<Casualty> &casualties, const Job &job)
{
    const auto isHelper = [&](const Casualty &one) {
        return one.pod && one.pod->name == failure.pod && !one.pod->devices;
    };
    if (job.size->gpus <= 0 || std::ranges::none_of(casualties, isHelper))
        return;
    failure.isNodeCleared = true;
    if (failure.cause == FailureCause::GpuFault && failure.basis == Failure::Basis::Log)
        failure.node.clear();
    if (failure.gpuHours == 0)
        failure.gpuHours.reset();
}

/// Whether the job's earlier attempts failed in the same way, and all on other nodes.
bool hasMovedWithJob(const Failure &failure, const std::vector<Casualty> &earlier)
{
    return std::ranges::any_of(earlier,
                               [&](const Casualty &one) {
                                   return one.failure.cause == failure.cause &&
                                          one.failure.exitCode == failure.exitCode;
                               }) &&
           std::ranges::none_of(earlier,
                                [&](const Casualty &one) { return one.failure.node == failure.node; });
}

Uid preemptorOf(const Failure &failure, const std::vector<Casualty> &casualties, const QueueEntry *entry,
                const EventNotes &events)
{
    if (failure.basis == Failure::Basis::Queue)
        return entry ? entry->rare->preemptor : Uid();
    const auto own = std::ranges::find_if(
        casualties, [&](const Casualty &one) { return one.pod && one.pod->name == failure.pod; });
    return own == casualties.end() ? Uid() : events.preemptors.value(own->pod->uid);
}

void identify(Failure &failure, const Job &job)
{
    const JobRecord &record = *job.record;
    failure.job = record.uid;
    failure.resource = record.framework->resourceName;
    failure.namespaceName = record.namespaceName;
    failure.name = record.name;
    failure.labels = record.labels;
    failure.stoppedAllPods |= failure.endedJob;
    if (!failure.gpuHours && job.size->gpus == 0)
        failure.gpuHours = 0;
}

} // namespace

QString FailureFinder::nameOf(const Uid &preemptor) const
{
    Uid object = preemptor;
    if (const auto entry = m_snapshot.manager().entries.records().value(preemptor))
        object = entry->owners.value(0);
    if (const JobRecord *job = m_jobs.outermostOf(object))
        return job->qualifiedName();
    const auto pod = m_snapshot.pods.records().value(object);
    return pod ? pod->qualifiedName() : QString();
}

std::optional<Attempt> FailureFinder::lastOf(const Job &job) const
{
    std::vector<Attempt> attempts = allOf(job, job.entryAt(Gate::Job), 1);
    return attempts.empty() ? std::nullopt : std::optional(std::move(attempts.front()));
}

std::vector<Attempt> FailureFinder::allOf(const Job &job, const QueueEntry *entry, size_t most) const
{
    const bool hasFailed = job.state == JobState::Failed;
    const FailurePtr remembered = m_snapshot.memory.failures.value(job.record->uid);
    if (!hasFailed && !remembered && job.troubledPods.empty() && !isEvictedByQueue(entry))
        return {};
    std::vector<Casualty> rest = casualtiesOf(job, entry, m_snapshot, m_now);
    if (remembered)
        addRemembered(rest, *remembered);

    std::vector<Attempt> attempts;
    const auto add = [&](Attempt attempt, Failure failure) {
        failure.endedJob = hasFailed && attempts.empty();
        failure.awaitsPods = failure.pod.isEmpty() && failure.cause == FailureCause::Unknown &&
                             m_snapshot.source(sources::pods).state == SourceState::Loading;
        identify(failure, job);
        attempt.failure = remembered && failure == *remembered
                              ? remembered
                              : std::make_shared<const Failure>(std::move(failure));
        attempts.push_back(std::move(attempt));
    };
    if (hasFailed && rest.empty())
        add({}, remembered ? *remembered : failureWithoutPods(job, {}));
    while (!rest.empty() && attempts.size() < most) {
        const std::vector<Casualty> casualties =
            takeLastAttempt(rest, m_snapshot.pods.totals().succeededByOwner.value(job.record->uid).lastEnd);
        Failure failure;
        Attempt attempt = attemptOf(casualties, failure);
        noteHelper(failure, casualties, job);
        failure.isNodeCleared |= hasMovedWithJob(failure, rest);
        if (hasFailed && attempts.empty() && cameBeforeTheEnd(casualties, job))
            add({}, failureWithoutPods(job, failure.attempt.to));
        if (failure.cause == FailureCause::Preempted && failure.preemptor.isEmpty()) {
            failure.preemptor = nameOf(preemptorOf(failure, casualties, entry, m_snapshot.events));
            attempt.needsEvents = failure.preemptor.isEmpty() && failure.basis == Failure::Basis::Pod &&
                                  m_now - failure.time() < 1h;
        }
        add(std::move(attempt), std::move(failure));
    }
    attempts.resize(std::min(attempts.size(), most));
    return attempts;
}

} // namespace batchscope
