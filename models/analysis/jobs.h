#pragma once

#include "models/admission/scheduler.h"
#include "models/analysis/analysis.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// The job's row, without its team, wait, place in a queue, failure or findings. The Examiner adds those.
JobRow rowOf(const Job &job, const Queues &queues, SchedulerId manager);

/// Identifies one series of `batchscope_jobs`, or of one of the counters of job events.
struct JobKey {
    QString resource;
    QString namespaceName;
    QString managed;
    QString what; ///< A state or an event.

    bool operator<(const JobKey &other) const
    {
        return std::tie(resource, namespaceName, managed, what) <
               std::tie(other.resource, other.namespaceName, other.managed, other.what);
    }
};
using JobCounts = std::map<JobKey, qint64>;

JobCounts countJobs(const JobRows &jobs);

/// A key that is equal for a MultiKueue job and for its copy on another cluster.
QString nameInFleet(const QString &resource, const QString &namespaceName, const QString &name);

} // namespace batchscope
