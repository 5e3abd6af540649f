#pragma once

#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// One failed attempt of a job.
struct Attempt {
    FailurePtr failure;
    std::optional<FailedRun> log;      ///< The log of the container that failed first, while its pod exists.
    std::vector<FailedRun> wantedLogs; ///< The logs that could change the diagnosis, the earliest first.
    bool needsEvents = false;          ///< Only an event can name the pod that preempted the attempt.
};

/// Says why jobs failed, by the rules of docs/failures.md. It is valid while the snapshot is unchanged.
class FailureFinder
{
public:
    FailureFinder(const Snapshot &snapshot, const JobIndex &jobs, Timestamp now)
        : m_snapshot(snapshot), m_jobs(jobs), m_now(now)
    {
    }

    /// The job's last failed attempt. Empty if it has had none.
    std::optional<Attempt> lastOf(const Job &job) const;
    /// Up to `most` failed attempts, the last first. `entry` is some version of the job's Workload, and may
    /// be null.
    std::vector<Attempt> allOf(const Job &job, const QueueEntry *entry, size_t most) const;

private:
    QString nameOf(const Uid &preemptor) const;

    const Snapshot &m_snapshot;
    const JobIndex &m_jobs;
    Timestamp m_now;
};

} // namespace batchscope
