#pragma once

#include "models/cluster/touches.h"
#include "models/nodes/nodeload.h"

namespace batchscope {

/// The nodes whose own record has changed, or on which a pod or a claim has changed.
QSet<QString> nodesTouchedBy(const Touches &touches, const Snapshot &snapshot);

/// Keeps a row for each node, and rebuilds the rows of the nodes that changes have touched.
class NodeSurveyor
{
public:
    /// `touchedNodes` are from `nodesTouchedBy`. With `renewsAll`, every row is made anew, as it must be for
    /// new samples of load. `lemons` is as for `nodeLoads`.
    void update(const Snapshot &snapshot, const QSet<QString> &touchedNodes, const LoadRules &rules,
                const QHash<QString, NodeProblem> &lemons, Timestamp now, bool renewsAll);

    const Listing<NodeRow> &nodes() const { return m_nodes; }
    const NodeTotals &totals() const { return m_totals; }
    const LoadThresholds &thresholds() const { return m_thresholds; }

private:
    QSet<QString> takeNodesWithNews(const Snapshot &snapshot, const QHash<QString, NodeProblem> &lemons);

    Listing<NodeRow> m_nodes;
    NodeTotals m_totals;
    LoadThresholds m_thresholds;
    // What the rows were made with.
    QHash<QString, std::shared_ptr<const NodeGpus>> m_readings;
    QHash<QString, double> m_metric;
    QStringList m_lemons;
};

} // namespace batchscope
