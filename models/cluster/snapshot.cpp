#include "models/cluster/snapshot.h"

namespace batchscope {

void NodeIndex::count(const NodeRecord &node, int sign)
{
    for (auto key = node.labels.keyBegin(); key != node.labels.keyEnd(); ++key) {
        int &nodes = labelKeys[*key];
        nodes += sign;
        if (nodes == 0)
            labelKeys.remove(*key);
    }
    if (sign > 0)
        byName.insert(node.name, &node);
    else if (byName.value(node.name) == &node)
        byName.remove(node.name);
}

void Snapshot::takeNodeSamples(const QHash<QString, NodeSample> &samples, const QString &from)
{
    // The two sources measure differently, so a mean never mixes them.
    if (!usageSource.isEmpty() && usageSource != from)
        trends.nodes.clear();
    usageSource = from;
    nodeSamples = samples;
    for (const auto &[node, sample] : samples.asKeyValueRange()) {
        if (sample.cpu && sample.memory)
            trends.nodes[node].addSample(sample.takenAt,
                                         {sample.cpu->approximately(), sample.memory->approximately()});
    }
    trends.nodes.removeIf([this](const auto &entry) {
        return !nodeSamples.contains(entry.key()) && !nodes.totals().byName.contains(entry.key());
    });
}

void Snapshot::dropNodeSamples(const QString &from)
{
    if (usageSource != from)
        return;
    usageSource.clear();
    nodeSamples.clear();
}

} // namespace batchscope
