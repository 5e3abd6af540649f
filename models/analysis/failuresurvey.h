#pragma once

#include "models/cluster/listing.h"
#include "models/cluster/snapshot.h"
#include "models/failures/attempts.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// The failures of all jobs, in every namespace.
struct FailureSurvey {
    /// The last one of each job that exists, and the recent ones of jobs that are gone.
    SharedRows<FailurePtr> all;
    /// Each job's first wish comes before any job's second, and the latest failure first.
    SharedRows<FailedRun> wantedLogs;
    QSet<QString> namespacesNeedingEvents;
};

/// With `keepsLogTails`, the log of the container that failed first is wanted even where the cause is clear.
FailureSurvey surveyFailures(const QHash<const Job *, Attempt> &lastAttempts, const Snapshot &snapshot,
                             bool keepsLogTails, Timestamp now);

} // namespace batchscope
