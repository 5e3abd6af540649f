#include "models/analysis/nodeload.h"

#include <cmath>

namespace batchscope {
namespace {

/// Rounded up to millicores, as kubectl does before it divides.
std::optional<double> cores(std::optional<Quantity> amount)
{
    return amount ? std::optional(double(amount->millis()) / 1000) : std::nullopt;
}

std::optional<double> whole(std::optional<Quantity> amount)
{
    return amount ? std::optional(double(amount->units())) : std::nullopt;
}

std::optional<NodeLoad> classify(const NodeRow &node, const LoadThresholds &thresholds)
{
    const std::optional<double> cpu = node.cpu.usedPercent();
    const std::optional<double> memory = node.memory.usedPercent();
    if (cpu > thresholds.hotPercent || memory > thresholds.hotPercent)
        return NodeLoad::Hot;
    if (!cpu || !memory)
        return std::nullopt;
    return std::max(*cpu, *memory) < thresholds.coldPercent ? NodeLoad::Cold : NodeLoad::Normal;
}

void addSampled(Gauge &sum, const Gauge &node)
{
    if (!node.used || !node.allocatable)
        return;
    sum.used = sum.used.value_or(0) + *node.used;
    sum.allocatable = sum.allocatable.value_or(0) + *node.allocatable;
}

} // namespace

std::optional<double> Gauge::percentOf(std::optional<double> amount) const
{
    if (!amount || !(allocatable > 0))
        return std::nullopt;
    // The same operations on the same whole numbers as kubectl, so that truncation falls the same way.
    return std::round(*amount * 1000) / std::round(*allocatable * 1000) * 100;
}

QString keyOf(NodeLoad load)
{
    return load == NodeLoad::Hot ? u"hot"_s : load == NodeLoad::Cold ? u"cold"_s : u"normal"_s;
}

QString NodeRow::condition() const
{
    const QString readiness = !record->ready ? tr("Unknown") : *record->ready ? tr("Ready") : tr("Not ready");
    return record->cordoned ? tr("%1, cordoned").arg(readiness) : readiness;
}

Listing<NodeRow> nodeLoads(const Snapshot &snapshot, const LoadThresholds &thresholds, Timestamp now)
{
    const Source &pods = snapshot.source(sources::pods);
    const bool allPodsKnown = pods.coverage == Coverage::All && !pods.lacksObjects;
    const Source &nodes = snapshot.source(sources::nodes);

    Listing<NodeRow> listing{nodes.state == SourceState::Absent ? Coverage::None : nodes.coverageOf({})};
    for (const auto &record : snapshot.nodes.records()) {
        NodeRow node{record, {cores(record->cpu)}, {whole(record->memory)}, {whole(record->gpus)}};
        if (const PodSum sum = snapshot.pods.totals().byNode.value(record->name);
            allPodsKnown && sum.unreadable == 0) {
            node.cpu.requested = cores(sum.held.cpu);
            node.memory.requested = whole(sum.held.memory);
            node.gpu.requested = whole(sum.held.gpus);
        }
        const auto sample = snapshot.nodeSamples.constFind(record->name);
        if (sample != snapshot.nodeSamples.cend() && now - sample->takenAt <= oldestUsableSample) {
            node.cpu.used = cores(sample->cpu);
            node.memory.used = whole(sample->memory);
        }
        node.load = classify(node, thresholds);
        listing.rows.push_back(std::move(node));
    }
    std::ranges::sort(listing.rows, {},
                      [](const NodeRow &node) -> const QString & { return node.record->name; });
    return listing;
}

NodeTotals sumNodes(const Listing<NodeRow> &nodes)
{
    NodeTotals totals;
    if (nodes.coverage != Coverage::None)
        totals.gpu = {0, 0};
    for (const NodeRow &node : nodes.rows) {
        addSampled(totals.cpu, node.cpu);
        addSampled(totals.memory, node.memory);
        totals.sampled += node.cpu.used || node.memory.used ? 1 : 0;
        if (!(node.gpu.allocatable > 0))
            continue;
        totals.gpu.allocatable = totals.gpu.allocatable.value_or(0) + *node.gpu.allocatable;
        totals.gpu.requested = totals.gpu.requested && node.gpu.requested
                                   ? std::optional(*totals.gpu.requested + *node.gpu.requested)
                                   : std::nullopt;
    }
    return totals;
}

} // namespace batchscope
