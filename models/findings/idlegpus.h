#pragma once

#include "models/admission/diagnosis.h"
#include "models/findings/finding.h"
#include "models/support/settings.h"

namespace batchscope {

struct IdleGpus {
    /// For each job whose GPUs have all been idle for long enough.
    QHash<const Job *, Finding> ofJobs;
    std::vector<Finding> ofOtherPods; ///< Likewise for each pod of no job, such as a notebook.
    qint64 count = 0;
    /// Some have been idle ever since they were first read, which was too short a time ago to judge them.
    bool isUndecided = false;
};

/// `listWaiting` gives at least the jobs that wait. It is called only if some job is idle.
IdleGpus findIdleGpus(const std::function<std::vector<ExaminedJob>()> &listWaiting,
                      const Diagnosis &diagnosis, const LoadRules &rules);

} // namespace batchscope
