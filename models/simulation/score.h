#pragma once

#include "models/cluster/forecast.h"

namespace batchscope {

/// A job's first forecast, and what then happened.
struct ScoredForecast {
    Uid job;
    QString namespaceName;
    QString queue;
    Timestamp madeAt;
    TimeSpread spread;
    std::optional<Timestamp> unwidenedLatest;
    std::optional<Timestamp> startedAt;
    Timestamp watchedUntil; ///< If `startedAt` is empty, the job had not started by this time.

    /// Whether the job started by `spread.latest`. Empty if the forecast has no latest time, or the job may
    /// still start in time.
    std::optional<bool> hasHeld() const;
};

struct ForecastScore {
    qint64 scored = 0;
    std::optional<double> heldPercent;
    /// How far the likely time was off, over the jobs that have started.
    std::optional<Duration> medianError;

    static ForecastScore of(const std::vector<ScoredForecast> &forecasts);
    /// Sentences on how well the forecasts held. Empty if no forecast was scored.
    QString describe() const;
};

/// How much longer than the model's longest waits the real ones have been.
class Widening
{
public:
    Widening() = default;
    explicit Widening(const std::vector<ScoredForecast> &forecasts);

    /// The factor by which to stretch the longest wait. It comes from the queue's own forecasts, or else from
    /// the whole cluster's. Empty if too few have been scored.
    std::optional<double> factorFor(const QString &queue) const;

private:
    QHash<QString, double> m_byQueue;
    std::optional<double> m_overall;
};

} // namespace batchscope
