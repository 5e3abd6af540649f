#pragma once

#include "models/cluster/snapshot.h"
#include "models/history/adoptionrows.h"

namespace batchscope {

/// What the snapshot shows of Kueue's integrations at the span's end, and whether jobs were counted during
/// it.
AdoptionReading observeAdoption(const Snapshot &snapshot, TimeRange span);

} // namespace batchscope
