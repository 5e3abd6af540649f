#pragma once

#include "models/simulation/tally.h"
#include "models/simulation/whatifoutcome.h"

namespace batchscope {

/// Of each job that changes or waits, once the play has settled. It leaves `positionNow` and `needsNoChange`
/// unset.
std::vector<JobFate> fatesIn(const Play &play, const Tallies &tallies);
/// The quotas whose size differs, and those of queues whose use does.
std::vector<QuotaShift> shiftsBetween(const Play &before, const Play &after);

} // namespace batchscope
