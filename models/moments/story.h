#pragma once

#include "models/analysis/jobdetail.h"
#include "models/moments/storedvalues.h"

namespace batchscope {

/// How a job stood, from one time until its next step.
struct JobStep {
    qint64 seconds = 0; ///< Since 1970.
    JobState state = JobState::Unknown;
    std::optional<ReasonCode> reason;
    QString resource; ///< The resource that the job lacks. Empty if none.
    std::optional<QueueMember::Role> role;
    QStringList nodes; ///< The nodes that the job was seen on during the step, up to `JobStory::mostNodes`.
    /// The job is still on the nodes of the step before, and `nodes` lists only additional ones. This saves
    /// space, since the names of nodes are most of a story's size.
    bool isOnSameNodes = false;
    /// The job's entry in a queue could not be read, so the step takes the role of the step before. This is
    /// not stored.
    bool isRoleUnknown = false;

    Timestamp at() const { return Timestamp(1s * seconds); }
    bool holdsQuota() const { return role && *role < QueueMember::Role::Waits; }
};

/// The steps of one job, as they were recorded. It stays small, whatever the job does.
struct JobStory {
    static constexpr qsizetype mostNodes = 64;

    std::vector<JobStep> steps;
    /// The index of the step before which other steps were dropped. Zero if none was dropped.
    qint64 resumesAt = 0;

    /// Adds the step, or merges it into the last step if only its nodes differ. Returns whether the story
    /// changed.
    bool add(JobStep step);
    QStringList nodes() const;
    /// False if a step has a time, a state or a reason that cannot have been recorded, as in a damaged file.
    bool isPossible() const;
    /// Returns the entries for a timeline: each wait with its length, and each admission, loss of quota and
    /// set of nodes. `life` runs from the job's creation to the end of its last step. `recordedIn` says how
    /// much of a range was recorded.
    std::vector<JobDetail::Moment> tell(TimeRange life,
                                        const std::function<Duration(TimeRange)> &recordedIn) const;
};

/// What one record adds to a job's row in the table of runs: its size and its present step.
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
