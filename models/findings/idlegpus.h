#pragma once

#include "models/admission/diagnosis.h"
#include "models/findings/finding.h"
#include "models/support/settings.h"

namespace batchscope {

struct IdleGpus {
    /// A finding for each job whose GPUs have all been idle for long enough.
    QHash<const Job *, Finding> ofJobs;
    /// A finding for each such pod that belongs to no job, such as a notebook.
    std::vector<Finding> ofOtherPods;
    qint64 count = 0;
    /// Some GPUs have been idle ever since they were first read, but have not been watched for long enough to
    /// judge.
    bool isUndecided = false;
};

/// `listWaiting` must give at least the jobs that wait. It is called only if some job or pod is idle.
IdleGpus findIdleGpus(const std::function<std::vector<ExaminedJob>()> &listWaiting,
                      const Diagnosis &diagnosis, const LoadRules &rules);

} // namespace batchscope
