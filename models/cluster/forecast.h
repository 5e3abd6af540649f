#pragma once

#include "models/cluster/records.h"

#include <QHash>

#include <memory>

namespace batchscope {

/// No start that is further away than this is forecast.
constexpr Duration furthestForecast = 90 * 24h;

/// The range of times in which something is expected. Each time is empty if there is no basis for it.
struct TimeSpread {
    std::optional<Timestamp> earliest;
    std::optional<Timestamp> likely;
    std::optional<Timestamp> latest; ///< An upper bound that is meant to hold nine times in ten.
};

/// When a waiting job is expected to start. simulation/forecastwording.h puts it into words.
struct Forecast : TimeSpread {
    struct Predecessor {
        Uid job;
        QString name; ///< As namespace/name.
    };

    Timestamp madeAt;
    /// `latest` as it was before the score of past forecasts widened it.
    std::optional<Timestamp> unwidenedLatest;
    QString queue;                  ///< Empty for a job in no queue.
    std::vector<Predecessor> after; ///< The jobs whose end lets this job start.
    bool usesLimits = false;
    bool usesHistory = false;
    bool awaitsChecks = false;    ///< Admission checks follow, and their duration is unknown.
    bool lacksHiddenJobs = false; ///< Competing jobs may exist where the role cannot read.
    bool startsInPart = false;    ///< Only some of the job's pods get a node at that time.
    bool isWidened = false;       ///< `latest` was moved later, because of the score of past forecasts.
    /// How many jobs that hold the queue's quota have no basis for an end time. They are assumed not to end.
    qint64 holdersWithoutBasis = 0;
};

/// All the forecasts of one cluster, by job UID.
struct Forecasts {
    Timestamp madeAt;
    QHash<Uid, std::shared_ptr<const Forecast>> starts;
    QHash<Uid, Timestamp> likelyEnds; ///< For jobs that run or wait.
};

} // namespace batchscope
