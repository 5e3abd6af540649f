#pragma once

#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"
#include "models/simulation/runtimes.h"
#include "models/simulation/score.h"

#include <stop_token>

namespace batchscope {

/// The past runs and past forecasts that history has recorded.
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

/// Whether any job may wait for quota or for a node. This is a quick check to make before `forecast`.
bool hasWaiters(const Snapshot &snapshot);
/// Whether history has any run, or any job has a time limit or a back-off. This is a quick check to make
/// before `forecast`.
bool hasBasisForForecasts(const Snapshot &snapshot, const Experience &experience, Timestamp now);

struct ForecastWork {
    std::stop_token stop;
    /// Plays the futures in parallel, for a command that has nothing else to do.
    bool takesEveryCore = false;
};

/// Forecasts when jobs start and end, by playing many futures in which jobs run as long as similar jobs have.
/// The result is empty if `work.stop` was requested.
Forecasts forecast(const JobIndex &jobs, const Experience &experience, Timestamp now,
                   const ForecastWork &work = {});

} // namespace batchscope
