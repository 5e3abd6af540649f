#pragma once

#include "models/nodes/nodecolumns.h"
#include "models/nodes/nodematcher.h"

namespace batchscope {

/// A resource of which a node has less than a pod asks for.
struct Shortage {
    ResourceName resource;
    Quantity asked;
    Quantity available;
    /// The free amount over all nodes that the pod may use. Set only for a pod that has no room now.
    Quantity freeInTotal;
    Quantity unhealthy; ///< What the same nodes report as unhealthy, or for a DeviceClass as tainted.

    bool operator==(const Shortage &) const = default;
};

/// Whether some node takes one pod, by selector, node affinity, taints and every resource.
struct Fit {
    enum class Verdict {
        Unknown,
        Fits,
        /// Some node would take the pod once other pods end, or once a cordon or a pressure has passed.
        NotNow,
        Never ///< No present node would take the pod, even when empty.
    };

    Verdict verdict = Verdict::Unknown;
    /// What the pod lacks on the best node that it may use. With `Never`, that node is judged as if it were
    /// empty.
    std::vector<Shortage> shortages;
    QString bestNode;
    bool isBestNodeClosed = false; ///< A cordon or a temporary taint also keeps the pod off the best node.
    /// The commonest taint that keeps the pod off. Set if every node that is large enough has such a taint.
    std::optional<Taint> barrier;
    qint64 barredNodes = 0;
    bool hasNoNodes = false; ///< The cluster has no nodes at all.

    bool operator==(const Fit &) const = default;
};

/// A node that would take more of some pods if its other pods ended.
struct CrowdedNode {
    QString name;
    ResourceName resource; ///< The resource that runs out first.
    qint64 room = 0;       ///< How many of the pods fit now.
    qint64 roomWhenEmpty = 0;
};

/// The GPUs of some real nodes, in the scheduler's units.
struct GpuRoom {
    qint64 all = 0;
    qint64 free = 0; ///< Counts only nodes that take pods now.
    qint64 mostFreeOnOne = 0;
    bool knowsAll = true;  ///< False if some node's offer cannot be read.
    bool knowsFree = true; ///< False if the room on some node is unknown.

    /// Adds one kind of GPU on one node.
    void add(qint64 most, qint64 unhealthy, qint64 freeOnNode);
};

/// What one pod needs and which nodes it may use, worked out once for a pod that is placed many times. It is
/// valid for the NodeSpace that made it, and for later copies of that space.
struct Footprint {
    ResourceList requests;
    NodeColumns::Asks asks;
    QBitArray nodes;
};

/// A number of identical pods that were placed on one node.
struct Seat {
    qsizetype node = 0;
    qint64 pods = 0;
};
using Seats = QVarLengthArray<Seat, 2>;

/// The room on each node, and which pods each node takes. To try something out, change a copy. It is valid
/// while the snapshot is unchanged, or if it is told of the changes through `reread`.
class NodeSpace
{
public:
    explicit NodeSpace(const Snapshot &snapshot);
    /// A copy in which only these nodes have room.
    NodeSpace restrictedTo(const QSet<QString> &nodes) const;

    bool knowsNodes() const { return m_knowsNodes; }
    bool knowsFree() const { return m_knowsFree; }

    const ClaimResolver &claims() const { return m_columns.claims(); }
    /// The most devices for the ask that are free on any one node which the pods may use. Empty if that is
    /// not known.
    std::optional<qint64> mostFreeFor(const DeviceAsk &ask, const PodSet &pods) const;

    /// Judges one pod of the set, which exists and waits for a node.
    Fit fit(const PodSet &pods) const;
    /// Judges one pod of the set on empty nodes, so the verdict is never `NotNow`. `added` is as for
    /// `NodeMatcher::match`.
    Fit fitWhenEmpty(const PodSet &pods, const Placement *added, Taints taints) const;
    /// How many pods of the set could be placed now, if no other pod were placed. Empty if that is not known.
    std::optional<qint64> roomFor(const PodSet &pods) const;
    /// How many of the pods would fit if no other pod ran and no node were temporarily closed.
    qint64 roomWhenEmptyFor(const PodSet &pods) const;
    /// The nodes that the pods may use now, and that would take more of them when empty. Those that are
    /// closest to taking one more pod come first.
    std::vector<CrowdedNode> crowdedFor(const PodSet &pods) const;
    /// Whether one pod of the set could go to the node now. Unknown room counts as no room.
    bool accepts(const QString &node, const PodSet &pods) const;
    /// Whether some node matches the pods' selector and affinity, whatever the node's taints and size.
    bool selectsSomeNode(const PodSet &pods) const;

