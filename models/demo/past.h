#pragma once

#include "models/demo/profiles.h"
#include "models/history/objectevent.h"
#include "models/metrics/observation.h"

namespace batchscope::demo {

/// Where the week of detailed history starts.
Timestamp startOfPast(Timestamp now);
TimeRange unrecordedNight(Timestamp now);

/// A week of history up to `now`, in keeping with the profile, with a night that was not recorded.
std::vector<Observation> inventPast(const Profile &profile, Timestamp now);

/// Invents named events for what `inventPast` counts up to `now`. It covers the samples, at `resolution`,
/// that the query's range touches.
std::vector<ObjectEvent> inventEvents(const Profile &profile, const EventQuery &query, Timestamp now,
                                      Duration resolution);

} // namespace batchscope::demo
