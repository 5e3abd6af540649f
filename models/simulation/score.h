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
    Timestamp watchedUntil; ///< Without `startedAt`, it had not started by then.

    /// Whether it started by `latest`. Nothing while that is still open.
    std::optional<bool> hasHeld() const;
};

struct ForecastScore {
    qint64 scored = 0;
    std::optional<double> heldPercent;
    std::optional<Duration> medianError; ///< Of `likely`, over the jobs that have started.

    static ForecastScore of(const std::vector<ScoredForecast> &forecasts);
    /// A sentence. Empty if none was scored.
    QString describe() const;
};

/// How much longer than the model's longest waits the real ones have been.
class Widening
{
public:
    Widening() = default;
    explicit Widening(const std::vector<ScoredForecast> &forecasts);

    /// By the queue's own score, or else by the cluster's. Nothing while too few are scored.
    std::optional<double> factorFor(const QString &queue) const;

private:
    QHash<QString, double> m_byQueue;
    std::optional<double> m_overall;
};

} // namespace batchscope
