#include "models/findings/hotnodes.h"

#include "models/support/format.h"

namespace batchscope {

namespace {

Finding hotNode(const NodeRow &node, const LoadThresholds &thresholds)
{
    QStringList parts;
    const auto note = [&](const QString &name, std::optional<double> percent, double threshold) {
        if (percent > threshold)
            parts.append(
                tr("%1 is at %2%, above %3").arg(name, formatDecimal(percent), formatPercent(threshold)));
    };
    note(tr("CPU"), node.cpu.percentOf(node.judgedCpu()), thresholds.hotAbove.cpu);
    note(parts.isEmpty() ? tr("Memory") : tr("memory"), node.memory.percentOf(node.judgedMemory()),
         thresholds.hotAbove.memory);
    const QString basis =
        !thresholds.scheduler.isEmpty()
            ? tr("%1; an estimate, by %2's thresholds").arg(node.loadBasis(), thresholds.scheduler)
            : node.loadBasis();
    return {.kind = FindingKind::HotNode,
            .subject = node.name,
            .message = tr("%1 (%2).").arg(parts.join(tr(", and ")), basis),
            .nextStep =
                tr("The Nodes page previews which pods could move. Raise the requests of those that use more "
                   "than they ask for."),
            .node = node.name};
}

} // namespace

std::vector<Finding> findHotNodes(const Listing<NodeRow> &nodes, const LoadThresholds &thresholds)
{
    std::vector<Finding> findings;
    for (const NodeRow &node : nodes.rows) {
        if (node.load == NodeLoad::Hot)
            findings.push_back(hotNode(node, thresholds));
    }
    return findings;
}

} // namespace batchscope
