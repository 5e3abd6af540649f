#pragma once

#include "models/simulation/lifetimes.h"
#include "models/simulation/predecessors.h"

#include <stop_token>

namespace batchscope {

/// When a contender starts in one future.
struct FutureStart {
    Timestamp at =
        Timestamp::max(); ///< `Timestamp::max()` if the contender had not started when the future ended.
    /// The contenders whose ends let this one start.
    Predecessors::Contenders after;
    bool isPartial = false; ///< Some of its pods still lack a node.
    // The next three flags cover the whole chain of jobs whose ends led to this start, and not only `after`.
    bool usesHistory = false;
    bool usesLimits = false;
    /// Some of those jobs have only a time limit, and so could end at any moment.
    bool couldBeAnyTimeSooner = false;
};

/// Which of several futures is played. Together they draw each run time from all parts of its distribution.
struct FutureDraw {
    int index = 0;
    int count = 1;         ///< How many futures there are. It must be 1 or a prime.
    qint64 mostEffort = 0; ///< The future ends once it has taken this much `Play::effort`.
    std::stop_token stop;
};

/// Plays on from the present, with run times chosen by `draw`, until every `awaited` contender has started.
/// It gives up after 90 simulated days or `draw.mostEffort`. `lifetimes`, `awaited` and the result are
/// indexed by contender.
std::vector<FutureStart> playFuture(Play play, const std::vector<Lifetime> &lifetimes,
                                    const std::vector<bool> &awaited, const FutureDraw &draw);

} // namespace batchscope
