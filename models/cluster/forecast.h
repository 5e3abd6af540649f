#pragma once

#include "models/cluster/records.h"

#include <QHash>

#include <memory>

namespace batchscope {

/// When something is expected. Each time is empty where nothing supports one.
struct TimeSpread {
    std::optional<Timestamp> earliest;
    std::optional<Timestamp> likely;
    std::optional<Timestamp> latest; ///< It is meant to hold nine times in ten.
};

/// When a waiting job is expected to start. simulation/forecastwording.h puts it into words.
struct Forecast : TimeSpread {
    struct Predecessor {
        Uid job;
        QString name; ///< As namespace/name.
    };

    Timestamp madeAt;
    std::optional<Timestamp> unwidenedLatest; ///< Before the score of past forecasts moved it.
    QString queue;                            ///< Empty for a job in no queue.
    std::vector<Predecessor> after;           ///< The jobs whose end lets it in.
    bool usesLimits = false;
    bool usesHistory = false;
    bool awaitsChecks = false;      ///< Admission checks follow, and nothing tells how long those take.
    bool lacksHiddenJobs = false;   ///< Jobs that compete with it may be where the role cannot read.
    bool startsInPart = false;      ///< Only some of its pods get a node at that time.
    bool isWidened = false;         ///< By the score of past forecasts.
    qint64 holdersWithoutBasis = 0; ///< In its queue. They are taken not to end.
};

/// All of one cluster, by the UIDs of jobs.
struct Forecasts {
    Timestamp madeAt;
    QHash<Uid, std::shared_ptr<const Forecast>> starts;
    QHash<Uid, Timestamp> likelyEnds; ///< Of jobs that run or wait.
};

} // namespace batchscope
