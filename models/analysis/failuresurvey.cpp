#include "models/analysis/failuresurvey.h"

namespace batchscope {

namespace {

struct LogWish {
    size_t rank = 0;
    FailedRun run;
};

std::vector<FailedRun> mostUrgentOf(std::vector<LogWish> wishes)
{
    // The reader gets through no more than these before the next analysis.
    constexpr size_t mostWanted = 200;
    const auto last = wishes.begin() + qsizetype(std::min(wishes.size(), mostWanted));
    std::ranges::partial_sort(wishes, last, [](const LogWish &one, const LogWish &other) {
        return std::tie(one.rank, other.run.finished) < std::tie(other.rank, one.run.finished);
    });
    std::vector<FailedRun> runs;
    std::ranges::transform(wishes.begin(), last, std::back_inserter(runs), &LogWish::run);
    return runs;
}

} // namespace

FailureSurvey surveyFailures(const QHash<const Job *, Attempt> &lastAttempts, const Snapshot &snapshot,
                             bool keepsLogTails, Timestamp now)
{
    const Timestamp since = now - failuresCountFor;
    FailureSurvey survey;
    std::vector<FailurePtr> all;
    std::vector<LogWish> wishes;
    QSet<Uid> diagnosed;
    for (const Attempt &attempt : lastAttempts) {
        const Failure &failure = *all.emplace_back(attempt.failure);
        diagnosed.insert(failure.job);
        if (attempt.needsEvents)
            survey.namespacesNeedingEvents.insert(failure.namespaceName);
        if (failure.attempt.to < since)
            continue;
        if (keepsLogTails && attempt.wantedLogs.empty() && attempt.log && !failure.isLogRead &&
            !snapshot.logs.wasTried(*attempt.log, now))
            wishes.push_back({0, *attempt.log});
        for (size_t rank = 0; const FailedRun &run : attempt.wantedLogs)
            wishes.push_back({rank++, run});
    }
    for (const FailurePtr &failure : snapshot.memory.failures) {
        if (failure->time() >= since && !diagnosed.contains(failure->job))
            all.push_back(failure);
    }
    survey.all = std::move(all);
    survey.wantedLogs = mostUrgentOf(std::move(wishes));
    return survey;
}

} // namespace batchscope
