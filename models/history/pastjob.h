#pragma once

#include "models/history/timeset.h"
#include "models/history/usagerows.h"
#include "models/moments/story.h"

namespace batchscope {

/// One job, as history has it.
struct PastJob {
    JobRun run;
    JobState state = JobState::Unknown; ///< Unknown if the job was not seen to end.
    FailurePtr failure; ///< The failure of the job's last failed attempt. Null if there is none.
    std::optional<QString> logTail;
    std::shared_ptr<const JobUse> use;
    std::optional<qint64> gpus;
    std::optional<ResourceList> requests;
    JobStory story;
    std::vector<FailurePtr> attempts; ///< The job's latest failed attempts, the newest first.
    TimeSet recorded; ///< The times that were recorded, in which the job's story could be followed.

    /// Adds the job's kind to `catalogue` if it is missing there. The catalogue must outlive the row.
    JobRow toRow(Catalogue &catalogue, const QString &teamLabel) const;
    /// Returns the job as it was at `time`, without all that came later.
    PastJob asAt(Timestamp time) const;
    /// Makes the detail from history alone, for a job that was deleted or that is shown at a past moment.
    JobDetail toDetail() const;
    FailureLog toFailureLog() const;
    /// Adds the job's waits, admissions, nodes and failed attempts up to `until` to the detail's timeline.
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
    std::vector<GpuHold> holds; ///< The holds of the jobs that failed.
    std::vector<TimeRange> recorded;
    QHash<Uid, QString> owners; ///< The owners of the jobs that failed.
};

} // namespace batchscope
