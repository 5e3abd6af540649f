#pragma once

#include "models/history/timeset.h"
#include "models/history/usagerows.h"
#include "models/moments/story.h"

namespace batchscope {

/// One job, as history has it.
struct PastJob {
    JobRun run;
    JobState state = JobState::Unknown; ///< For one that was not seen to end.
    FailurePtr failure;                 ///< Of its last failed attempt.
    std::optional<QString> logTail;
    std::shared_ptr<const JobUse> use;
    std::optional<qint64> gpus;
    std::optional<ResourceList> requests;
    JobStory story;
    std::vector<FailurePtr> attempts; ///< Its latest failed ones.
    TimeSet recorded;                 ///< The times in which its story could be followed.

    /// The catalogue gains its kind if it lacks it, and must outlive the row.
    JobRow toRow(Catalogue &catalogue, const QString &teamLabel) const;
    /// Without all that came later.
    PastJob asAt(Timestamp time) const;
    /// For a job that is gone, or for a moment.
    JobDetail toDetail() const;
    FailureLog toFailureLog() const;
    /// Adds what it waited for, its admissions, its nodes and its failed attempts, up to that time.
    void addStoryTo(JobDetail &detail, Timestamp until) const;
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
    QHash<Uid, QString> owners; ///< Of their jobs.
};

} // namespace batchscope
