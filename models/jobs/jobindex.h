#pragma once

#include "models/jobs/families.h"
#include "models/jobs/jobsizes.h"
#include "models/jobs/wishedsize.h"

namespace batchscope {

/// The one definition of a job, for the report, the window and history. Every job is here once, at its
/// top-level owner. It lasts as long as the snapshot is unchanged.
class JobIndex
{
public:
    explicit JobIndex(const Snapshot &snapshot, RecentlyDeleted deleted = {});
    Q_DISABLE_COPY_MOVE(JobIndex)
    ~JobIndex() = default;

    /// Pods and pod groups come last.
    const std::vector<const Job *> &jobs() const { return m_jobs; }
    /// The scheduler whose queues a job's queue label names.
    SchedulerId manager() const { return m_manager; }
    /// The job that an object is, or belongs to. Null if there is none.
    const Job *ownerOf(const Uid &object) const { return asJob(m_families.topOf(object)); }
    /// The same, for a pod that may have left the snapshot.
    const Job *ownerOf(const PodRecord &pod) const { return asJob(m_families.topOf(pod)); }
    /// The highest object above this one that is known, even if that is no job. Null if there is none.
    const JobRecord *outermostOf(const Uid &object) const;
    /// The job's own object and those of its children, without pods.
    QSet<Uid> objectsOf(const Job &job) const;

private:
    static const Job *asJob(const Family *top) { return top && top->isJob ? top : nullptr; }

    RecentlyDeleted m_deleted;
    Families m_families;
    JobSizes m_sizes;
    std::deque<WishedSize> m_wishedSizes;
    SchedulerId m_manager;
    std::vector<const Job *> m_jobs;
};

} // namespace batchscope
