#pragma once

#include "models/cluster/snapshot.h"
#include "models/devices/claimresolver.h"
#include "models/devices/devicestock.h"
#include "models/nodes/nodematcher.h"

#include <map>

namespace batchscope {

/// A resource of which a node has less than a pod asks for.
struct Shortage {
    ResourceName resource;
    Quantity asked;
    Quantity available;
    Quantity freeInTotal; ///< Over the nodes that the pod may use. Only for a pod that has no room now.
    Quantity unhealthy;   ///< What those nodes report as unhealthy, or for a DeviceClass as tainted.
};

/// Whether some node takes one pod, by selector, node affinity, taints and every resource.
struct Fit {
    enum class Verdict {
        Unknown,
        Fits,
        NotNow, ///< Some node would take it once pods end, or once a cordon or a pressure has passed.
        Never   ///< No present node would, even an empty one.
    };

    Verdict verdict = Verdict::Unknown;
    /// What the best node that the pod may use lacks. With `Never`, that is when the node is empty.
    std::vector<Shortage> shortages;
    QString bestNode;
    bool isBestNodeClosed = false; ///< A cordon or a passing taint keeps the pod off it as well.
    /// Set if every node that is large enough has a taint that keeps the pod off. This is the commonest one.
    std::optional<Taint> barrier;
    qint64 barredNodes = 0;
    bool hasNoNodes = false; ///< The cluster has none at all.
};

/// A node that would take more of some pods if its other pods ended.
struct CrowdedNode {
    QString name;
    ResourceName resource; ///< The one that runs out first.
    qint64 room = 0;       ///< In pods, now.
    qint64 roomWhenEmpty = 0;
};

/// The GPUs of some real nodes, in the scheduler's units.
struct GpuRoom {
    qint64 all = 0;
    qint64 free = 0; ///< On those that take pods now.
    qint64 mostFreeOnOne = 0;
    bool knowsAll = true;  ///< False if some node's offer cannot be read.
    bool knowsFree = true; ///< False if the room on some node is unknown.

    /// Adds one kind of GPU on one node.
    void add(qint64 most, qint64 unhealthy, qint64 freeOnNode);
};

/// The room on each node, and which pods it takes. Copy it and change the copy to try something out.
/// It lasts as long as the snapshot is unchanged.
class NodeSpace
{
public:
    explicit NodeSpace(const Snapshot &snapshot);
    /// A copy in which only these nodes have room.
    NodeSpace restrictedTo(const QSet<QString> &nodes) const;

    bool knowsNodes() const { return m_knowsNodes; }
    bool knowsFree() const { return m_knowsFree; }

    /// The set with its claims looked up. The other functions leave out the claims of a set that has not been
    /// through this.
    PodSet withClaims(PodSet pods, const QString &namespaceName) const;
    const ClaimResolver &claims() const { return m_claims; }
    /// The most such devices that are free on one node which the pods may use. Nothing if that is not known.
    std::optional<qint64> mostFreeFor(const DeviceAsk &ask, const PodSet &pods) const;

    /// Judges one pod of the set, which exists and waits for a node.
    Fit fit(const PodSet &pods) const;
    /// Judges one pod of the set on empty nodes, so the verdict is never `NotNow`. `added` is as for
    /// `NodeMatcher::match`.
    Fit fitWhenEmpty(const PodSet &pods, const Placement *added, Taints taints) const;
    /// How many pods of the set could be placed now, if no other pod were. Nothing if that is not known.
    std::optional<qint64> roomFor(const PodSet &pods) const;
    /// How many of the pods would fit if no other pod ran and no node were closed for now.
    qint64 roomWhenEmptyFor(const PodSet &pods) const;
    /// Among the nodes that the pods may use now. Those that are closest to taking one more come first.
    std::vector<CrowdedNode> crowdedFor(const PodSet &pods) const;
    /// Whether one such pod could go to the node now. What is not known counts against it.
    bool accepts(const QString &node, const PodSet &pods) const;
    /// Whether some node matches its selector and affinity, whatever its taints and size.
    bool selectsSomeNode(const PodSet &pods) const;

    /// What all nodes offer together. Nothing if that is not known.
    std::optional<Quantity> totalOf(const ResourceName &resource) const;
    /// The same, with the unhealthy devices, which may come back.
    std::optional<Quantity> totalWhenHealthyOf(const ResourceName &resource) const;
    /// What the pods on all nodes hold together. Nothing if that is not known.
    std::optional<Quantity> heldOf(const ResourceName &resource) const;
    /// Of the nodes that have the labels of `flavor`, which may be null.
    GpuRoom gpuRoom(const Placement *flavor, const QList<ResourceName> &kinds) const;

