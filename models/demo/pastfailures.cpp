#include "models/demo/pastfailures.h"

#include "models/cluster/logpatterns.h"
#include "models/demo/manifests.h"
#include "models/demo/pastusage.h"
#include "models/demo/stories.h"
#include "models/failures/podfailure.h"

namespace batchscope::demo {

using namespace Qt::StringLiterals;

namespace {

void tell(Failure &failure, const Story &story)
{
    failure.cause = story.log.isEmpty() ? story.cause : FailureCause::Application;
    failure.blame = usualBlameFor(failure.cause);
    failure.exitCode = story.exitCode;
    failure.isLogRead = true;
    // Cache each story's clue, since there are thousands of failures and few stories.
    thread_local QHash<QString, std::optional<LogClue>> clues;
    if (!clues.contains(story.log))
        clues.insert(story.log, LogPatterns::builtIn().find(story.log));
    if (const std::optional<LogClue> &clue = clues[story.log])
        applyClue(failure, *clue);
    failure.logLine.clear();
}

Failure failureOfRun(const JobRun &run, const QString &name, const QString &node)
{
    const Timestamp end = run.ended.value_or(Timestamp());
    return {.job = "past-" + run.uid,
            .resource = run.resource,
            .namespaceName = run.namespaceName,
            .name = name,
            .basis = Failure::Basis::Pod,
            .pod = name + u"-worker-0"_s,
            .container = u"main"_s,
            .node = node,
            .at = end,
            .attempt = {run.started.value_or(end), end},
            .firstTrouble = end,
            .gpuHours = 0,
            .stoppedAllPods = true,
            .endedJob = true};
}

/// Gives some failures a cause, such as a preemption or a lost node, that the live simulation lacks.
void vary(Failure &failure, const JobRun &run, const Profile &profile, QRandomGenerator &random)
{
    const int ticket = random.bounded(100);
    const Habit &other = profile.habits[size_t(random.bounded(std::min(int(profile.habits.size()), 4)))];
    if (ticket < 14 && !run.queue.isEmpty() && other.team != run.namespaceName) {
        failure.cause = FailureCause::Preempted;
        failure.basis = Failure::Basis::Queue;
        failure.preemptor =
            u"%1/%2-%3"_s.arg(other.team, other.names.last(), QString::number(random.bounded(9000)));
    } else if (ticket >= 96) {
        failure.cause = ticket >= 98 ? FailureCause::NodeLost : FailureCause::Deadline;
        failure.basis = Failure::Basis::Pod;
    } else {
        if (ticket >= 94) {
            failure.gpuHours = 0;
            tell(failure, {.log = u"exec format error"_s});
        }
        return;
    }
    failure.blame = usualBlameFor(failure.cause);
    failure.detail.clear();
    failure.advice.clear();
    failure.exitCode.reset();
}

} // namespace

FailurePtr inventFailure(const Profile &profile, const JobRun &run, double gpus)
{
    QRandomGenerator random(run.uid.toUInt());
    const QString name = asPastRun(run).name;
    Failure failure = failureOfRun(run, name, nodeOfPastRun(profile, run, gpus));
    failure.gpuHours = gpus * toSeconds(failure.attempt.to - failure.attempt.from) / toSeconds(1h);
    tell(failure, storyOf(name, gpus > 0));
    vary(failure, run, profile, random);
    return std::make_shared<const Failure>(std::move(failure));
}

void inventAttempts(UsageRows &rows, const Profile &profile)
{
    QHash<Uid, double> gpusOf;
    for (const GpuHold &hold : rows.holds)
        gpusOf.insert(hold.job, hold.gpus);
    for (const JobRun &run : rows.jobs) {
        if (const FailurePtr failure =
                run.failed ? inventFailure(profile, run, gpusOf.value(run.uid)) : nullptr)
            rows.attempts.push_back(
                {run.uid, failure->cause, failure->blame, failure->attempt, 0, true, failure->node});
    }
}

PastFailures inventFailures(const Profile &profile, TimeRange range, Timestamp now)
{
    // Keep the invented past fixed for an hour, so that a row keeps its time while it is looked at.
    const UsageRows usage = inventUsage(profile, floorTo(now, 1h));
    QHash<Uid, double> gpusOf;
    for (const GpuHold &hold : usage.holds)
        gpusOf.insert(hold.job, hold.gpus);

    PastFailures past;
    for (const JobRun &run : usage.jobs) {
        if (!run.failed || run.ended < range.from || run.ended > std::min(range.to, now))
            continue;
        past.failures.push_back(inventFailure(profile, run, gpusOf.value(run.uid)));
        past.owners.insert(past.failures.back()->job, run.owner.value_or(QString()));
    }
    past.recorded = recordedTimes(now);
    return past;
}

void inventEndings(JobMemory &memory, const Profile &profile, const std::vector<Node> &nodes, Timestamp now)
{
    constexpr int jobsPerNode = 30;
    constexpr int failedOnLemon = 24;
    for (const Node &node : nodes) {
        for (int i = 0; i < jobsPerNode; ++i) {
            const Habit &habit = profile.habits[size_t(i) % std::min(profile.habits.size(), size_t(5))];
            const Timestamp end = now - 25min * (i + 1);
            const JobRun run{.uid = node.name.toUtf8() + QByteArray::number(i),
                             .resource = resourceOf(habit.kind).name(),
                             .namespaceName = habit.team,
                             .started = end - 9min,
                             .ended = end};
            Failure failure = failureOfRun(run, u"%1-%2"_s.arg(habit.names.last()).arg(700 + i), node.name);
            memory.noteEnding(node.name, failure.job, end);
            if (node.ailment != Ailment::FailsJobs || i >= failedOnLemon)
                continue;
            failure.gpuHours = habit.gpusPerPod * 0.15;
            tell(failure, {.exitCode = 134, .log = u"ncclSystemError"_s});
            memory.failures.insert(failure.job, std::make_shared<const Failure>(failure));
        }
    }
}

} // namespace batchscope::demo
