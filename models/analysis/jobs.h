#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"

namespace batchscope {

/// Every job once, at its top-level owner, in the state that its object, queue and pods add up to.
std::vector<JobRow> topLevelJobs(const Snapshot &snapshot);

/// A series of `batchscope_jobs`, or of one of its counters.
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

JobCounts countJobs(const std::vector<JobRow> &jobs);

/// What a MultiKueue job and its copy have in common.
QString nameInFleet(const QString &resource, const QString &namespaceName, const QString &name);

} // namespace batchscope