    /// Takes the room for as many pods as fit, on nodes in the order of their names. Returns how many that
    /// is.
    qint64 place(const Demand &demand, Taints taints);
    /// Both are for one pod.
    void take(const QString &node, const ResourceList &requests);
    void release(const QString &node, const ResourceList &requests);
    /// Frees all that the pod holds, the devices of its own claims included.
    void release(const PodRecord &pod);

private:
    struct Host {
        const NodeRecord *node = nullptr;
        ResourceList held;
        qint64 pods = 0;
        bool isHeldKnown = true;
    };
    /// One resource, or one choice of DRA devices, on every node, in millicores or in whole units as the
    /// scheduler counts.
    struct Column {
        ResourceName resource;
        QList<qint64> most; ///< With unhealthy devices, which may come back.
        QList<qint64> free;
        QList<qint64> unhealthy;
        std::optional<Quantity> total;
        Quantity unhealthyInTotal;
        Quantity held;
        bool isCounted = true;
        bool isOfFractions = false; ///< It has the largest part of one card, in thousandths.
        std::optional<DeviceAsk>
            ask; ///< The devices that serve it, on the nodes that do not offer it as a resource.

        bool isServedByClaimOn(const NodeRecord &node) const
        {
            return ask && (resource.isDeviceClass() || node.offered(resource) == Quantity());
        }
    };
    /// What a pod asks of one column. Any change of room makes it invalid.
    struct Need {
        const Column *column = nullptr;
        qint64 amount = 0;
        const qint64 *most = nullptr;
        const qint64 *free = nullptr;
    };
    using Needs = QVarLengthArray<Need, 6>;
    using Room = const qint64 *Need::*;

    static QList<const NodeRecord *> sortedNodesOf(const Snapshot &snapshot);
    NodeSpace(const Snapshot &snapshot, const QList<const NodeRecord *> &nodes);

    const Column &columnOf(const ResourceName &resource) const;
    const Column &columnOf(const DeviceAsk &ask) const;
    const Column &addColumn(const QString &key, Column column) const;
    const Column &columnOfFractions() const;
    qint64 largestFreePartOn(const Host &host) const;
    const DeviceStock &stockOf(qsizetype node) const;
    qint64 freeOn(qsizetype node, const Column &column) const;
    /// A claim that pods name, and a fraction of a card, are judged only for the first pod.
    enum class Pod { First, Each };
    Needs needsOf(const PodSet &pods, Pod pod = Pod::Each) const;
    Shortage shortageOf(const Need &need, qsizetype node, Room room) const;
    static bool suffices(const Needs &needs, qsizetype node, Room room);
    static QBitArray sufficient(const Needs &needs, const QBitArray &nodes, Room room);
    /// Nothing if it is not known.
    static std::optional<qint64> podsThatFit(const Needs &needs, qsizetype node);
    static qint64 podsThatFitWhenEmpty(const Needs &needs, qsizetype node);
    /// The totals of each shortage are over `summed`, which may be empty.
    void describeBestNode(Fit &fit, const Needs &needs, const QBitArray &nodes, Room room,
                          const QBitArray &summed = {}) const;
    Fit judgeNow(const PodSet &pods) const;
    std::optional<qsizetype> indexOf(const QString &node) const;
    void takeRoom(qsizetype node, const PodSet &pods, qint64 count);
    void change(qsizetype node, const ResourceList &requests, qint64 pods);

    const Snapshot *m_snapshot;
    ClaimResolver m_claims;
    QList<Host> m_hosts; ///< By name.
    NodeMatcher m_matcher;
    QBitArray m_included;
    bool m_knowsNodes = false;
    bool m_knowsFree = false;
    bool m_knowsAllHeld = true;
    bool m_hasDynamicDevices = false;
    mutable std::map<QString, std::shared_ptr<Column>>
        m_columns;                       ///< Copies of a space share those that neither changes.
    mutable QList<DeviceStock> m_stocks; ///< In step with the hosts, once any is needed.
    /// Many jobs have equal pods. Any change of room empties it.
    mutable QHash<std::pair<std::pair<ResourceList, const Placement *>, QString>, Fit> m_fits;
};

} // namespace batchscope
