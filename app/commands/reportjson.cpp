#include "app/commands/reportjson.h"

#include "app/commands/jobjson.h"
#include "app/commands/jsonprinter.h"
#include "app/commands/jsonvalues.h"
#include "models/cluster/accelerators.h"
#include "models/cluster/requests.h"

#include <QJsonArray>
#include <QJsonObject>

namespace batchscope {
namespace {

constexpr int schema = 1;

QJsonObject toJson(const Source &source)
{
    return {{u"name"_s, source.name},
            {u"state"_s, keyOf(source.state)},
            {u"detail"_s, source.detail},
            {u"fix"_s, source.fix},
            {u"unexpectedObjects"_s, qint64(source.misshapen)}};
}

QJsonObject toJson(const StateCounts &states)
{
    QJsonObject counts;
    for (const JobState state : allJobStates)
        counts.insert(keyOf(state), states[state]);
    return counts;
}

QJsonObject toJson(const FrameworkRow &row)
{
    return {{u"resource"_s, row.framework->resourceName},
            {u"name"_s, row.framework->name},
            {u"gpus"_s, orNull(row.gpusHeld)},
            {u"jobs"_s, row.jobs ? toJson(*row.jobs) : QJsonValue()}};
}

QJsonObject toJson(const Finding &finding)
{
    return {{u"kind"_s, keyOf(finding.kind)}, {u"subject"_s, finding.subject},
            {u"message"_s, finding.message},  {u"nextStep"_s, finding.nextStep},
            {u"gpus"_s, finding.gpus},        {u"since"_s, orNull(finding.since)}};
}

QJsonObject toJson(const QueueRow &queue)
{
    QJsonArray resources;
    for (const Quota &quota : queue.quotas) {
        resources.append(QJsonObject{{u"flavor"_s, orNull(quota.flavor)},
                                     {u"resource"_s, quota.resource},
                                     {u"nominal"_s, orNull(inBaseUnit(quota.resource, quota.nominal))},
                                     {u"limit"_s, orNull(inBaseUnit(quota.resource, quota.ceiling))},
                                     {u"used"_s, orNull(inBaseUnit(quota.resource, quota.used))},
                                     {u"borrowed"_s, orNull(inBaseUnit(quota.resource, quota.borrowed))}});
    }
    return {{u"name"_s, queue.id.name},
            {u"scheduler"_s, queue.id.scheduler.key()},
            {u"within"_s, QJsonArray::fromStringList(queue.above)},
            {u"pending"_s, orNull(queue.pending)},
            {u"admitted"_s, orNull(queue.admitted)},
            {u"resources"_s, resources}};
}

QJsonObject toJson(const IntegrationRow &row)
{
    return {{u"name"_s, row.name},
            {u"enabled"_s, orNull(row.enabled)},
            {u"installed"_s, orNull(row.installed)},
            {u"managedJobs"_s, orNull(row.managedJobs)},
            {u"unmanagedJobs"_s, orNull(row.unmanagedJobs)}};
}

QJsonObject toJson(const OperatorCounter &counter)
{
    return {{u"resource"_s, counter.resource},
            {u"namespace"_s, orNull(counter.namespaceName)},
            {u"event"_s, counter.event},
            {u"total"_s, counter.total}};
}

QJsonObject toJson(const Gauge &gauge)
{
    return {{u"allocatable"_s, orNull(gauge.allocatable)},
            {u"requested"_s, orNull(gauge.requested)},
            {u"used"_s, orNull(gauge.used)}};
}

QJsonObject gpusAsJson(const NodeRow &node)
{
    QJsonArray resources;
    for (const auto &[resource, kind, allocatable, requested] : node.cards.resources)
        resources.append(QJsonObject{{u"name"_s, resource},
                                     {u"kind"_s, keyOf(kind)},
                                     {u"allocatable"_s, orNull(allocatable)},
                                     {u"requested"_s, orNull(requested)}});
    const NodeGpus unread;
    const NodeGpus &readings = node.readings ? *node.readings : unread;
    QJsonArray devices;
    for (const GpuDevice &device : readings.devices)
        devices.append(QJsonObject{{u"name"_s, orNull(device.name)},
                                   {u"uuid"_s, orNull(device.uuid)},
                                   {u"model"_s, orNull(device.model)},
                                   {u"utilization"_s, orNull(device.utilization)},
                                   {u"memoryUsed"_s, orNull(device.memoryUsed)},
                                   {u"memoryTotal"_s, orNull(device.memoryTotal)},
                                   {u"pods"_s, QJsonArray::fromStringList(device.pods)},
                                   {u"jobs"_s, QJsonArray::fromStringList(device.jobs)}});
    return {{u"resources"_s, resources},
            {u"physical"_s, orNull(node.cards.physical)},
            {u"held"_s, cardsAsJson(node.cards.held)},
            {u"free"_s, orNull(node.cards.free)},
            {u"partial"_s, node.cards.isPartial},
            {u"devices"_s, node.readings ? devices : QJsonValue()}};
}

QJsonObject toJson(const CpuAndMemory &percent)
{
    return {{u"cpu"_s, percent.cpu}, {u"memory"_s, percent.memory}};
}

QJsonObject toJson(const PluginVerdict &verdict)
{
    const LoadPlugin &plugin = verdict.plugin;
    QJsonObject object{{u"scheduler"_s, verdict.scheduler.key()},
                       {u"name"_s, plugin.name},
                       {u"state"_s, keyOf(verdict.state)},
                       {u"metricsSource"_s, orNull(verdict.metricsSource)},
                       {u"thresholds"_s, toJson(plugin.low.value_or(plugin.high))},
                       {u"message"_s, verdict.message}};
    if (plugin.low)
        object.insert(u"targetThresholds", toJson(plugin.high));
    return object;
}

QJsonObject toJson(const NodeHealth &health)
{
    QJsonArray problems;
    for (const NodeProblem &problem : health.problems)
        problems.append(QJsonObject{{u"kind"_s, keyOf(problem.kind)},
                                    {u"state"_s, keyOf(problem.severity)},
                                    {u"device"_s, orNull(problem.device)},
                                    {u"since"_s, orNull(problem.since)},
                                    {u"message"_s, problem.message}});
    return {{u"state"_s, keyOf(health.state)}, {u"problems"_s, problems}};
}

QJsonObject toJson(const NodeRow &node)
{
    return {{u"name"_s, node.name},
            {u"ready"_s, orNull(node.ready)},
            {u"virtual"_s, node.isVirtual},
            {u"health"_s, toJson(node.health)},
            {u"load"_s, node.load ? QJsonValue(keyOf(*node.load)) : QJsonValue()},
            {u"cpu"_s, toJson(node.cpu)},
            {u"memory"_s, toJson(node.memory)},
            {u"gpu"_s, QJsonObject{{u"allocatable"_s, orNull(node.gpu.allocatable)},
                                   {u"requested"_s, orNull(node.gpu.requested)},
                                   {u"utilization"_s, orNull(node.gpuUtilization)}}},
            {u"loadBasis"_s, node.load ? QJsonValue(node.mean ? u"mean"_s : u"sample"_s) : QJsonValue()},
            {u"closedBy"_s, node.closedBy ? QJsonArray::fromStringList(*node.closedBy) : QJsonValue()},
            {u"accelerators"_s, gpusAsJson(node)}};
}

template <typename Row>
QJsonArray toJson(const std::vector<Row> &rows)
{
    QJsonArray array;
    for (const Row &row : rows)
        array.append(toJson(row));
    return array;
}

void printJobs(JsonPrinter &printer, const Listing<JobRow, JobRows> &listing)
{
    std::vector<const JobRow *> jobs;
    for (const JobRow &job : listing.rows)
        jobs.push_back(&job);
    std::ranges::sort(jobs, {}, [](const JobRow *job) {
        return std::tie(job->record->namespaceName, job->record->name, job->record->framework->index);
    });
    printer.printEach(jobs.size(), [&](size_t index) { return jobAsJson(*jobs[index]); });
}

void printCluster(JsonPrinter &printer, const AnalysisPtr &analysis)
{
    QJsonObject cluster{
        {u"context"_s, analysis->context.name},        {u"demo"_s, analysis->context.isDemo},
        {u"alias"_s, orNull(analysis->context.alias)}, {u"kueueVersion"_s, orNull(analysis->managerVersion)},
        {u"error"_s, orNull(analysis->failure())},     {u"sources"_s, toJson(analysis->sources)}};
    cluster.insert(u"recordedAt", analysis->isPast ? QJsonValue(toRfc3339(analysis->at)) : QJsonValue());
    QJsonArray partial;
    const auto add = [&](const QString &name, const auto &listing) {
        cluster.insert(name, listing.coverage == Coverage::None ? QJsonValue() : toJson(listing.rows.all()));
        if (listing.coverage == Coverage::Some)
            partial.append(name);
    };

    add(u"frameworks"_s, analysis->frameworks);
    if (analysis->jobs.coverage == Coverage::Some)
        partial.append(u"jobs"_s);
    add(u"integrations"_s, analysis->integrations);
    add(u"queues"_s, analysis->queues);
    add(u"findings"_s, analysis->findings);
    if (analysis->nodes.coverage == Coverage::Some)
        partial.append(u"nodes"_s);
    add(u"counters"_s, analysis->counters);
    add(u"schedulerPlugins"_s,
        Listing<PluginVerdict>{analysis->knowsLoadPlugins() ? Coverage::All : Coverage::None,
                               analysis->thresholds.plugins});
    cluster.insert(u"partial", partial);

    // Nodes and jobs can be many, so they are printed in parts.
    const bool knowsNodes = analysis->nodes.coverage != Coverage::None;
    const bool knowsJobs = analysis->jobs.coverage != Coverage::None;
    if (!knowsNodes)
        cluster.insert(u"nodes", QJsonValue());
    if (!knowsJobs)
        cluster.insert(u"jobs", QJsonValue());
    printer.open(cluster);
    if (knowsNodes) {
        const std::vector<NodeRow> &nodes = analysis->nodes.rows.all();
        printer.openList("nodes");
        printer.printEach(nodes.size(), [&](size_t index) { return toJson(nodes[index]); });
        printer.closeList();
    }
    if (knowsJobs) {
        printer.openList("jobs");
        printJobs(printer, analysis->jobs);
        printer.closeList();
    }
    printer.close();
}

QJsonObject toJson(const Fleet::Counts &counts, bool knowsJobs)
{
    QJsonArray frameworks;
    for (const auto &[name, states] : counts.byFramework.asKeyValueRange())
        frameworks.append(QJsonObject{{u"name"_s, name}, {u"jobs"_s, toJson(states)}});
    return {{u"jobs"_s, knowsJobs ? toJson(counts.jobs) : QJsonValue()},
            {u"frameworks"_s, knowsJobs ? frameworks : QJsonValue()},
            {u"freeGpus"_s, orNull(counts.freeGpus)},
            {u"findings"_s, orNull(counts.findings)}};
}

QJsonObject fleetAsJson(const Fleet &fleet)
{
    QJsonArray members;
    bool knowsAnyJobs = false;
    for (const Fleet::Member &member : fleet.clusters) {
        QJsonArray integrations;
        for (const auto &[name, label] : fleet.integrations) {
            const ClusterSummary::Integration integration = member.integration(name);
            integrations.append(QJsonObject{{u"name"_s, name},
                                            {u"enabled"_s, orNull(integration.enabled)},
                                            {u"managedJobs"_s, integration.usesAreKnown
                                                                   ? member.byIntegration.value(name).managed
                                                                   : QJsonValue()}});
        }
        const bool knowsJobs = member.summary().jobs.coverage != Coverage::None;
        knowsAnyJobs |= knowsJobs;
        QJsonObject entry = toJson(member.counts, knowsJobs);
        entry.insert(u"contexts", QJsonArray::fromStringList(member.contexts()));
        entry.insert(u"error", orNull(member.summary().problem));
        entry.insert(u"integrations", integrations);
        members.append(entry);
    }
    QJsonObject totals = toJson(fleet.totals, knowsAnyJobs);
    totals.insert(u"clusters", qint64(fleet.clusters.size()));
    totals.insert(u"answered", qint64(fleet.answered));
    totals.insert(u"partial", fleet.isPartial);
    totals.insert(u"members", members);
    return totals;
}

} // namespace

ExitStatus printReportAsJson(const std::vector<AnalysisPtr> &clusters, const Fleet *fleet,
                             Timestamp generatedAt)
{
    QJsonObject report{{u"schema"_s, schema}, {u"generatedAt"_s, toRfc3339(generatedAt)}};
    if (fleet)
        report.insert(u"fleet", fleetAsJson(*fleet));
    JsonPrinter printer;
    printer.open(report);
    printer.openList("clusters");
    for (const AnalysisPtr &cluster : clusters)
        printCluster(printer, cluster);
    printer.closeList();
    printer.close();
    return printer.status();
}

} // namespace batchscope