    /// What all nodes offer together. Empty if that is not known.
    std::optional<Quantity> totalOf(const ResourceName &resource) const;
    /// Like `totalOf`, but including the unhealthy devices, which may come back.
    std::optional<Quantity> totalWhenHealthyOf(const ResourceName &resource) const;
    /// What the pods on all nodes hold together. Empty if that is not known.
    std::optional<Quantity> heldOf(const ResourceName &resource) const;
    /// Counts the GPUs of these kinds on the nodes that have the labels of `flavor`. A null flavor means all
    /// nodes.
    GpuRoom gpuRoom(const Placement *flavor, const QList<ResourceName> &kinds) const;

    /// Whether everything that the pods ask for is counted here. If not, a node that seems to have room may
    /// not really take them.
    bool countsAllOf(const PodSet &pods) const;
    Footprint footprintOf(const PodSet &pods, Taints taints) const;
    /// Nodes are numbered in the order of their names.
    std::optional<qsizetype> indexOf(const QString &node) const { return m_columns.indexOf(node); }
    /// How many such pods fit on the node. Unknown room counts as no room.
    qint64 roomOn(qsizetype node, const Footprint &footprint) const;

    /// Takes the room for as many of the pods as fit, on nodes in the order of their names.
    Seats seat(const Footprint &footprint, qint64 pods);
    void unseat(const Footprint &footprint, const Seat &seat);
    /// Calls `seat` for each pod set in turn. Returns how many pods fit.
    qint64 place(const Demand &demand, Taints taints);
    /// Takes the room for one pod with these requests on the node.
    void take(const QString &node, const ResourceList &requests);
    /// Frees all that the pod holds, the devices of its own claims included.
    void release(const PodRecord &pod);
    /// Catches up with the snapshot. Only pods and claims may have changed, and only on these nodes.
    void reread(const QSet<QString> &nodes);

private:
    using Column = NodeColumns::Column;
    /// What a pod asks of one column. Any change of room makes it invalid.
    struct Need {
        const Column *column = nullptr;
        qint64 amount = 0;
        const qint64 *most = nullptr;
        const qint64 *free = nullptr;
    };
    using Needs = QVarLengthArray<Need, 6>;
    using Room = const qint64 *Need::*;

    /// Which pod of a set is judged. A shared claim and a fraction of a card are counted only for the first
    /// pod.
    enum class Pod { First, Each };
    Needs needsOf(const PodSet &pods, Pod pod = Pod::Each) const;
    NodeColumns::Asks asksFor(const PodSet &pods) const;
    Shortage shortageOf(const Need &need, qsizetype node, Room room) const;
    static bool suffices(const Needs &needs, qsizetype node, Room room);
    static QBitArray sufficient(const Needs &needs, const QBitArray &nodes, Room room);
    /// Empty if the room on the node is not known.
    static std::optional<qint64> podsThatFit(const Needs &needs, qsizetype node);
    static qint64 podsThatFitWhenEmpty(const Needs &needs, qsizetype node);
    /// Fills in the best of `nodes` and its shortages. The totals of each shortage are over the nodes in
    /// `summed`, which may be empty.
    void describeBestNode(Fit &fit, const Needs &needs, const QBitArray &nodes, Room room,
                          const QBitArray &summed = {}) const;
    Fit judgeNow(const PodSet &pods) const;

    NodeColumns m_columns;

    NodeMatcher m_matcher;
    QBitArray m_included;
    bool m_knowsNodes = false;
    bool m_knowsFree = false;

    /// Caches the results of `fit`, since many jobs have identical pods. Any change of room clears it.
    mutable QHash<std::pair<std::pair<ResourceList, const Placement *>, QString>, Fit> m_fits;
};

} // namespace batchscope
