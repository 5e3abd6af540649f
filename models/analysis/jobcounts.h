#pragma once

#include "models/analysis/jobrows.h"

#include <map>

namespace batchscope {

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
