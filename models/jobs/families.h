#pragma once

#include "models/jobs/job.h"
#include "models/jobs/jobobjects.h"
#include "models/jobs/wishedsize.h"

#include <forward_list>

namespace batchscope {

/// A gang's entry as it stands for one job. It has its own copy of the members, which outlasts changes to
/// other gangs.
struct SettledGang {
    QueueEntry entry;
    GangPods members;
};

/// A job object among its owners. What other objects say gathers at the top-level one.
struct Family : Job {
    Family *parent = nullptr;
    Family *top = nullptr;
    bool inCycle = false;
    bool hasOwner = false; ///< Its owner is known, even if that is no job.
    bool hasRunningPod = false;
    bool hasTerminatingPod = false;
    bool hasUnreadablePod = false;
    bool hasLabelledPod = false; ///< One of its pods has the queue label of a scheduler that gates pods.
    bool isBeingMade = true;
    bool isJob = false; ///< JobIndex decides it.
    int place = -1;     ///< Among the jobs of the index that made it. Nothing else changes once it is made.
    Quantity gpusOfPods;
    std::vector<const Family *> children; ///< By name.
    std::forward_list<SettledGang> gangs;
    std::unique_ptr<const WishedSize> ownSize; ///< Null if one of its objects has its size.

    const JobRecord &job() const { return *record; }
};

/// Who owns whom in a snapshot, with pods and queues folded into each top-level job. Only JobIndex uses it.
class Families
{
public:
    explicit Families(const Snapshot &snapshot) : m_snapshot(snapshot) {}
    Families(const Families &other, const Snapshot &copy)
        : m_snapshot(copy), m_byUid(other.m_byUid), m_byLabel(other.m_byLabel)
    {
    }

    /// None of these objects may be in a family yet. The deleted ones must outlive their families.
    std::vector<Family *> add(const JobObjects &objects, const RecentlyDeleted &deleted);
    /// Returns the families that stood under that UID.
    QList<std::shared_ptr<Family>> remove(const Uid &uid);

    /// The top-level job that an object with this UID, a pod included, belongs to.
    Family *topOf(const Uid &uid) const;
    Family *topOf(const PodRecord &pod) const;

private:
    using ByLabel = QMultiHash<NamespacedName, Family *>;

    Family *find(const Uid &uid) const;
    Family *topByLineage(const PodRecord &pod) const;
    Family &make(std::shared_ptr<const JobRecord> record, bool isDeleted);
    void link(const std::vector<Family *> &families) const;
    const ByLabel &byLabel(const Framework &kind) const;
    void gatherPods(const JobObjects &objects, const RecentlyDeleted &deleted,
                    std::vector<Family *> &families);
    void gatherEntries(const JobObjects &objects) const;
    void gatherGangs(const JobObjects &objects, const SchedulerState &scheduler) const;
    void noteGang(Family &family, SettledGang gang, const SchedulerState &scheduler) const;
    void gatherDeparted() const;

    const Snapshot &m_snapshot;
    /// A job that is made of pods also stands under the UID of each. An object that two API groups serve has
    /// two families.
    QMultiHash<Uid, std::shared_ptr<Family>> m_byUid;
    /// Filled a kind at a time, when a pod first needs it.
    mutable QHash<const Framework *, ByLabel> m_byLabel;
};

} // namespace batchscope
