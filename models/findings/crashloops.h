#pragma once

#include "models/findings/finding.h"
#include "models/jobs/job.h"

namespace batchscope {

/// `failure` is the job's last, and may be null.
std::optional<Finding> findCrashLoop(const Job &job, const Failure *failure, Timestamp now);

} // namespace batchscope
