#pragma once

#include "models/jobs/families.h"

namespace batchscope {

/// The one definition of a job, for the report, the window and history. Every job is here once, at its
/// top-level owner. It lasts as long as the snapshot is unchanged, unless FollowedJobs keeps it in step.
class JobIndex
{
public:
    explicit JobIndex(const Snapshot &snapshot);
    /// The jobs of `present`, which must outlive it, and the deleted ones. `kin` are the present objects that
    /// may belong with those.
    JobIndex(const JobIndex &present, const JobObjects &kin, RecentlyDeleted deleted);
    /// The same jobs, for another thread, in a copy of the snapshot that was made just now. It is quick.
    JobIndex(const JobIndex &other, const Snapshot &copy);
    Q_DISABLE_COPY_MOVE(JobIndex)
    ~JobIndex() = default;

    const Snapshot &snapshot() const { return m_snapshot; }
    /// In no particular order.
    const std::vector<const Job *> &jobs() const { return m_jobs; }
    /// Those that wait in the queue of a scheduler which gates pods.
    const QSet<const Job *> &queuedGangs() const { return m_queuedGangs; }
    /// The scheduler whose queues a job's queue label names.
    SchedulerId manager() const { return m_snapshot.manager().info.id; }
    /// The job that an object is, or belongs to. Null if there is none.
    const Job *ownerOf(const Uid &object) const { return asJob(topOf(object)); }
    /// The same, for a pod that may have left the snapshot.
    const Job *ownerOf(const PodRecord &pod) const { return asJob(topOf(pod)); }
    /// The highest object above this one that is known, even if that is no job. Null if there is none.
    const JobRecord *outermostOf(const Uid &object) const;
    /// The job's own object and those of its children, without pods.
    QSet<Uid> objectsOf(const Job &job) const;

    /// Takes out what is made of the objects with these UIDs, and returns it, jobs and their parts alike.
    std::vector<std::shared_ptr<const Job>> remove(const QList<Uid> &uids);
    /// Returns the jobs that it has made.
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
