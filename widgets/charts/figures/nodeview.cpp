#include "widgets/charts/figures/nodeview.h"

#include "models/cluster/accelerators.h"
#include "models/support/format.h"

#include <algorithm>

namespace batchscope {

namespace {

/// Returns the value and the key of the first of these labels that the node has.
std::pair<QString, QString> byLabel(const NodeRow &node, const QStringList &keys)
{
    for (const QString &key : keys) {
        if (const auto found = node.labels.constFind(key); found != node.labels.cend())
            return {*found, key};
    }
    return {};
}

/// The name of the node's group, and the label that gave it.
std::pair<QString, QString> groupOf(const NodeRow &node, const NodeView &view)
{
    static const QStringList zones{u"topology.kubernetes.io/zone"_s,
                                   u"failure-domain.beta.kubernetes.io/zone"_s};

    switch (view.grouping) {
    case NodeView::Grouping::Pool:
        return {node.pool, {}};
    case NodeView::Grouping::Zone:
        return byLabel(node, zones);
    case NodeView::Grouping::Label:
        return byLabel(node, {view.label});
    case NodeView::Grouping::GpuModel:
        break;
    }
    std::pair<QString, QString> model = byLabel(node, gpuModelLabels());
    if (model.first.isEmpty())
        model.first = node.cards.model;
    if (model.first.isEmpty() && node.readings && !node.readings->devices.empty())
        model.first = node.readings->devices.front().model;
    return model;
}

} // namespace

std::vector<NodeView::Group> NodeView::groupsIn(const SharedRows<NodeRow> &nodes) const
{
    const bool splitsByGpus = grouping == Grouping::Pool || grouping == Grouping::GpuModel;
    const std::array unnamed{splitsByGpus ? tr("Without GPUs") : tr("Not labelled"),
                             splitsByGpus ? tr("With GPUs") : tr("Not labelled")};
    std::map<QString, Group> byName;
    for (const NodeRow &node : nodes) {
        if (node.isVirtual || (isAboutGpus() && !node.hasDevices()))
            continue;
        const auto [name, key] = groupOf(node, *this);
        Group &group = byName[name.isEmpty() ? unnamed.at(node.hasDevices() ? 1 : 0) : name];
        if (group.nodes.empty() && !name.isEmpty())
            group.filter = grouping == Grouping::Pool ? u"pool:"_s + name
                           : key.isEmpty()            ? QString()
                                                      : key + u'=' + name;
        group.nodes.push_back(&node);
    }
    std::vector<Group> groups;
    groups.reserve(byName.size());
    for (auto &[name, group] : byName)
        groups.push_back({name, group.filter, std::move(group.nodes)});
    std::ranges::stable_sort(groups, std::greater(), [](const Group &group) { return group.nodes.size(); });
    return groups;
}

QString NodeView::noteOfVirtualIn(const SharedRows<NodeRow> &nodes)
{
    return std::any_of(nodes.begin(), nodes.end(), std::mem_fn(&NodeRow::isVirtual))
               ? tr("Virtual nodes are left out, because their figures are only limits.")
               : QString();
}

std::optional<double> NodeView::valueOf(const NodeRow &node) const
{
    switch (measure) {
    case Measure::Cpu:
        return node.cpu.usedPercent();
    case Measure::Memory:
        return node.memory.usedPercent();
    case Measure::GpusHeld:
        if (node.cards.physical > 0)
            return Gauge{node.cards.physical, node.cards.held}.requestedPercent();
        if (node.gpu.allocatable > 0 || node.cards.resources.empty())
            return node.gpu.requestedPercent();
        return Gauge{node.cards.resources.front().allocatable, node.cards.resources.front().requested}
            .requestedPercent();
    case Measure::GpuUse:
        return node.gpuUtilization;
    case Measure::Health:
        return node.health.state == Health::Unknown ? std::nullopt : std::optional(double(node.health.state));
    case Measure::Metric:
        break;
    }
    return node.metric;
}

const Source &NodeView::sourceIn(const Provenance &from) const
{
    const std::array<QString, 6> names{from.usageSource, from.usageSource,       sources::pods,
                                       sources::gpus,    sources::customMetrics, sources::nodes};
    return from.source(names.at(size_t(measure)));
}

QString NodeView::idSuffix() const
{
    return std::array{QString(), u"-memory"_s, u"-gpu"_s, u"-gpu-use"_s, u"-metric"_s, u"-health"_s}.at(
        size_t(measure));
}

Measure usualMeasureFor(const NodeTotals &totals)
{
    if (totals.devices.empty())
        return Measure::Cpu;
    return totals.readGpus.used ? Measure::GpuUse : Measure::GpusHeld;
}

std::vector<Fact> describeLoad(const NodeRow &node)
{
    std::vector<Fact> readings;
    const auto add = [&](const QString &name, const Gauge &gauge, QString (*format)(double)) {
        const auto text = [&](std::optional<double> amount) {
            return amount ? format(*amount) : unknownMark();
        };
        readings.push_back({tr("%1 used").arg(name), tr("%1 of %2 (%3)")
                                                         .arg(text(gauge.used), text(gauge.allocatable),
                                                              formatPercent(gauge.usedPercent()))});
        readings.push_back({tr("%1 requested").arg(name), text(gauge.requested)});
    };
    add(tr("CPU cores"), node.cpu, formatDecimal);
    add(tr("Memory"), node.memory, formatBytes);
    if (node.cards.hasParts() && !node.isVirtual)
        readings.push_back(
            {tr("Cards held"),
             tr("%1 of %2").arg(formatDecimal(node.cards.held), formatDecimal(node.cards.physical))});
    for (const DeviceCount &one : node.cards.resources)
        readings.push_back({tr("Held"), plainLine(one.describe())});
    if (node.cards.isPartial)
        readings.push_back({tr("Not counted"), tr("Some devices that are handed out through DRA")});
    if (node.hasDevices())
        readings.push_back({tr("GPU use"), formatPercent(node.gpuUtilization)});
    if (node.isClosed())
        readings.push_back(
            {tr("Closed by"), tr("The scheduler's %1 plugin").arg(node.closedBy->join(u", "))});
    if (node.metric)
        readings.push_back({tr("Chosen metric"), formatDecimal(*node.metric)});
    return readings;
}

QString describeUsageSource(const Provenance &from)
{
    const Source &source = from.source(from.usageSource);
    if (source.coverage != Coverage::None)
        return source.name == sources::nodeExporter ? tr("usage from node-exporter, through Prometheus")
                                                    : tr("usage from metrics.k8s.io");
    return tr("metrics.k8s.io is %1")
        .arg(source.state == SourceState::Unavailable ? tr("down") : labelOf(source.state).toLower());
}

} // namespace batchscope
