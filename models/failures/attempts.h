#pragma once

#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// One failed attempt of a job.
struct Attempt {
    FailurePtr failure;
    std::optional<FailedRun> log;      ///< That of the container which failed first, while its pod exists.
    std::vector<FailedRun> wantedLogs; ///< Those that could change the diagnosis, the earliest first.
    bool needsEvents = false;          ///< Only an event can name the pod that preempted it.
};

/// Says why jobs failed, by the rules of docs/failures.md. It lasts as long as the snapshot is unchanged.
class FailureFinder
{
public:
    FailureFinder(const Snapshot &snapshot, const JobIndex &jobs, Timestamp now)
        : m_snapshot(snapshot), m_jobs(jobs), m_now(now)
    {
    }

    /// Nothing for a job that has had no failed attempt.
    std::optional<Attempt> lastOf(const Job &job) const;
    /// The last first. `entry` is its Workload as it was at some time, and may be null.
    std::vector<Attempt> allOf(const Job &job, const QueueEntry *entry, size_t most) const;

private:
    QString nameOf(const Uid &preemptor) const;

    const Snapshot &m_snapshot;
    const JobIndex &m_jobs;
    Timestamp m_now;
};

} // namespace batchscope
