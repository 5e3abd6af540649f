#pragma once

#include "models/cluster/touches.h"
#include "models/jobs/jobobjects.h"

#include <variant>

namespace batchscope {

/// Finds the objects whose jobs a change may have changed, without a walk over the others. Objects are kin
/// through an owner, a job's label, a pod group, a gang, or a device that they share. It may find too many,
/// and never too few.
class Kinship
{
public:
    using Object =
        std::variant<const JobRecord *, const PodRecord *, const QueueEntry *, const ClaimRecord *>;

    explicit Kinship(const Snapshot &snapshot);

    /// Must be told of every change to the snapshot.
    void note(const Touches &touches);
    /// Likewise of each deleted pod that it begins to remember, with +1, and that it forgets.
    void noteDeparted(const PodRecord &pod, int sign);
    /// The present objects that are kin to these, which may be old versions or gone.
    JobObjects around(const std::vector<Object> &objects) const;

private:
    /// A hash of what objects have in common. Two that are equal by chance only make more kin.
    using Tie = size_t;
    struct Ties {
        QVarLengthArray<const Uid *, 2> owners;
        QVarLengthArray<Tie, 4> shared; ///< Each of these makes kin of all that have it.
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
