#include "models/history/pastjob.h"

#include "models/failures/failurewording.h"
#include "models/moments/pastanalysis.h"
#include "models/support/text.h"

namespace batchscope {

JobRow PastJob::toRow(Catalogue &catalogue, const QString &teamLabel) const
{
    JobRecord record{{run.uid, run.namespaceName, run.name, run.created},
                     &recordedFramework(catalogue, run.resource)};
    record.stateSince = run.ended;
    record.ownState = state;
    record.labels = run.labels;
    return {.record = std::make_shared<const JobRecord>(std::move(record)),
            .state = state,
            .queue = run.queue,
            .admittingQueue = run.queue,
            .gpusAsked = gpus,
            .requests = requests,
            .gpusHeld = 0,
            .cardsHeld = 0,
            .nodes = story.nodes(),
            .failure = failure,
            .otherProblem = requests ? QString() : tr("History does not have that."),
            .owner = run.owner.value_or(QString()),
            .team = teamOf(run.namespaceName, run.labels, teamLabel),
            .isDeleted = true};
}

PastJob PastJob::asAt(Timestamp time) const
{
    PastJob then = *this;
    if (run.started > time)
        then.run.started.reset();
    if (run.ended > time) {
        then.run.ended.reset();
        then.state = JobState::Unknown;
    }
    std::erase_if(then.story.steps, [time](const JobStep &step) { return step.at() > time; });
    std::erase_if(then.attempts, [time](const FailurePtr &attempt) { return attempt->time() > time; });
    if (failure && failure->time() > time)
        then.failure = then.attempts.empty() ? nullptr : then.attempts.front();
    // Drop the use if it reaches past `time`, since its figures are over the job's whole life.
    if (use && use->life.to > time)
        then.use = nullptr;
    then.recorded = recorded.intersected(TimeSet({{Timestamp(), time}}));
    return then;
}

JobDetail PastJob::toDetail() const
{
    JobDetail detail{.nodes = story.nodes(),
                     .started = run.started,
                     .use = use,
                     .useProblem = use ? QString() : tr("History does not have what it had used by then."),
                     .isFromHistory = true};
    for (const auto &[at, title] : {std::pair(run.created, tr("Created")),
                                    {run.started, tr("First pod started")},
                                    {run.ended, isFinished(state) ? labelOf(state) : tr("Last seen")}}) {
        if (at)
            detail.timeline.push_back({at, title});
    }
    detail.reviseFailure(failure);
    addStoryTo(detail, std::max(run.ended.value_or(Timestamp()),
                                recorded.spans().empty() ? Timestamp() : recorded.spans().back().to));
    if (story.steps.empty())
        detail.timeline.push_back({std::nullopt, tr("Its waits and nodes were not recorded")});
    return detail;
}

FailureLog PastJob::toFailureLog() const
{
    if (failure && !logTail)
        return {failure, fail(explainNoLog(*failure))};
    return {failure, logTail.value_or(QString())};
}

void PastJob::addStoryTo(JobDetail &detail, Timestamp until) const
{
    JobStory known = story;
    std::erase_if(known.steps, [until](const JobStep &step) { return step.at() > until; });
    // A step's time is in whole seconds. Round it up if it would otherwise come before the job's creation.
    for (JobStep &step : known.steps)
        step.seconds = std::max<qint64>(
            step.seconds, std::chrono::ceil<std::chrono::seconds>(run.created.value_or(Timestamp()))
                              .time_since_epoch()
                              .count());
    const auto recordedIn = std::bind_front(&TimeSet::lengthWithin, &recorded);

    std::vector<JobDetail::Moment> &timeline = detail.timeline;
    const size_t fromObjects = timeline.size();
    const TimeRange life{run.created.value_or(Timestamp()), std::min(run.ended.value_or(until), until)};
    for (const JobDetail::Moment &moment : known.tell(life, recordedIn)) {
        // Skip an entry that the timeline has already. The job's objects date its last admission exactly, and
        // the story has the same admission at the time of the next record.
        const auto isTold = [&](const JobDetail::Moment &one) {
            return one.title == moment.title && one.at && moment.at && *one.at < *moment.at + 1min &&
                   recordedIn(TimeRange{*one.at, *moment.at}) < 1min;
        };
        if (std::ranges::none_of(std::span(timeline).first(fromObjects), isTold))
            timeline.push_back(moment);
    }
    for (const FailurePtr &attempt : attempts) {
        const bool isShownAbove =
            detail.failure && !detail.failure->pod.isEmpty() && detail.failure->isSameAttemptAs(*attempt);
        if (attempt->time() <= until && !isShownAbove &&
            (!attempt->pod.isEmpty() || !attempt->preemptor.isEmpty()))
            timeline.push_back({attempt->time(), labelOf(attempt->cause),
                                attempt->preemptor.isEmpty() ? tr("pod %1").arg(attempt->pod)
                                                             : tr("by %1").arg(attempt->preemptor),
                                true});
    }
    std::ranges::stable_sort(timeline, {}, &JobDetail::Moment::at);
}

} // namespace batchscope
