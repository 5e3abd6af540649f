#include "models/demo/pastjobs.h"

#include "models/demo/pastfailures.h"
#include "models/demo/pastusage.h"

namespace batchscope::demo {

using namespace Qt::StringLiterals;

namespace {

JobStory storyOfRun(const JobRun &run, const QString &node, bool hasGpus)
{
    const auto secondsOf = [](std::optional<Timestamp> time) {
        return time.value_or(Timestamp()).time_since_epoch() / 1s;
    };
    const qint64 created = secondsOf(run.created);
    const qint64 started = secondsOf(run.started);
    const QString lacking = hasGpus ? ResourceName::nvidiaGpu().text() : ResourceName::cpu().text();
    const auto role = run.queue.isEmpty() ? std::nullopt : std::optional(QueueMember::Role::Holds);

    JobStory story;
    if (role)
        story.add(
            {created, JobState::Queued, ReasonCode::InsufficientQuota, lacking, QueueMember::Role::Waits});
    story.add({role ? (created + 3 * started) / 4 : created, JobState::Pending,
               ReasonCode::InsufficientResource, lacking, role});
    story.add({.seconds = started, .state = JobState::Running, .role = role, .nodes = {node}});
    return story;
}

} // namespace

void inventPastJobs(const Profile &profile, Timestamp now,
                    const std::function<bool(const JobRun &)> &isWanted,
                    const std::function<bool(PastJob)> &take)
{
    // Keep the invented past fixed for an hour, as `inventFailures` does.
    const Timestamp end = floorTo(now, 1h);
    UsageRows usage = inventUsage(profile, end);
    QHash<Uid, double> gpusOf;
    for (const GpuHold &hold : usage.holds)
        gpusOf.insert(hold.job, hold.gpus);
    std::ranges::sort(usage.jobs, std::greater(), &JobRun::ended);

    for (const JobRun &invented : usage.jobs) {
        const JobRun run = asPastRun(invented);
        if (run.ended > now || !isWanted(run))
            continue;
        const double gpus = gpusOf.value(invented.uid);
        PastJob job{.run = run,
                    .state = run.failed ? JobState::Failed : JobState::Succeeded,
                    .failure = run.failed ? inventFailure(profile, invented, gpus) : nullptr,
                    .gpus = qint64(gpus),
                    .requests = ResourceList(),
                    .recorded = TimeSet({{end - 15 * 24h, Timestamp::max()}})};
        job.requests->set(ResourceName::cpu(), Quantity::fromDouble(8 * std::max(gpus, 1.0)));
        if (gpus > 0)
            job.requests->set(ResourceName::nvidiaGpu(), Quantity::fromDouble(gpus));
        job.story = storyOfRun(run, nodeOfPastRun(profile, invented, gpus), gpus > 0);
        if (!take(std::move(job)))
            return;
    }
}

} // namespace batchscope::demo
