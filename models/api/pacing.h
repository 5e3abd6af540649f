#pragma once

#include "models/support/clock.h"

namespace batchscope {

enum class Following { Once, Continuously };

/// How often we ask, and how long we wait. Tests shorten these.
struct Pacing {
    /// A lost server goes unnoticed for at most the sum of these two, which must stay under 15 s.
    Duration probeEvery = 4s;
    Duration probeTimeout = 8s;

    Duration firstRetry = 500ms;
    Duration longestRetry = 15s;
    Duration forbiddenRetry = 1min;

    /// A watch is renewed after one to one and a half times this. That limits how long a dead watch can go
    /// unnoticed.
    std::chrono::seconds watchLength = 1min;
    /// A watch counts as working once it has lasted this long, or has brought an event.
    Duration watchProof = 1s;

    Duration listPollEvery = 10s;
    Duration discoveryEvery = 10s;
    Duration metricsEvery = 15s;
    Duration recordEvery = 15s; ///< Scraping, and writing history.
    Duration configurationEvery = 1min;
    /// The delay between the requests of a sweep, such as the sweep of all GPU exporters.
    Duration betweenScrapes = 50ms;
    /// The delay between the logs that are read for diagnoses, however many jobs fail.
    Duration betweenLogs = 250ms;
    Duration publishEvery = 250ms;
    /// The rest after an analysis is this many times as long as the analysis took, up to `recordEvery`.
    int restPerAnalysis = 1;
    /// Replaces `restPerAnalysis` in `serve` and for a window that is out of sight, where history and scrapes
    /// need only one analysis in each interval.
    static constexpr int restWhenUnwatched = 50;

    /// The rest between rounds of forecasts is at least `forecastEvery`, and at least `restPerForecast` times
    /// the processor time of a round.
    Duration forecastEvery = 10s;
    static constexpr int restPerForecast = 22;
    Duration recollectEvery = 5min; ///< Reading run times and scores from history.
    int pageSize = 1000;
};

} // namespace batchscope
