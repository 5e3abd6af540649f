#pragma once

#include "models/findings/finding.h"
#include "models/jobs/job.h"

namespace batchscope {

/// A finding for a job with a container that keeps crashing. `failure` is the job's last failure, and may be
/// null.
std::optional<Finding> findCrashLoop(const Job &job, const Failure *failure, Timestamp now);

} // namespace batchscope
