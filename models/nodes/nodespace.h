#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// What the nodes that a pod accepts could do for it. GPUs are those of the vendors that it asks for, or of
/// all if it asks for none.
struct Fit {
    int nodes = 0; ///< That it accepts.
    bool fitsWhenEmpty = false;
    qint64 gpus = 0;
    qint64 mostGpus = 0; ///< On one node, were it empty.
    qint64 freeGpus = 0; ///< On nodes that take pods now, as is the next.
    qint64 mostFreeGpus = 0;
};

/// The room on each node, by every resource, and which pods it takes, by selector, affinity and taints.
/// Copy it and change the copy to try something out. It lasts as long as the snapshot is unchanged.
class NodeSpace
{
public:
    enum class Taints { Respected, Ignored };

    explicit NodeSpace(const Snapshot &snapshot);
    /// A copy that has only these nodes.
    NodeSpace restrictedTo(const QSet<QString> &nodes) const;

    bool knowsNodes() const { return m_knowsNodes; }
    bool knowsFree() const { return m_knowsFree; }

    Fit fit(const ResourceList &requests, const Placement &placement, Taints taints) const;
    /// Whether one more such pod could go to the node now. What is not known counts against it.
    bool accepts(const QString &node, const ResourceList &requests, const Placement &placement) const;

    /// Takes the room for every pod, on nodes in the order of their names, or else changes nothing.
    bool place(const Demand &demand, Taints taints);
    /// Both are for one pod.
    void take(const QString &node, const ResourceList &requests);
    void release(const QString &node, const ResourceList &requests);

private:
    struct Host {
        const NodeRecord *node = nullptr;
        QList<Taint> lastingTaints;
        ResourceList held;
        qint64 pods = 0;
        /// False for a node that takes no pods, and for one with a pod whose requests cannot be read.
        bool isOpen = false;

        bool matches(const Placement &placement, Taints taints) const;
    };

    NodeSpace() = default;
    /// Schedulers' extensions hand out resources that no node lists, such as a GPU's memory.
    bool isCountedOnNodes(const ResourceName &name) const;
    bool hasRoom(const Host &host, const ResourceList &requests) const;
    bool fitsWhenEmpty(const ResourceList &requests, const NodeRecord &node) const;

    QMap<QString, Host> m_hosts;
    ResourceList m_offeredAnywhere; ///< Only its names matter.
    bool m_knowsNodes = false;
    bool m_knowsFree = false;
    /// Many jobs have equal pods. Any change of room empties it.
    mutable QHash<std::pair<ResourceList, std::pair<QString, int>>, Fit> m_fits;
};

} // namespace batchscope
