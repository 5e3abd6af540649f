#include "models/nodes/nodesurveyor.h"

#include "models/support/differences.h"

namespace batchscope {

namespace {

/// Adds the nodes of the claim's devices. For a device that is no longer published, it adds every node that
/// the device may be on.
void addNodesOf(const ClaimRecord &claim, const Snapshot &snapshot, QSet<QString> &nodes)
{
    const SliceIndex &slices = snapshot.dra.slices.totals();
    for (const AllocatedDevice &allocated : claim.devices) {
        if (const Device *device = slices.find(allocated.pool, allocated.name)) {
            nodes.insert(device->node);
            continue;
        }
        for (const DeviceSliceRecord *slice : slices.byPool.value(allocated.pool))
            nodes.insert(slice->node);
        for (const PodRecord *pod : snapshot.pods.totals().sharers)
            nodes.insert(pod->namespaceName == claim.namespaceName ? pod->node : QString());
    }
}

} // namespace

QSet<QString> nodesTouchedBy(const Touches &touches, const Snapshot &snapshot)
{
    QSet<QString> nodes;
    forEachVersion(touches.nodes, [&](const NodeRecord &node) { nodes.insert(node.name); });
    forEachVersion(touches.pods, [&](const PodRecord &pod) { nodes.insert(pod.node); });
    forEachVersion(touches.claims, [&](const ClaimRecord &claim) { addNodesOf(claim, snapshot, nodes); });
    nodes.remove(QString());
    return nodes;
}

QSet<QString> NodeSurveyor::takeNodesWithNews(const Snapshot &snapshot,
                                              const QHash<QString, NodeProblem> &lemons)
{
    QSet<QString> nodes;
    const auto add = [&nodes](const QString &node) { nodes.insert(node); };
    forEachDifference(std::exchange(m_readings, snapshot.gpuReadings), snapshot.gpuReadings, add);
    forEachDifference(std::exchange(m_metric, snapshot.nodeMetric), snapshot.nodeMetric, add);
    std::ranges::for_each(std::exchange(m_lemons, lemons.keys()), add);
    std::ranges::for_each(m_lemons, add);
    return nodes;
}

void NodeSurveyor::update(const Snapshot &snapshot, const QSet<QString> &touchedNodes, const LoadRules &rules,
                          const QHash<QString, NodeProblem> &lemons, Timestamp now, bool renewsAll)
{
    const QSet<QString> touched = touchedNodes + takeNodesWithNews(snapshot, lemons);
    const LoadThresholds before = std::exchange(m_thresholds, thresholdsFor(snapshot, rules));
    if (renewsAll || before != m_thresholds) {
        m_nodes = nodeLoads(snapshot, m_thresholds, now, lemons);
    } else if (!touched.isEmpty()) {
        std::vector<NodeRow> rows = m_nodes.rows.all();
        for (const QString &name : touched) {
            const auto row = std::ranges::lower_bound(rows, name, {}, &NodeRow::name);
            const bool isKnown = row != rows.end() && row->name == name;
            const NodeRecord *node = snapshot.nodes.totals().byName.value(name);
            if (node && isKnown)
                *row = loadOf(*node, snapshot, m_thresholds, now, lemons);
            else if (node)
                rows.insert(row, loadOf(*node, snapshot, m_thresholds, now, lemons));
            else if (isKnown)
                rows.erase(row);
        }
        m_nodes.rows = std::move(rows);
    } else {
        return;
    }
    m_totals = sumNodes(m_nodes);
}

} // namespace batchscope
