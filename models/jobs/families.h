#pragma once

#include "models/cluster/snapshot.h"

#include <QByteArrayView>

#include <deque>

namespace batchscope {

/// Kinds without a `managedBy` field show that they are handed on only through their Workload.
inline MultiKueueRole multiKueueRoleOf(const JobRecord &job, const WorkloadRecord *workload)
{
    return job.role == MultiKueueRole::None && workload && workload->runsElsewhere ? MultiKueueRole::Original
                                                                                   : job.role;
}

/// A job object, and what other objects say about it. Those facts gather at the top-level job.
struct Family {
    const std::shared_ptr<const JobRecord>
        &record; ///< The snapshot's own, since a copy for each job is slow.
    Family *parent = nullptr;
    Family *top = nullptr;
    bool inCycle = false;
    std::shared_ptr<const WorkloadRecord> workload;
    std::shared_ptr<const PodGroupRecord> podGroup;
    bool hasRunningPod = false;
    bool hasUnreadablePod = false;
    Quantity gpusHeld;
    int holders = 0; ///< Pods that hold accelerators.
    std::vector<Uid> idlePods;
    std::optional<qint64> gpusOfChildren;
    /// Of its pods that have not started, the one furthest from it. Lasts as long as the snapshot is
    /// unchanged.
    const PodRecord *slowestPod = nullptr;

    const JobRecord &job() const { return *record; }
    /// Every cluster has Deployments and the like, which are jobs only in a queue.
    bool isJob() const
    {
        return !record->framework->onlyWhenManaged || !record->kueueQueue.isEmpty() || workload;
    }
    MultiKueueRole role() const { return multiKueueRoleOf(*record, workload.get()); }
};

/// Who owns whom in a snapshot, with pods and queues folded into each top-level job.
/// It lasts only as long as the snapshot is unchanged.
class Families
{
public:
    explicit Families(const Snapshot &snapshot);

    const std::deque<Family> &all() const { return m_all; }
    /// The top-level job that an object with this UID, a pod included, belongs to.
    Family *topOf(const Uid &uid);
    Family *topOf(const PodRecord &pod);

private:
    Family *topOf(const PodLineage &lineage);
    void index();
    void link();
    void indexLabel(const Framework &kind, const QString &key);
    void gatherQueues();
    void gatherPodsAndChildren();

    const Snapshot &m_snapshot;
    std::deque<Family> m_all;
    std::deque<std::shared_ptr<const JobRecord>> m_podJobs;
    std::vector<Family *> m_owned;
    QByteArray m_uids; ///< Never outgrows its room, since m_byUid points into it.
    QHash<QByteArrayView, Family *> m_byUid;
    QHash<std::pair<QString, QString>, const Family *> m_byLabel;
    std::vector<const Framework *> m_kinds; ///< Those that have objects.
    QSet<const Framework *> m_indexedKinds;
};

} // namespace batchscope
