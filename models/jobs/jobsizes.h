#pragma once

#include "models/jobs/families.h"

namespace batchscope {

/// What a job asks for, where that may take other objects than its own. A size that none of them has is kept
/// in the family.
const JobSize &findSize(Family &family, const Snapshot &snapshot);

/// Of a job that has a `runtimeUse`. Nothing if its runtime is missing or cannot be read.
std::optional<JobSize> sizeByRuntime(const JobRecord &job, const Snapshot &snapshot);

} // namespace batchscope
