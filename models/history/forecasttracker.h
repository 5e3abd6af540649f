#pragma once

#include "models/simulation/score.h"

#include <QSet>

namespace batchscope {

/// Finds the forecasts that are still to be written to history, which keeps only the first forecast of each
/// job.
class ForecastTracker
{
public:
    /// Returns the forecasts of jobs that no earlier call has returned, or of all jobs with `tellsAll`.
    /// `forecasts` may be null.
    std::vector<ScoredForecast> take(const Forecasts *forecasts, bool tellsAll);

private:
    QSet<Uid> m_told; ///< The jobs whose forecast was returned, for as long as they have one.
};

} // namespace batchscope
