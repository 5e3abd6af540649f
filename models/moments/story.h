#pragma once

#include "models/analysis/jobdetail.h"
#include "models/moments/storedvalues.h"

namespace batchscope {

/// How a job stood, from one time until its next step.
struct JobStep {
    qint64 seconds = 0; ///< Since 1970.
    JobState state = JobState::Unknown;
    std::optional<ReasonCode> reason;
    QString resource; ///< The one that it lacks, if any.
    std::optional<QueueMember::Role> role;
    QStringList nodes; ///< All that it was seen on during the step, up to a limit.
    /// Those of the step before hold, and `nodes` has only others. Their names are most of a story's size.
    bool isOnSameNodes = false;
    /// Its entry in a queue could not be read, so it keeps the role of the step before. This is not stored.
    bool isRoleUnknown = false;

    Timestamp at() const { return Timestamp(1s * seconds); }
    bool holdsQuota() const { return role && *role < QueueMember::Role::Waits; }
};

/// The steps of one job, as they were recorded. It stays small, whatever the job does.
struct JobStory {
    static constexpr qsizetype mostNodes = 64;

    std::vector<JobStep> steps;
    /// The step before which others were dropped. Zero if none was.
    qint64 resumesAt = 0;

    /// Returns whether that told anything new.
    bool add(JobStep step);
    QStringList nodes() const;
    /// Each wait with its length, and each admission, loss of quota and set of nodes. `life` is from the
    /// job's creation to the end of its last step. `recordedIn` says how much of a time was recorded.
    std::vector<JobDetail::Moment> tell(TimeRange life,
                                        const std::function<Duration(TimeRange)> &recordedIn) const;
};

/// What history keeps of a job beside its run, from one record.
struct StoryUpdate {
    Uid job;
    std::optional<qint64> gpus;
    std::optional<ResourceList> requests;
    JobStep step;
};

template <>
struct Packing<JobStep> {
    static auto fields(auto &it)
    {
        return std::tie(it.seconds, it.state, it.reason, it.resource, it.role, it.nodes, it.isOnSameNodes);
    }
};

template <>
struct Packing<JobStory> {
    static auto fields(auto &it) { return std::tie(it.steps, it.resumesAt); }
};

} // namespace batchscope
