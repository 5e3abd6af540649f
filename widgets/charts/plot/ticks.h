#pragma once

#include "models/support/series.h"
#include "widgets/charts/plot/amounts.h"

// Chooses round values and times for an axis to name. Qt Charts' own choice knows neither minutes nor
// gibibytes, and its time axis divides a range evenly, whatever times that gives.
namespace batchscope {

/// The smallest round amount that is at least `least`, such as 20, 15 min or 2 GiB.
double roundStep(double least, AmountUnit unit);

struct TimeTick {
    Timestamp time;
    QString label;
};

/// About `most` round local times within the range, or fewer.
std::vector<TimeTick> roundTimes(TimeRange range, qint64 most);

} // namespace batchscope
