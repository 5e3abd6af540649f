#pragma once

#include "models/simulation/lifetimes.h"
#include "models/simulation/predecessors.h"

#include <stop_token>

namespace batchscope {

/// When a contender starts in one future.
struct FutureStart {
    Timestamp at =
        Timestamp::max(); ///< This value stands for never, and for later than the future was played.
    Predecessors::Contenders after;
    bool isPartial = false; ///< Some of its pods still lack a node.
    // These three are of all the ends that lead up to it, and not only of the last ones.
    bool usesHistory = false;
    bool usesLimits = false;
    bool couldBeAnyTimeSooner = false; ///< Some of those jobs have only a limit, and could end at any moment.
};

/// Which of several futures is played. Together they draw each run time from all parts of its distribution.
struct FutureDraw {
    int index = 0;
    int count = 1;         ///< A prime.
    qint64 mostEffort = 0; ///< As Play::effort counts.
    std::stop_token stop;
};

/// Plays on from the present, with jobs ending as the draw has it, until all that are `awaited` have started.
/// Both lists go by contender.
std::vector<FutureStart> playFuture(Play play, const std::vector<Lifetime> &lifetimes,
                                    const std::vector<bool> &awaited, const FutureDraw &draw);

} // namespace batchscope
