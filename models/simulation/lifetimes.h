#pragma once

#include "models/simulation/cast.h"
#include "models/simulation/runtimes.h"

namespace batchscope {

/// What tells when one contender ends.
struct Lifetime {
    std::optional<RunLengths> lengths;      ///< Of its present attempt, or of its first.
    std::optional<RunLengths> freshLengths; ///< Of an attempt that begins later.
    std::optional<Duration> limit;          ///< The shortest that is declared, from an admission or start on.
    std::optional<Timestamp> deadline;      ///< When that limit ends its present attempt.
    std::optional<Timestamp> startedAt;
    size_t seed = 0; ///< Of its draws, so that a forecast stays steady from one round to the next.

    bool hasBasis() const { return lengths || limit; }
    /// When an attempt that starts at that time ends, at that share of the distribution. Nothing without a
    /// basis.
    std::optional<Timestamp> endIfStartedAt(Timestamp start, double share) const;
    /// When its present attempt ends, at that share of the distribution.
    std::optional<Timestamp> presentEnd(double share) const;
};

/// By contender.
std::vector<Lifetime> lifetimesOf(const Cast &cast, const RunTimes &runTimes);

} // namespace batchscope
