#pragma once

#include "models/cluster/touches.h"
#include "models/jobs/jobobjects.h"

#include <variant>

namespace batchscope {

/// Finds the objects whose jobs a change may affect, without a walk over all objects. Objects are kin through
/// an owner, a job's label, a pod group, a gang, or a device that they share. It may find too many objects,
/// but never too few.
class Kinship
{
public:
    using Object =
        std::variant<const JobRecord *, const PodRecord *, const QueueEntry *, const ClaimRecord *>;

    explicit Kinship(const Snapshot &snapshot);

    /// Call this for every change to the snapshot.
    void note(const Touches &touches);
    /// Call this with +1 when the snapshot begins to remember a deleted pod, and with -1 when it forgets the
    /// pod.
    void noteDeparted(const PodRecord &pod, int sign);
    /// The present objects that are kin to `objects`, which may themselves be old versions or deleted.
    JobObjects around(const std::vector<Object> &objects) const;

private:
    /// A hash of something that objects have in common. A collision is harmless, since it only finds more
    /// kin.
    using Tie = size_t;
    struct Ties {
        QVarLengthArray<const Uid *, 2> owners;
        QVarLengthArray<Tie, 4> shared; ///< All the objects that have one of these ties are kin.
    };
    class Search;

    Ties tiesOf(const JobRecord &job) const;
    static Ties tiesOf(const PodRecord &pod);
    static Ties tiesOf(const QueueEntry &entry);
    Ties tiesOf(const ClaimRecord &claim) const;
    static void addClaimTies(Ties &ties, const Identity &object, const Demand &demand);
    template <typename Record>
    void count(const Record *record, int sign);

    const Snapshot *m_snapshot;
    QHash<Tie, std::vector<Object>> m_byTie;
};

} // namespace batchscope
