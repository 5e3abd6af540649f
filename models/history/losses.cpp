#include "models/history/losses.h"

namespace batchscope {

std::vector<Loss> lossesOf(const JobRun *run, std::vector<FailedAttempt> attempts)
{
    // Two files of one cluster may both have the same attempt.
    const auto identity = [](const FailedAttempt &one) {
        return std::tie(one.span.to, one.span.from, one.node);
    };
    std::ranges::sort(attempts, {}, identity);
    attempts.erase(std::ranges::unique(attempts, {}, identity).begin(), attempts.end());

    const bool hasFailed = run && run->failed;
    if (hasFailed && attempts.empty()) {
        const Timestamp end = run->ended.value_or(Timestamp());
        attempts.push_back({.job = run->uid, .span = {end, end}, .namespaceName = run->namespaceName});
    }

    std::vector<Loss> losses;
    Timestamp countedUntil;
    auto uncounted = qsizetype(0);
    for (const FailedAttempt &attempt : attempts) {
        losses.push_back({attempt});
        const bool endsJob = hasFailed && &attempt == &attempts.back();
        if (!attempt.stoppedAllPods && !endsJob)
            continue;
        // This loss covers all pods since the last such loss, so clear the hours of the pods that failed
        // alone in that time.
        for (; uncounted < std::ssize(losses); ++uncounted)
            losses[size_t(uncounted)].attempt.gpuHours = 0;
        const Timestamp end = endsJob ? Timestamp::max() : attempt.span.to;
        losses.back().ofAllPods = {std::exchange(countedUntil, end), end};
    }
    return losses;
}

} // namespace batchscope
