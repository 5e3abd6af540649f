#pragma once

#include "models/admission/diagnosis.h"
#include "models/findings/finding.h"
#include "models/support/settings.h"

namespace batchscope {

/// For each job whose GPUs have all been idle for long enough, by its index in `jobs`.
std::map<size_t, Finding> findIdleGpus(const std::vector<ExaminedJob> &jobs, const Snapshot &snapshot,
                                       const Diagnosis &diagnosis, const LoadRules &rules, Timestamp now);

} // namespace batchscope
