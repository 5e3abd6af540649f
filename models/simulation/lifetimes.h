#pragma once

#include "models/simulation/cast.h"
#include "models/simulation/runtimes.h"

namespace batchscope {

/// What is known about when one contender will end.
struct Lifetime {
    std::optional<RunLengths> lengths;      ///< The likely lengths of its present attempt, or of its first.
    std::optional<RunLengths> freshLengths; ///< The likely lengths of an attempt that has not begun.
    /// The shortest declared time limit, counted from an admission or a start.
    std::optional<Duration> limit;
    std::optional<Timestamp> deadline; ///< When a time limit ends its present attempt.
    std::optional<Timestamp> startedAt;
    size_t seed = 0; ///< Seeds its random run times, so that a forecast stays steady between rounds.

    bool hasBasis() const { return lengths || limit; }
    /// When an attempt that begins at `start` ends. `share` picks the run time from the distribution, from 0
    /// to 1. Empty if there is neither a limit nor a similar run.
    std::optional<Timestamp> endIfStartedAt(Timestamp start, double share) const;
    /// When the present attempt ends, with `share` as for `endIfStartedAt`. Empty if nothing tells.
    std::optional<Timestamp> presentEnd(double share) const;
};

/// One Lifetime for each contender, in the cast's order.
std::vector<Lifetime> lifetimesOf(const Cast &cast, const RunTimes &runTimes);

} // namespace batchscope
