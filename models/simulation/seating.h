#pragma once

#include "models/admission/queues.h"
#include "models/simulation/cast.h"
#include "models/simulation/podshapes.h"

namespace batchscope {

/// Which pods of each contender are on which nodes, and what gangs hold in their queues for them.
class Seating
{
public:
    /// Equal pods of one contender.
    struct Party {
        int shape = 0;
        qint64 unplaced = 0;
        Seats seats;
    };
    enum class Outcome { Seated, LacksRoom, LacksQuota };

    explicit Seating(const Cast &cast);

    const NodeSpace &space() const { return m_space; }
    const PodShape &shapeOf(const Party &party) const { return m_shapes[party.shape]; }
    const std::vector<Party> &partiesOf(int contender) const { return m_places[size_t(contender)].parties; }
    /// The contender's pods that want a node.
    Demand unplacedOf(int contender) const;
    bool wantsNodes(int contender) const;
    /// False if the contender has lost a pod to a drain, and it is not known where that pod may run.
    bool knowsPodsOf(int contender) const { return !m_places[size_t(contender)].hasUnknownPods; }
    /// How many of the contender's unplaced pods must be placed at once.
    qint64 leastFor(int contender) const;
    /// A copy of the contender's gang, which holds quota if the simulation has admitted it. The contender
    /// must have a gang.
    QueueEntry gangOf(int contender) const;
    Candidate candidateOf(int contender, const QueueEntry &gang, const Demand &unplaced) const;

    /// Adds pods that want a node to the contender. `flavors` is as for `PodShapes::indexOf`.
    void want(int contender, const PodSet &pods, const PodShapes::Flavors *flavors);
    /// Drops the contender's pods that want a node. Call it only before any of its pods has been seated.
    void forgetUnplaced(int contender) { m_places[size_t(contender)].parties.clear(); }
    /// Places as many of the contender's pods as there is room and quota for. It places none if those are
    /// fewer than the gang needs.
    Outcome attempt(int contender, Queues &queues);
    /// Says what `attempt` would do, and changes nothing.
    Outcome rehearse(int contender, Queues &queues);
    /// Removes all of the contender's pods, placed or not. Returns the nodes that have more room.
    std::vector<qsizetype> vacate(int contender, Queues &queues);
    /// Takes the contender's pods off the node, so that they want another. Returns whether it lost a pod that
    /// was not terminating already. Call it only before any pod has been seated.
    bool displace(int contender, const QString &node, Queues &queues);

private:
    struct Place {
        std::vector<Party> parties;
        qint64 underWay = 0;
        bool hasResidents = true;
        bool isLetIn = false; ///< This simulation has let its gang into its queue.
        bool keepsPromise = true;
        bool hasUnknownPods = false;
    };
    /// The seats that one attempt took, with one item for each party.
    using Taken = QVarLengthArray<Seats, 2>;

    Outcome take(int contender, Queues &queues, Taken &taken);
    void giveBack(int contender, Queues &queues, const Taken &taken);
    qint64 podsWithinBounds(int contender, const PodSet &pod, const QStringList &bounds,
                            const Queues &queues) const;
    void charge(int contender, const PodSet &pod, qint64 pods, Queues &queues) const;
    void endPromise(int contender, Queues &queues);
    void release(int contender, const PodRecord &pod, Queues &queues);

    const Cast *m_cast;
    NodeSpace m_space;
    PodShapes m_shapes;
    std::vector<Place> m_places; ///< By contender.
    QSet<const PodRecord *> m_displaced;
};

} // namespace batchscope
