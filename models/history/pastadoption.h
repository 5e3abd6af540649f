#pragma once

#include "models/fleet/adoption.h"
#include "models/history/adoptionrows.h"

namespace batchscope {

/// What one cluster's history files hold, or why they cannot be read.
struct RecordedAdoption {
    ContextLabel context;
    Result<std::vector<AdoptionRows>> files;
};

/// Refuses a period that is longer than daily totals are kept.
Result<Period> checkAdoptionPeriod(const Period &period);

ClusterAdoption pastAdoptionOf(const RecordedAdoption &recorded, const Period &period);
/// Adds the clusters up. Each must be the result of `pastAdoptionOf` for the same period.
Adoption sumPastAdoption(std::vector<ClusterAdoption> clusters, const Period &period, Timestamp now);

} // namespace batchscope
