#pragma once

#include "models/simulation/tally.h"
#include "models/simulation/whatifoutcome.h"

namespace batchscope {

/// The fate of each job that changes or waits. Call it once the play has settled. It leaves `positionNow` and
/// `needsNoChange` unset.
std::vector<JobFate> fatesIn(const Play &play, const Tallies &tallies);
/// The quotas whose nominal amount differs between the two plays, and then the quotas of queues whose use
/// differs.
std::vector<QuotaShift> shiftsBetween(const Play &before, const Play &after);

} // namespace batchscope
