#pragma once

#include "models/admission/scheduler.h"
#include "models/analysis/analysis.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// With no team, reasons, failure or findings yet.
JobRow rowOf(const Job &job, const Queues &queues, SchedulerId manager);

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

JobCounts countJobs(const JobRows &jobs);

/// What a MultiKueue job and its copy have in common.
QString nameInFleet(const QString &resource, const QString &namespaceName, const QString &name);

} // namespace batchscope
