#pragma once

#include "models/support/clock.h"

namespace batchscope {

enum class Following { Once, Continuously };

/// How often we ask, and how long we wait. Tests shorten these.
struct Pacing {
    /// Together under 15 s: the longest that a lost server goes unnoticed.
    Duration probeEvery = 4s;
    Duration probeTimeout = 8s;

    Duration firstRetry = 500ms;
    Duration longestRetry = 15s;
    Duration forbiddenRetry = 1min;

    /// A watch is renewed after one to one and a half times this, which bounds a silently dead one.
    std::chrono::seconds watchLength = 1min;
    /// A watch that lasts this long, or brings an event, has proved itself.
    Duration watchProof = 1s;

    Duration listPollEvery = 10s;
    Duration discoveryEvery = 10s;
    Duration metricsEvery = 15s;
    Duration recordEvery = 15s; ///< Scraping, and writing history.
    Duration configurationEvery = 1min;
    /// Between the requests of a sweep, such as that of every GPU exporter.
    Duration betweenScrapes = 50ms;
    /// Between the logs that are read for diagnoses, however many jobs fail.
    Duration betweenLogs = 250ms;
    Duration publishEvery = 250ms;
    /// After an analysis, the next waits this many times as long as it took, up to `recordEvery`.
    int restPerAnalysis = 1;
    /// Where nobody watches, history and a scrape need only one analysis in each interval.
    static constexpr int restWhenUnwatched = 50;

    /// The rest between rounds of forecasts is at least this long, and this many times a round's processor
    /// time.
    Duration forecastEvery = 10s;
    static constexpr int restPerForecast = 22;
    Duration recollectEvery = 5min; ///< Reading run times and scores from history.
    int pageSize = 1000;
};

} // namespace batchscope
