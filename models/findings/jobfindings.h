#pragma once

#include "models/admission/diagnosis.h"
#include "models/findings/finding.h"

namespace batchscope {

/// Findings on what keeps a job from ever starting, and on whether it bypasses the queues.
std::vector<Finding> findJobTrouble(const ExaminedJob &examined, const Snapshot &snapshot);

} // namespace batchscope
