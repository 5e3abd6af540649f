#include "models/nodes/nodeload.h"

#include "models/support/sums.h"

namespace batchscope {

namespace {

/// Rounded up to millicores, as kubectl does before it divides.
std::optional<double> cores(std::optional<Quantity> amount)
{
    return amount ? std::optional(amount->roundedToMillis()) : std::nullopt;
}

std::optional<double> whole(std::optional<Quantity> amount)
{
    return amount ? std::optional(amount->roundedToUnits()) : std::nullopt;
}

std::optional<QStringList> pluginsClosing(const NodeRow &node, const std::vector<PluginVerdict> &verdicts)
{
    QStringList names;
    for (const PluginVerdict &verdict : verdicts) {
        if (!verdict.guards(node.name))
            continue;
        const std::optional<double> cpu = node.cpu.percentOf(node.judgedCpu());
        const std::optional<double> memory = node.memory.percentOf(node.judgedMemory());
        if (cpu > verdict.plugin.high.cpu || memory > verdict.plugin.high.memory)
            names.append(verdict.plugin.name);
        else if (!cpu || !memory)
            return std::nullopt;
    }
    return names;
}

void addUsage(NodeRow &node, const Snapshot &snapshot, Timestamp now)
{
    const QString &name = node.name;
    const auto sample = snapshot.nodeSamples.constFind(name);
    if (sample != snapshot.nodeSamples.cend() && now - sample->takenAt <= oldestUsableSample) {
        node.cpu.used = cores(sample->cpu);
        node.memory.used = whole(sample->memory);
        if (const auto window = snapshot.trends.nodes.constFind(name);
            window != snapshot.trends.nodes.cend() && sample->cpu && sample->memory)
            node.mean = window->mean();
    }
    if (const auto readings = snapshot.gpuReadings.value(name);
        readings && now - readings->takenAt <= oldestUsableSample) {
        node.readings = readings;
        node.gpuUtilization = readings->utilization();
    }
    if (node.gpuUtilization && node.gpu.allocatable) {
        const auto isCard = [](const GpuDevice &one) { return one.utilization && !one.uuid.isEmpty(); };
        const auto read = double(std::ranges::count_if(node.readings->devices, isCard));
        node.gpu.used = *node.gpuUtilization / 100 *
                        (read > 0 ? std::min(read, *node.gpu.allocatable) : *node.gpu.allocatable);
    }
    if (const auto value = snapshot.nodeMetric.constFind(name); value != snapshot.nodeMetric.cend())
        node.metric = *value;
}

void addSampled(Gauge &sum, const Gauge &node)
{
    if (!node.used || !node.allocatable)
        return;
    sum.used = sum.used.value_or(0) + *node.used;
    sum.allocatable = sum.allocatable.value_or(0) + *node.allocatable;
}

void addCount(std::map<std::pair<DeviceKind, QString>, DeviceCount> &sums, const DeviceCount &one)
{
    DeviceCount &sum =
        sums.try_emplace({one.kind, one.resource}, DeviceCount{one.resource, one.kind, 0, 0}).first->second;
    addKnown(sum.allocatable, one.allocatable);
    addKnown(sum.requested, one.requested);
}

void addWholeGpus(NodeTotals &totals, const NodeRow &node)
{
    const Gauge gpus = node.wholeGpus();
    const double free = node.cards.free.value_or(0);
    addKnown(totals.gpu.requested, gpus.requested);
    addKnown(totals.freeGpus, free);
    addKnown(totals.unavailableGpus,
             std::max(gpus.allocatable.value_or(0) - gpus.requested.value_or(0) - free, 0.0));
    addSampled(totals.readGpus, {.allocatable = gpus.requested, .used = gpus.used});
}

} // namespace

std::optional<NodeLoad> classifyLoad(const NodeRow &node, const LoadThresholds &thresholds)
{
    const std::optional<double> cpu = node.cpu.percentOf(node.judgedCpu());
    const std::optional<double> memory = node.memory.percentOf(node.judgedMemory());
    if (cpu > thresholds.hotAbove.cpu || memory > thresholds.hotAbove.memory)
        return NodeLoad::Hot;
    if (!cpu || !memory)
        return std::nullopt;
    return cpu < thresholds.coldBelow.cpu && memory < thresholds.coldBelow.memory ? NodeLoad::Cold
                                                                                  : NodeLoad::Normal;
}

LoadThresholds thresholdsFor(const Snapshot &snapshot, const LoadRules &rules)
{
    LoadThresholds thresholds{.hotAbove = {rules.hotPercent, rules.hotPercent},
                              .coldBelow = {rules.coldPercent, rules.coldPercent},
                              .plugins = judgeLoadPlugins(snapshot)};
    bool movesPods = false;
    for (const PluginVerdict &verdict : thresholds.plugins) {
        const LoadPlugin &plugin = verdict.plugin;
        // Prefer the thresholds of a plugin that moves pods. A node that only refuses new pods is marked
        // separately, in `closedBy`.
        if (verdict.state == PluginVerdict::State::Inert || movesPods || (!plugin.low && !plugin.refusesPods))
            continue;
        movesPods = plugin.low.has_value();
        thresholds.hotAbove = plugin.high;
        thresholds.coldBelow = plugin.low.value_or(thresholds.coldBelow);
        thresholds.scheduler = verdict.scheduler.name;
    }
    return thresholds;
}

NodeRow loadOf(const NodeRecord &record, const Snapshot &snapshot, const LoadThresholds &thresholds,
               Timestamp now, const QHash<QString, NodeProblem> &lemons)
{
    const Source &pods = snapshot.source(sources::pods);
    const bool allPodsKnown = pods.coverage == Coverage::All && !pods.lacksObjects;
    NodeRow node{record.uid,      record.name,   record.pool,   record.ready,
                 record.cordoned, record.labels, record.taints, record.conditions};
    node.takesPods = record.takesPods();
    node.isVirtual = record.isVirtual;
    node.cpu.allocatable = cores(record.offered(ResourceName::cpu()));
    node.memory.allocatable = whole(record.offered(ResourceName::memory()));
    node.cards = cardsOn(record, snapshot);
    node.gpu = {node.cards.allocatable, node.cards.requested};
    const NodeSum &sum = snapshot.pods.totals().on(record.name);
    if (allPodsKnown && sum.unreadable == 0) {
        node.cpu.requested = cores(sum.held.cpu());
        node.memory.requested = whole(sum.held.memory());
    }
    addUsage(node, snapshot, now);

    node.load = classifyLoad(node, thresholds);
    node.closedBy = pluginsClosing(node, thresholds.plugins);
    node.health = healthOf(record, snapshot, now);
    if (const auto lemon = lemons.constFind(record.name); lemon != lemons.cend())
        node.health.add(*lemon);
    return node;
}

Listing<NodeRow> nodeLoads(const Snapshot &snapshot, const LoadThresholds &thresholds, Timestamp now,
                           const QHash<QString, NodeProblem> &lemons)
{
    QList<const NodeRecord *> records = snapshot.nodes.totals().byName.values();
    std::ranges::sort(records, {}, &NodeRecord::name);
    std::vector<NodeRow> rows;
    rows.reserve(size_t(records.size()));
    for (const NodeRecord *record : std::as_const(records))
        rows.push_back(loadOf(*record, snapshot, thresholds, now, lemons));
    const Source &nodes = snapshot.source(sources::nodes);
    return {nodes.state == SourceState::Absent ? Coverage::None : nodes.coverageOf({}), std::move(rows)};
}

NodeTotals sumNodes(const Listing<NodeRow> &nodes)
{
    NodeTotals totals;
    if (nodes.coverage == Coverage::None)
        return totals;
    totals.gpu = {0, 0};
    totals.freeGpus = totals.unavailableGpus = 0;
    std::map<std::pair<DeviceKind, QString>, DeviceCount> devices;
    bool knowsSomeHolders = false;
    bool lacksSomeHolders = false;
    for (const NodeRow &node : nodes.rows) {
        if (node.isVirtual)
            continue;
        addSampled(totals.cpu, node.cpu);
        addSampled(totals.memory, node.memory);
        totals.sampled += node.cpu.used || node.memory.used ? 1 : 0;
        totals.lacksDevices |= node.cards.isPartial;
        for (const DeviceCount &one : node.cards.resources)
            addCount(devices, one);
        totals.sharesCards |= node.cards.hasParts();
        if (node.cards.physical && node.cards.held)
            totals.cards = {totals.cards.allocatable.value_or(0) + *node.cards.physical,
                            totals.cards.requested.value_or(0) + *node.cards.held};
        else if (!node.cards.resources.empty())
            ++totals.nodesOfUnknownCards;
        totals.unreadGpuNodes +=
            std::max(node.gpu.requested, node.cards.held) > 0 && !node.gpuUtilization ? 1 : 0;
        if (!(node.cards.whole > 0))
            continue;
        addKnown(totals.gpu.allocatable, node.cards.whole);
        // A role that cannot read claims still gets the figures of the other nodes.
        const bool isLeftOut = node.cards.isPartial && !node.cards.taken;
        (isLeftOut ? lacksSomeHolders : knowsSomeHolders) = true;
        if (!isLeftOut)
            addWholeGpus(totals, node);
    }
    std::ranges::copy(devices | std::views::values, std::back_inserter(totals.devices));
    if (!totals.gpu.requested || (lacksSomeHolders && !knowsSomeHolders))
        totals.gpu.requested = totals.freeGpus = totals.unavailableGpus = std::nullopt;
    return totals;
}

} // namespace batchscope
