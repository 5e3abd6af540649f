#include "models/history/forecasttracker.h"

namespace batchscope {

std::vector<ScoredForecast> ForecastTracker::take(const Forecasts *forecasts, bool tellsAll)
{
    m_told.removeIf(
        [&](const Uid &job) { return tellsAll || !forecasts || !forecasts->starts.contains(job); });
    std::vector<ScoredForecast> rows;
    if (!forecasts)
        return rows;
    for (const auto &[job, forecast] : forecasts->starts.asKeyValueRange()) {
        // A forecast without a latest time cannot be scored.
        if (!forecast->latest || m_told.contains(job))
            continue;
        m_told.insert(job);
        rows.push_back({.job = job,
                        .queue = forecast->queue,
                        .madeAt = forecast->madeAt,
                        .spread = static_cast<const TimeSpread &>(*forecast),
                        .unwidenedLatest = forecast->unwidenedLatest});
    }
    return rows;
}

} // namespace batchscope
