#pragma once

#include "models/admission/queues.h"
#include "models/analysis/jobrows.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// The job's row, without its team, wait, place in a queue, failure or findings. The Examiner adds those.
JobRow rowOf(const Job &job, const Queues &queues, SchedulerId manager);

} // namespace batchscope
