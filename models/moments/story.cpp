#include "models/moments/story.h"

#include "models/support/format.h"
#include "models/support/text.h"

namespace batchscope {

namespace {

bool waitsAlike(const JobStep &one, const JobStep &other)
{
    return one.reason == other.reason && one.resource == other.resource;
}

/// The end of a recording lags behind the present by up to an interval.
constexpr Duration unwatchedSlack = 1min;

QString describeWaitLength(Duration whole, Duration recorded, bool mayHaveBegunEarlier)
{
    if (whole - recorded <= unwatchedSlack)
        return (mayHaveBegunEarlier ? tr("for at least %1") : tr("for %1")).arg(formatAge(whole));
    return tr("for the %1 that were recorded of the next %2").arg(formatAge(recorded), formatAge(whole));
}

std::optional<JobDetail::Moment> changeOfQuota(const JobStep &before, const JobStep &step)
{
    if (step.holdsQuota() && !before.holdsQuota())
        return JobDetail::Moment{step.at(), tr("Admitted")};
    if (!before.holdsQuota() || step.holdsQuota() || isFinished(step.state))
        return std::nullopt;
    return JobDetail::Moment{step.at(),
                             step.role == QueueMember::Role::Preempted ? tr("Preempted")
                                                                       : tr("Lost its quota"),
                             {},
                             true};
}

std::optional<JobDetail::Moment> arrivalIn(const JobStep &step)
{
    constexpr qsizetype shown = 8;
    if (step.nodes.isEmpty())
        return std::nullopt;
    return JobDetail::Moment{step.at(), step.nodes.size() == 1 ? tr("On a node") : tr("On nodes"),
                             step.nodes.size() < JobStory::mostNodes
                                 ? shortList(step.nodes, shown)
                                 : tr("%1 and many more").arg(step.nodes.mid(0, shown).join(u", "))};
}

JobDetail::Moment withDetail(JobDetail::Moment moment, const QString &more)
{
    if (!moment.detail.isEmpty() && !more.isEmpty())
        moment.detail += u", ";
    moment.detail += more;
    return moment;
}

} // namespace

bool JobStory::add(JobStep step)
{
    if (step.isRoleUnknown && !steps.empty())
        step.role = steps.back().role;
    QStringList last;
    for (const JobStep &earlier : steps)
        last = earlier.isOnSameNodes ? last + earlier.nodes : earlier.nodes;
    const auto isKnown = [&last](const QString &node) { return last.contains(node); };

    if (!steps.empty() && steps.back().state == step.state && steps.back().role == step.role &&
        waitsAlike(steps.back(), step)) {
        step.nodes.removeIf(isKnown);
        step.nodes = step.nodes.mid(0, std::max(mostNodes - last.size(), qsizetype(0)));
        steps.back().nodes += step.nodes;
        return !step.nodes.isEmpty();
    }
    step.nodes = step.nodes.mid(0, mostNodes);
    step.isOnSameNodes = !step.nodes.isEmpty() && std::ranges::all_of(step.nodes, isKnown);
    if (step.isOnSameNodes)
        step.nodes.clear();
    steps.push_back(std::move(step));

    // Drop steps from the middle of a long story. A job in a crash loop takes hundreds of steps a day, and
    // its first and latest steps tell the most.
    constexpr size_t firstKept = 20;
    constexpr size_t mostSteps = 100;
    if (steps.size() > mostSteps) {
        const JobStep dropped = steps[firstKept];
        steps.erase(steps.begin() + firstKept);
        if (JobStep &next = steps[firstKept]; next.isOnSameNodes)
            std::tie(next.nodes, next.isOnSameNodes) =
                std::pair(dropped.nodes + next.nodes, dropped.isOnSameNodes);
        resumesAt = firstKept;
    }
    return true;
}

bool JobStory::isPossible() const
{
    constexpr qint64 secondsToYear9999 = 253'402'300'799;
    return std::ranges::all_of(steps, [](const JobStep &step) {
        return step.seconds >= 0 && step.seconds <= secondsToYear9999 &&
               size_t(step.state) < allJobStates.size() &&
               size_t(step.reason.value_or(ReasonCode::Other)) < reasonCodes;
    });
}

QStringList JobStory::nodes() const
{
    QStringList all;
    for (const JobStep &step : steps)
        all += step.nodes;
    all.removeDuplicates();
    return all;
}

std::vector<JobDetail::Moment> JobStory::tell(TimeRange life,
                                              const std::function<Duration(TimeRange)> &recordedIn) const
{
    std::vector<JobDetail::Moment> moments;
    const auto followsOn = [this](size_t index) { return index > 0 && qint64(index) != resumesAt; };
    for (size_t i = 0; i < steps.size(); ++i) {
        const JobStep &step = steps[i];
        if (i > 0 && !followsOn(i))
            moments.push_back(
                {step.at(), tr("Steps left out"), tr("History keeps a job's first and latest steps.")});
        // The first record after a gap sees at once all that happened in it.
        const Timestamp before = i > 0 ? steps[i - 1].at() : life.from;
        const bool followsGap =
            recordedIn({step.at() - 1s, step.at()}) == 0s && step.at() - before > unwatchedSlack;
        const QString doubt =
            followsGap ? tr("first seen then, after a time that was not recorded") : QString();
        for (const std::optional<JobDetail::Moment> &moment :
             {followsOn(i) ? changeOfQuota(steps[i - 1], step) : std::nullopt, arrivalIn(step)}) {
            if (moment)
                moments.push_back(withDetail(*moment, doubt));
        }

        if (!step.reason || (followsOn(i) && waitsAlike(steps[i - 1], step)))
            continue;
        size_t next = i + 1;
        while (next < steps.size() && followsOn(next) && waitsAlike(step, steps[next]))
            ++next;
        const TimeRange span{step.at(),
                             std::max(next < steps.size() ? steps[next].at() : life.to, step.at())};
        JobDetail::Moment wait{.at = step.at(),
                               .title = tr("Waited: %1").arg(labelOf(*step.reason)),
                               .detail = step.resource,
                               .reason = step.reason};
        // The end of a wait is unknown where the steps after it were left out.
        if (next == steps.size() || followsOn(next)) {
            wait = withDetail(wait, describeWaitLength(span.to - span.from, recordedIn(span), followsGap));
            wait.until = span.to;
        }
        moments.push_back(wait);
    }
    return moments;
}

} // namespace batchscope
