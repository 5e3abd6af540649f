#pragma once

#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"
#include "models/simulation/runtimes.h"
#include "models/simulation/score.h"

#include <stop_token>

namespace batchscope {

/// What history has on how jobs go.
struct Recollection {
    std::vector<PastRun> runs;
    std::vector<ScoredForecast> forecasts;
};

/// What forecasts learn from a Recollection.
struct Experience {
    RunTimes runTimes;
    Widening widening;

    static Experience of(const Recollection &past) { return {RunTimes(past.runs), Widening(past.forecasts)}; }
};

/// Whether any job may wait for quota or for a node. It is quick.
bool hasWaiters(const Snapshot &snapshot);
/// Whether any run time is known or declared. It is quick.
bool hasBasisForForecasts(const Snapshot &snapshot, const Experience &experience, Timestamp now);

struct ForecastWork {
    std::stop_token stop;
    bool takesEveryCore = false; ///< For a command that waits for nothing else.
};

/// Plays many futures, in each of which jobs run as long as similar ones have. It is empty once it has been
/// stopped.
Forecasts forecast(const JobIndex &jobs, const Experience &experience, Timestamp now,
                   const ForecastWork &work = {});

} // namespace batchscope
