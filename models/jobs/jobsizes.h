#pragma once

#include "models/jobs/families.h"

namespace batchscope {

/// Finds what a job asks for, from its own object or else from its children, its entry or its runtime. A size
/// that has to be worked out is stored in `family.ownSize`.
const JobSize &findSize(Family &family, const Snapshot &snapshot);

/// The size that a job's training runtime gives it. The job must have a `runtimeUse`. Empty if the runtime is
/// missing or cannot be read.
std::optional<JobSize> sizeByRuntime(const JobRecord &job, const Snapshot &snapshot);

} // namespace batchscope
