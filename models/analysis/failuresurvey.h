#pragma once

#include "models/cluster/listing.h"
#include "models/cluster/snapshot.h"
#include "models/failures/attempts.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// The failures of all jobs, in every namespace.
struct FailureSurvey {
    /// The last failure of each job that exists, and the recent failures of deleted jobs.
    SharedRows<FailurePtr> all;
    /// The logs to read. Every job's most useful log comes before any job's second. Within each round, the
    /// latest failure comes first.
    SharedRows<FailedRun> wantedLogs;
    QSet<QString> namespacesNeedingEvents;
};

/// With `keepsLogTails`, the log of the container that failed first is wanted even where the cause is clear.
FailureSurvey surveyFailures(const QHash<const Job *, Attempt> &lastAttempts, const Snapshot &snapshot,
                             bool keepsLogTails, Timestamp now);

} // namespace batchscope
