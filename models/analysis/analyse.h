#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// Leaves to the caller what the snapshot does not hold: the context, the link, and scraped and recorded
/// data.
Analysis analyse(const Snapshot &snapshot, const AnalysisSettings &settings, Timestamp now);

} // namespace batchscope
