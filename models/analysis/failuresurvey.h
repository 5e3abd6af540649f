#pragma once

#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// The failures of all jobs, in every namespace.
struct FailureSurvey {
    std::vector<FailurePtr> byJob; ///< In the order of the index. Null for a job that has had none.
    /// Those, and the recent ones of jobs that are gone.
    std::vector<FailurePtr> all;
    /// Each job's first wish comes before any job's second, and the latest failure first.
    std::vector<FailedRun> wantedLogs;
    QSet<QString> namespacesNeedingEvents;
};

/// With `keepsLogTails`, the log of the container that failed first is wanted even where the cause is clear.
FailureSurvey surveyFailures(const Snapshot &snapshot, const JobIndex &jobs, bool keepsLogTails,
                             Timestamp now);

} // namespace batchscope
