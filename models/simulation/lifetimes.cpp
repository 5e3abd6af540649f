#include "models/simulation/lifetimes.h"

namespace batchscope {

namespace {

template <typename Value>
std::optional<Value> lesserOf(const std::optional<Value> &one, const std::optional<Value> &other)
{
    return one && other ? std::min(one, other) : std::max(one, other);
}

std::optional<Timestamp> laterBy(std::optional<Timestamp> start, std::optional<Duration> length)
{
    return start && length ? std::optional(*start + *length) : std::nullopt;
}

/// When the contender's present attempt started. Empty if it has not. An admitted job without visible pods
/// counts from its admission, since its pods may be unreadable or on another cluster. Admission checks are
/// taken to pass at once.
std::optional<Timestamp> startOf(const Contender &contender, Timestamp now)
{
    if (contender.waitsForQuota())
        return std::nullopt;
    if (contender.startedAt || !contender.unplaced.empty())
        return contender.startedAt;
    if (contender.entry)
        return contender.entry->admittedAt.value_or(now);
    return contender.job->state == JobState::Running ? contender.job->record->started : std::nullopt;
}

Lifetime lifetimeOf(const Contender &contender, const RunTimes &runTimes, Timestamp now)
{
    const QueueEntry *entry = contender.entry;
    Lifetime life{.limit = entry ? entry->timeLimit : std::nullopt, .startedAt = startOf(contender, now)};
    if (entry && entry->holdsQuota)
        life.deadline = laterBy(entry->admittedAt.value_or(now), entry->timeLimit);
    if (!contender.job)
        return life;
    const JobRecord &record = *contender.job->record;
    life.seed = qHash(record.uid);
    life.limit = lesserOf(life.limit, record.timeLimit);
    if (!contender.waitsForQuota() && record.ownState != JobState::Suspended)
        life.deadline = lesserOf(life.deadline,
                                 laterBy(record.started ? record.started : life.startedAt, record.timeLimit));
    // A job that is well past its deadline is not held to it.
    if (life.deadline && now - *life.deadline > 5min) {
        life.deadline.reset();
        life.limit.reset();
    }
    if (runTimes.isEmpty())
        return life;
    const JobTraits traits{record.framework->resourceName, record.namespaceName, record.name,
                           contender.queue.name};
    life.freshLengths = runTimes.lengthsFor(traits, {});
    life.lengths = life.startedAt ? runTimes.lengthsFor(traits, std::max(now - *life.startedAt, Duration()))
                                  : life.freshLengths;
    return life;
}

} // namespace

std::optional<Timestamp> Lifetime::endIfStartedAt(Timestamp start, double share) const
{
    return laterBy(start,
                   lesserOf(limit, freshLengths ? std::optional(freshLengths->at(share)) : std::nullopt));
}

std::optional<Timestamp> Lifetime::presentEnd(double share) const
{
    return lesserOf(deadline, laterBy(startedAt, lengths ? std::optional(lengths->at(share)) : std::nullopt));
}

std::vector<Lifetime> lifetimesOf(const Cast &cast, const RunTimes &runTimes)
{
    std::vector<Lifetime> lifetimes;
    lifetimes.reserve(size_t(cast.size()));
    for (int contender = 0; contender < cast.size(); ++contender)
        lifetimes.push_back(lifetimeOf(cast[contender], runTimes, cast.diagnosis().now()));
    return lifetimes;
}

} // namespace batchscope
