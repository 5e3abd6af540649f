#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// What the nodes that a pod accepts could do for it.
struct Fit {
    int nodes = 0; ///< That it accepts.
    bool fitsWhenEmpty = false;
    qint64 gpus = 0;
    qint64 mostGpus = 0; ///< On one node, were it empty.
    qint64 freeGpus = 0; ///< On nodes that take pods now, as is the next.
    qint64 mostFreeGpus = 0;
};

/// Matches pods against nodes by resources, selector, required node affinity and taints.
class Capacity
{
public:
    explicit Capacity(const Snapshot &snapshot);

    bool knowsNodes() const { return m_knowsNodes; }
    bool knowsFree() const { return m_knowsFree; }

    enum class Taints { Respected, Ignored };
    const Fit &fit(const Resources &requests, const Placement &placement, Taints taints);

private:
    struct Host {
        const NodeRecord *node;
        QList<Taint> lastingTaints;
        qint64 gpus;
        qint64 freeGpus; ///< None on a node that takes no pods.
    };

    std::vector<Host> m_hosts;
    bool m_knowsNodes;
    bool m_knowsFree;
    std::map<std::tuple<Quantity, Quantity, Quantity, QString, Taints>, Fit> m_known;
};

} // namespace batchscope
