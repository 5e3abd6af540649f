#pragma once

#include "models/api/link.h"
#include "models/api/pacedgets.h"
#include "models/api/watcher.h"
#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"

#include <QTimer>

namespace batchscope {

/// Samples what running jobs use, about once a minute, and less often in a large cluster.
class JobUseSampler
{
public:
    JobUseSampler(const ReadEnvironment &environment, Snapshot &snapshot, CurrentJobs jobs, const Link &link);

    /// Why the last sample lacks the CPU and memory of that namespace's pods. Empty if it does not.
    QString problemIn(const QString &namespaceName) const { return m_problems.value(namespaceName); }

private:
    void sweepIfDue();

    const ReadEnvironment &m_environment;
    Snapshot &m_snapshot;
    CurrentJobs m_jobs;
    const Link &m_link;
    QTimer m_tick;
    QDeadlineTimer m_due;
    std::unique_ptr<PacedGets> m_gets;
    QHash<QString, QString> m_problems;
};

} // namespace batchscope
