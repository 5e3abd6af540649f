#include "models/moments/story.h"

#include "models/support/format.h"
#include "models/support/text.h"

namespace batchscope {

namespace {

bool waitsAlike(const JobStep &one, const JobStep &other)
{
    return one.reason == other.reason && one.resource == other.resource;
}

QString describeWaitLength(Duration whole, Duration recorded)
{
    // The end of a recording lags behind the present by up to an interval.
    constexpr Duration slack = 1min;
    if (whole - recorded <= slack)
        return tr("for %1").arg(formatAge(whole));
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

} // namespace

bool JobStory::add(JobStep step)
{
    if (!steps.empty() && steps.back().state == step.state && steps.back().role == step.role &&
        waitsAlike(steps.back(), step)) {
        QStringList &known = steps.back().nodes;
        const qsizetype before = known.size();
        known += step.nodes;
        known.removeDuplicates();
        known = known.mid(0, mostNodes);
        return known.size() > before;
    }
    step.nodes = step.nodes.mid(0, mostNodes);
    steps.push_back(std::move(step));

    // A job in a crash loop takes hundreds of steps a day. Its first and its latest tell the most.
    constexpr size_t firstKept = 20;
    constexpr size_t mostSteps = 100;
    if (steps.size() > mostSteps) {
        steps.erase(steps.begin() + firstKept);
        resumesAt = firstKept;
    }
    return true;
}

QStringList JobStory::nodes() const
{
    QStringList all;
    for (const JobStep &step : steps)
        all += step.nodes;
    all.removeDuplicates();
    return all;
}

std::vector<JobDetail::Moment> JobStory::tell(Timestamp end,
                                              const std::function<Duration(TimeRange)> &recordedIn) const
{
    std::vector<JobDetail::Moment> moments;
    const auto followsOn = [this](size_t index) { return index > 0 && qint64(index) != resumesAt; };
    for (size_t i = 0; i < steps.size(); ++i) {
        const JobStep &step = steps[i];
        if (i > 0 && !followsOn(i))
            moments.push_back(
                {step.at(), tr("Steps left out"), tr("History keeps a job's first and latest steps.")});
        if (const auto change = followsOn(i) ? changeOfQuota(steps[i - 1], step) : std::nullopt)
            moments.push_back(*change);

        if (!step.nodes.isEmpty() && !(followsOn(i) && step.nodes == steps[i - 1].nodes))
            moments.push_back({step.at(), step.nodes.size() == 1 ? tr("On a node") : tr("On nodes"),
                               step.nodes.size() < mostNodes
                                   ? shortList(step.nodes, 8)
                                   : tr("%1 and many more").arg(step.nodes.mid(0, 8).join(u", "))});

        if (!step.reason || (followsOn(i) && waitsAlike(steps[i - 1], step)))
            continue;
        size_t next = i + 1;
        while (next < steps.size() && followsOn(next) && waitsAlike(step, steps[next]))
            ++next;
        const TimeRange span{step.at(), std::max(next < steps.size() ? steps[next].at() : end, step.at())};
        QStringList detail{step.resource};
        const bool hasEnd = next == steps.size() || followsOn(next);
        if (hasEnd)
            detail.append(describeWaitLength(span.to - span.from, recordedIn(span)));
        detail.removeAll(QString());
        moments.push_back({.at = step.at(),
                           .title = tr("Waited: %1").arg(labelOf(*step.reason)),
                           .detail = detail.join(u", "),
                           .reason = step.reason,
                           .until = hasEnd ? std::optional(span.to) : std::nullopt});
    }
    return moments;
}

} // namespace batchscope
