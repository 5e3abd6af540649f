#pragma once

#include "models/simulation/tally.h"
#include "models/simulation/whatifoutcome.h"

namespace batchscope {

/// Of each job that changes or waits, once the play has settled. `unchanged` are the jobs that move without
/// any change.
std::vector<JobFate> fatesIn(const Play &play, const Tallies &tallies, const QSet<Uid> &unchanged);
/// The quotas of queues whose size or use differs.
std::vector<QuotaShift> shiftsBetween(const Play &before, const Play &after);

} // namespace batchscope
