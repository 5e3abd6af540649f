#pragma once

#include "models/simulation/score.h"

#include <QSet>

namespace batchscope {

/// Finds the forecasts that history has not been told of. It keeps only the first of each job.
class ForecastTracker
{
public:
    /// With `tellsAll`, those that were told before are told again. `forecasts` may be null.
    std::vector<ScoredForecast> take(const Forecasts *forecasts, bool tellsAll);

private:
    QSet<Uid> m_told; ///< The jobs that still have a forecast.
};

} // namespace batchscope
