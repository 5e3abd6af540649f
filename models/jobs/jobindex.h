#pragma once

#include "models/jobs/families.h"

namespace batchscope {

/// Decides which objects are jobs, for the report, the window and history alike. Every job appears once, as
/// its top-level owner. The index is valid while the snapshot is unchanged, unless FollowedJobs keeps it in
/// step.
class JobIndex
{
public:
    explicit JobIndex(const Snapshot &snapshot);
    /// Combines the jobs of `present` with the deleted objects. `present` must outlive this index. `kin` are
    /// the present objects that may belong to the same jobs as the deleted ones.
    JobIndex(const JobIndex &present, const JobObjects &kin, RecentlyDeleted deleted);
    /// Copies `other` cheaply for use on another thread. `copy` must be a copy of its snapshot that was made
    /// just now.
    JobIndex(const JobIndex &other, const Snapshot &copy);
    Q_DISABLE_COPY_MOVE(JobIndex)
    ~JobIndex() = default;

    const Snapshot &snapshot() const { return m_snapshot; }
    /// In no particular order.
    const std::vector<const Job *> &jobs() const { return m_jobs; }
    /// The jobs that wait in the queue of a scheduler which gates pods.
    const QSet<const Job *> &queuedGangs() const { return m_queuedGangs; }
    /// The scheduler whose queues a job's queue label names.
    SchedulerId manager() const { return m_snapshot.manager().info.id; }
    /// The job that an object is, or belongs to. Null if there is none.
    const Job *ownerOf(const Uid &object) const { return asJob(topOf(object)); }
    /// The job that the pod belongs to, even if the pod has left the snapshot. Null if there is none.
    const Job *ownerOf(const PodRecord &pod) const { return asJob(topOf(pod)); }
    /// The top-level object that this object belongs to, even if that is not a job. Null if none is known.
    const JobRecord *outermostOf(const Uid &object) const;
    /// The job's own object and those of its children, without pods.
    QSet<Uid> objectsOf(const Job &job) const;

    /// Removes the jobs and child objects that are filed under these UIDs, and returns them all.
    std::vector<std::shared_ptr<const Job>> remove(const QList<Uid> &uids);
    /// Indexes the objects, and returns the jobs that were made of them.
    std::vector<const Job *> add(const JobObjects &objects);

private:
    static const Job *asJob(const Family *top) { return top && top->isJob ? top : nullptr; }

    template <typename Object>
    const Family *topOf(const Object &object) const
    {
        const Family *own = m_families.topOf(object);
        return own || !m_present ? own : m_present->m_families.topOf(object);
    }

    const Snapshot &m_snapshot;
    const JobIndex *m_present = nullptr;
    RecentlyDeleted m_deleted;
    Families m_families;
    std::vector<const Job *> m_jobs;
    QSet<const Job *> m_queuedGangs;
};

/// Gives the jobs of a snapshot as it is now.
using CurrentJobs = std::function<const JobIndex &()>;

} // namespace batchscope
