#pragma once

#include "models/jobs/job.h"
#include "models/jobs/jobobjects.h"
#include "models/jobs/wishedsize.h"

#include <forward_list>

namespace batchscope {

/// One job's copy of a gang's entry, with its state settled from the pods. It has its own copy of the
/// members, which stays valid when other gangs change.
struct SettledGang {
    QueueEntry entry;
    GangPods members;
};

/// A job object with links to its owner and its children. Pods and queue entries are gathered at the
/// top-level Family.
struct Family : Job {
    Family *parent = nullptr;
    Family *top = nullptr;
    bool inCycle = false;
    bool hasOwner = false; ///< The object's owner is known, even if that owner is not a job.
    bool hasRunningPod = false;
    bool hasTerminatingPod = false;
    bool hasUnreadablePod = false;
    bool hasLabelledPod = false; ///< One of its pods has the queue label of a scheduler that gates pods.
    bool isBeingMade = true;
    bool isJob = false; ///< Set by JobIndex.
    /// The position in `jobs()` of the index that made this family, or -1. No other field changes once the
    /// family is made.
    int place = -1;
    Quantity gpusOfPods;
    std::vector<const Family *> children; ///< Sorted by name.
    std::forward_list<SettledGang> gangs;
    /// Holds a size that had to be worked out. Null if `size` points into one of the job's objects.
    std::unique_ptr<const WishedSize> ownSize;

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

    /// Makes families of the objects, none of which may be in a family yet. The deleted objects must outlive
    /// their families.
    std::vector<Family *> add(const JobObjects &objects, const RecentlyDeleted &deleted);
    /// Removes and returns the families that are filed under this UID.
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
    /// A job that is made of pods is also filed under the UID of each pod. An object that two API groups
    /// serve has two families.
    QMultiHash<Uid, std::shared_ptr<Family>> m_byUid;
    /// Families by the value of their pod label. A kind is indexed when a pod first needs it.
    mutable QHash<const Framework *, ByLabel> m_byLabel;
};

} // namespace batchscope
