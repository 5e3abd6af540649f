#pragma once

#include "models/cluster/snapshot.h"
#include "models/jobs/job.h"
#include "models/jobs/podjobs.h"

#include <QByteArrayView>

#include <deque>

namespace batchscope {

/// A job object among its owners. What other objects say gathers at the top-level one.
struct Family : Job {
    Family *parent = nullptr;
    Family *top = nullptr;
    bool inCycle = false;
    bool isJob = false;    ///< JobIndex decides it.
    bool hasOwner = false; ///< Its owner is known, even if that is no job.
    bool hasRunningPod = false;
    bool hasTerminatingPod = false;
    bool hasUnreadablePod = false;
    int holders = 0; ///< Pods that hold accelerators.
    Quantity gpusOfPods;
    bool hasLabelledPod = false; ///< One of its pods has the queue label of a scheduler that gates pods.
    std::vector<const JobRecord *> children;

    const JobRecord &job() const { return *record; }
    /// The lineage must last as long as the family.
    void noteSubmitter(const PodLineage &lineage);
};

/// Who owns whom in a snapshot, with pods and queues folded into each top-level job.
/// It lasts only as long as both arguments are unchanged. Only JobIndex uses it.
class Families
{
public:
    Families(const Snapshot &snapshot, const RecentlyDeleted &deleted);

    std::deque<Family> &all() { return m_all; }
    const std::deque<Family> &all() const { return m_all; }
    /// The top-level job that an object with this UID, a pod included, belongs to.
    Family *topOf(const Uid &uid) const;
    Family *topOf(const PodRecord &pod) const;

private:
    Family *topOf(const PodLineage &lineage) const;
    void index();
    void link();
    void indexLabel(const Framework &kind, const QString &key) const;
    void addPodJobs(const RecentlyDeleted &deleted);
    void gatherEntries();
    void gatherGangs(const SchedulerState &scheduler);
    void noteGang(Family &family, QueueEntry entry, const SchedulerState &scheduler);
    void gatherTrouble();
    void gatherPodsAndChildren();

    const Snapshot &m_snapshot;
    std::deque<Family> m_all;
    std::deque<std::shared_ptr<const JobRecord>> m_podJobs;
    std::deque<QueueEntry> m_gangs; ///< Settled, and one for each job that has pods in the gang.
    std::vector<Family *> m_owned;
    QByteArray m_uids; ///< Never outgrows its room, since m_byUid points into it.
    QHash<QByteArrayView, Family *> m_byUid;
    /// Filled a kind at a time, when a pod first needs it.
    mutable QHash<std::pair<QString, QString>, const Family *> m_byLabel;
    std::vector<const Framework *> m_kinds; ///< Those that have objects.
    mutable QSet<const Framework *> m_indexedKinds;
};

} // namespace batchscope
