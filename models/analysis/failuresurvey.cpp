#include "models/analysis/failuresurvey.h"

#include "models/failures/attempts.h"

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

FailureSurvey surveyFailures(const Snapshot &snapshot, const JobIndex &jobs, bool keepsLogTails,
                             Timestamp now)
{
    const FailureFinder finder(snapshot, jobs, now);
    const Timestamp since = now - failuresCountFor;
    FailureSurvey survey{.byJob = std::vector<FailurePtr>(jobs.jobs().size())};
    std::vector<LogWish> wishes;
    QSet<Uid> diagnosed;
    for (size_t i = 0; i < jobs.jobs().size(); ++i) {
        std::optional<Attempt> attempt = finder.lastOf(*jobs.jobs()[i]);
        if (!attempt)
            continue;
        const Failure &failure = *survey.all.emplace_back(survey.byJob[i] = attempt->failure);
        diagnosed.insert(failure.job);
        if (attempt->needsEvents)
            survey.namespacesNeedingEvents.insert(failure.namespaceName);
        if (failure.attempt.to < since)
            continue;
        if (keepsLogTails && attempt->wantedLogs.empty() && attempt->log && !failure.isLogRead &&
            !snapshot.logs.wasTried(*attempt->log, now))
            attempt->wantedLogs.push_back(*attempt->log);
        for (size_t rank = 0; FailedRun & run : attempt->wantedLogs)
            wishes.push_back({rank++, std::move(run)});
    }
    for (const FailurePtr &failure : snapshot.memory.failures) {
        if (failure->time() >= since && !diagnosed.contains(failure->job))
            survey.all.push_back(failure);
    }
    survey.wantedLogs = mostUrgentOf(std::move(wishes));
    return survey;
}

} // namespace batchscope
