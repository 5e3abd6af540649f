#include "models/cluster/requests.h"
#include "models/items/tablebuilder.h"
#include "models/items/tables.h"

#include <algorithm>

namespace batchscope {

namespace {

using Kind = Column::Kind;

bool matchesWord(const NodeRow &node, const QString &word)
{
    if (word == u"is:not-ready")
        return node.ready == false;
    if (word == u"is:cordoned")
        return node.cordoned;
    if (word == u"is:held")
        return std::max(node.gpu.requested, node.cards.held) > 0;
    if (word == u"is:free")
        return node.cards.free > 0;
    if (word == u"is:unavailable")
        return node.cards.free && node.cards.taken && *node.cards.taken + *node.cards.free < node.cards.whole;
    if (word == u"is:shared")
        return node.cards.hasParts();
    if (word == u"is:closed")
        return node.isClosed();
    if (word == u"is:tainted")
        return node.isTainted();
    if (word.startsWith(u"is:"))
        return node.load && keyOf(*node.load) == word.sliced(3);
    if (word.startsWith(u"health:"))
        return keyOf(node.health.state) == word.section(u':', 1);
    if (word.startsWith(u"model:"))
        return node.hasDevices() && node.gpuModel() == word.section(u':', 1);
    if (word.startsWith(u"pool:"))
        return node.pool == word.section(u':', 1);
    if (word.contains(u'='))
        return node.labels.value(word.section(u'=', 0, 0)) == word.section(u'=', 1);
    return hasWord(word, {node.name, node.pool, node.condition()});
}

Cell statusCell(const NodeRow &node)
{
    QStringList taints;
    for (const Taint &taint : node.taints)
        taints.append(taint.key + u':' + taint.effect);
    return {node.condition(), {}, taints.isEmpty() ? QString() : tr("Taints: %1").arg(taints.join(u", "))};
}

Cell loadCell(const NodeRow &node)
{
    if (!node.load)
        return {unknownMark()};
    return {node.load == NodeLoad::Hot    ? tr("Hot")
            : node.load == NodeLoad::Cold ? tr("Cold")
                                          : tr("Normal"),
            *node.load,
            tr("By the %1: CPU %2, memory %3")
                .arg(node.loadBasis(), formatPercent(node.cpu.percentOf(node.judgedCpu())),
                     formatPercent(node.memory.percentOf(node.judgedMemory())))};
}

Cell gpuCell(const NodeRow &node)
{
    const std::vector<DeviceCount> &resources = node.cards.resources;
    QStringList lines;
    for (const DeviceCount &one : resources)
        lines.append(one.describe());
    if (node.cards.isPartial)
        lines.append(tr("Some devices that are handed out through DRA could not be counted."));
    if (resources.empty())
        return {node.cards.isPartial ? unknownMark() : QString(), {}, lines.join(u'\n')};

    const bool hasGpus = node.gpu.allocatable != 0 || node.gpu.requested > 0;
    const auto isCounted = [&](const DeviceCount &one) {
        return !hasGpus || one.kind == DeviceKind::Whole || isGpuResource(one.resource.toStdString());
    };
    const auto counted = std::ranges::find_if(resources, isCounted);
    const DeviceCount &shown = counted == resources.end() ? resources.front() : *counted;
    const Gauge gauge = hasGpus ? node.gpu : Gauge{shown.allocatable, shown.requested};
    const std::array notes{QString(), tr(" shared"), tr(" MIG")};
    const QString more = node.cards.isPartial ? u" +"_s : resources.size() > 1 ? u", …"_s : QString();
    return {tr("%1 of %2%3%4")
                .arg(formatDecimal(gauge.requested), formatDecimal(gauge.allocatable),
                     notes.at(size_t(shown.kind)), more),
            {},
            lines.join(u'\n')};
}

void addGauge(TableOf<NodeRow> &table, const ColumnName &resource, Gauge NodeRow::*gauge,
              QString (*format)(double))
{
    const auto text = [format](std::optional<double> amount) {
        return amount ? format(*amount) : unknownMark();
    };
    const auto add = [&](const ColumnName &name, int width, std::optional<double> Gauge::*part,
                         bool inPercent) {
        const auto value = [=](const NodeRow &node) {
            return inPercent ? (node.*gauge).percentOf(node.*gauge.*part) : node.*gauge.*part;
        };
        table.column(
            name, Kind::Number, width,
            [=](const NodeRow &node) {
                return Cell{
                    inPercent ? formatPercent(value(node)) : text(value(node)),
                    {},
                    tr("%1 of %2 allocatable").arg(text(node.*gauge.*part), text((node.*gauge).allocatable))};
            },
            [=](const NodeRow &node) { return numberKey(value(node)); });
    };
    const QString unit = gauge == &NodeRow::cpu ? u"cores"_s : u"bytes"_s;
    add({u"%1 used (%2)"_s.arg(resource.key, unit), tr("%1 used").arg(resource.title),
         tr("What the node uses now, from metrics.k8s.io or node-exporter.")},
        4, &Gauge::used, false);
    table.ifRoom();
    add({u"%1 %"_s.arg(resource.key), tr("%1 used %").arg(resource.title),
         tr("What the node uses now, in percent of allocatable, as kubectl top gives it.")},
        4, &Gauge::used, true);
    add({u"%1 requested %"_s.arg(resource.key), tr("%1 requested %").arg(resource.title),
         tr("What the node's pods request, in percent of allocatable, as kubectl describe gives it.")},
        4, &Gauge::requested, true);
    table.ifRoom();
}

/// Appends the columns Health and Cards held. They come last so that the other columns keep their positions
/// in exported files.
TableOf<NodeRow> &withLastColumns(TableOf<NodeRow> &table, const SharedRows<NodeRow> &nodes)
{
    const bool sharesCards = std::ranges::any_of(nodes, &NodeCards::hasParts, &NodeRow::cards);
    table
        .column(
            {u"Health"_s, tr("Health"),
             tr("From the node's conditions and device counts, DCGM exporter, and the jobs that failed "
                "there.")},
            Kind::Text, 9,
            [](const NodeRow &node) { return Cell{labelOf(node.health.state), node.health.state}; },
            [](const NodeRow &node) { return SortKey(-double(node.health.state)); })
        .explainedBy([](const NodeRow &node) { return node.health.describe(); })
        .column(
            {u"Cards held"_s, tr("Cards held"),
             tr("The physical GPUs that are held, of those that the node has. A slice or a replica counts as "
                "its part of one.")},
            Kind::Number, 6,
            [](const NodeRow &node) {
                return Cell{node.hasDevices() && !node.isVirtual
                                ? tr("%1 of %2")
                                      .arg(formatDecimal(node.cards.held), formatDecimal(node.cards.physical))
                                : QString()};
            },
            [](const NodeRow &node) { return numberKey(node.cards.held); });
    return sharesCards ? table.ifRoom() : table.onRequest();
}

TableOf<NodeRow> nodeColumns(const Provenance &from, const SharedRows<NodeRow> &nodes)
{
    TableOf<NodeRow> table(
        nodes, [](const NodeRow &node) { return node.name.toUtf8(); },
        [](const NodeRow &node, const RowFilter &filter) {
            return std::ranges::all_of(filter.words, std::bind_front(matchesWord, std::cref(node)));
        });
    table
        .text({u"Name"_s, tr("Name"), tr("The node's name.")}, 18,
              [](const NodeRow &node) { return node.name; })
        .text(
            {u"Pool"_s, tr("Pool"), tr("The node's pool, from the label that its cloud or autoscaler sets.")},
            7, [](const NodeRow &node) { return node.pool; })
        .ifRoom()
        .column(
            {u"Status"_s, tr("Status"), tr("From the node's Ready condition, its cordon and its taints.")},
            Kind::Text, 9, statusCell, [](const NodeRow &node) { return SortKey(node.condition()); })
        .column({u"Load"_s, tr("Load"),
                 tr("Hot or cold, by the CPU and memory in use over the last 10 minutes.")},
                Kind::Text, 8, loadCell, [](const NodeRow &node) { return numberKey(node.load); });
    addGauge(table, {u"CPU"_s, tr("CPU")}, &NodeRow::cpu,
             [](double cores) { return amountOf(cores, "core", "cores"); });
    addGauge(table, {u"Memory"_s, tr("Memory")}, &NodeRow::memory, formatBytes);
    return table
        .objects([context = from.context.name](const NodeRow &node) {
            return ObjectName{context, sources::nodes, {}, node.name};
        })
        .column({u"GPUs held"_s, tr("GPUs held"),
                 tr("The GPUs that the node's pods request, of those that it offers.")},
                Kind::Number, 6, gpuCell, [](const NodeRow &node) { return numberKey(node.gpu.requested); })
        .column(
            {u"GPU %"_s, tr("GPU use"),
             tr("The mean utilization of the node's GPUs, from its GPU exporter.")},
            Kind::Number, 4,
            [](const NodeRow &node) {
                return Cell{node.hasDevices() ? formatPercent(node.gpuUtilization) : QString()};
            },
            [](const NodeRow &node) { return numberKey(node.gpuUtilization); });
}

} // namespace

Table nodesTable(const Provenance &from, const SharedRows<NodeRow> &nodes)
{
    TableOf<NodeRow> table = nodeColumns(from, nodes);
    return withLastColumns(table, nodes).done();
}

Table nodesPageTable(const Provenance &from, const SharedRows<NodeRow> &nodes)
{
    TableOf<NodeRow> table = nodeColumns(from, nodes);
    table
        .column(
            {u"Metric"_s, tr("Metric"), tr("The custom metric that you chose, from custom.metrics.k8s.io.")},
            Kind::Number, 12, [](const NodeRow &node) { return Cell{formatDecimal(node.metric)}; },
            [](const NodeRow &node) { return numberKey(node.metric); })
        .titledFromData(plainLine(from.settings.nodeMetric.section(u'/', 1)))
        .text({u"Closed by"_s, tr("Closed by"),
               tr("The scheduler's load-aware plugins that would refuse the node new pods.")},
              9,
              [](const NodeRow &node) { return node.closedBy ? node.closedBy->join(u", ") : unknownMark(); })
        .titledFromData(std::ranges::any_of(nodes, &NodeRow::isClosed) ? tr("Closed by") : QString());
    return withLastColumns(table, nodes).done();
}

} // namespace batchscope
