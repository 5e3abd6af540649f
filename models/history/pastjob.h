#pragma once

#include "models/history/usagerows.h"

namespace batchscope {

/// One job, as history has it.
struct PastJob {
    JobRun run;
    JobState state = JobState::Unknown; ///< For one that was not seen to end.
    FailurePtr failure;                 ///< Of its last failed attempt.
    std::optional<QString> logTail;
    std::shared_ptr<const JobUse> use;
};

/// Names a job by its UID, or else by its namespace and name.
struct PastJobQuery {
    Uid uid;
    QString namespaceName;
    QString name;
};

/// The failed attempts of a period, and some earlier ones of the same jobs.
struct PastFailures {
    std::vector<FailurePtr> failures;
    std::vector<GpuHold> holds; ///< Of their jobs.
    std::vector<TimeRange> recorded;
};

} // namespace batchscope
