#pragma once

#include "models/admission/diagnosis.h"
#include "models/findings/finding.h"

namespace batchscope {

/// What keeps a job from ever starting, and whether it escapes the queues.
std::vector<Finding> findJobTrouble(const ExaminedJob &examined, const Snapshot &snapshot);

} // namespace batchscope
