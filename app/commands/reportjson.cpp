#include "app/commands/reportjson.h"

#include "models/cluster/requests.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace batchscope {
namespace {

constexpr int schema = 1;

template <typename T>
QJsonValue orNull(const std::optional<T> &value)
{
    return value ? QJsonValue(*value) : QJsonValue();
}

QJsonValue orNull(const QString &text)
{
    return text.isEmpty() ? QJsonValue() : QJsonValue(text);
}

QJsonValue orNull(const std::optional<Timestamp> &time)
{
    return time ? QJsonValue(toRfc3339(*time)) : QJsonValue();
}

QJsonObject toJson(const Source &source)
{
    return {{u"name"_s, source.name},
            {u"state"_s, keyOf(source.state)},
            {u"detail"_s, source.detail},
            {u"fix"_s, source.fix},
            {u"unexpectedObjects"_s, qint64(source.misshapen)}};
}

QJsonObject toJson(const FrameworkRow &row)
{
    std::optional<QJsonObject> counts;
    if (row.jobs) {
        counts.emplace();
        for (const JobState state : allJobStates)
            counts->insert(keyOf(state), (*row.jobs)[state]);
    }
    return {{u"resource"_s, row.framework->resourceName()},
            {u"name"_s, row.framework->name},
            {u"gpus"_s, orNull(row.gpusHeld)},
            {u"jobs"_s, orNull(counts)}};
}

QJsonObject toJson(const Waiting &waiting)
{
    return {{u"stage"_s, keyOf(waiting.stage)},
            {u"since"_s, orNull(waiting.since)},
            {u"message"_s, waiting.message}};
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
    for (const Quota &quota : queue.record->quotas) {
        resources.append(QJsonObject{{u"flavor"_s, orNull(quota.flavor)},
                                     {u"resource"_s, quota.resource},
                                     {u"nominal"_s, orNull(inBaseUnit(quota.resource, quota.nominal))},
                                     {u"used"_s, orNull(inBaseUnit(quota.resource, quota.used))},
                                     {u"borrowed"_s, orNull(inBaseUnit(quota.resource, quota.borrowed))}});
    }
    return {{u"name"_s, queue.record->name},
            {u"scheduler"_s, queue.scheduler == Scheduler::Kueue ? u"kueue"_s : u"volcano"_s},
            {u"within"_s, QJsonArray::fromStringList(queue.above)},
            {u"pending"_s, orNull(queue.pending)},
            {u"admitted"_s, orNull(queue.admitted)},
            {u"resources"_s, resources}};
}

QJsonObject toJson(const JobRow &job)
{
    return {{u"resource"_s, job.record->framework->resourceName()},
            {u"namespace"_s, job.record->namespaceName},
            {u"name"_s, job.record->name},
            {u"state"_s, keyOf(job.state)},
            {u"queue"_s, orNull(job.queue)},
            {u"gpus"_s, orNull(job.gpusAsked)},
            {u"createdAt"_s, orNull(job.record->created)},
            {u"waiting"_s, job.waiting ? toJson(*job.waiting) : QJsonValue()}};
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
    for (const auto &[resource, kind, gauge] : node.devices)
        resources.append(QJsonObject{{u"name"_s, resource},
                                     {u"kind"_s, keyOf(kind)},
                                     {u"allocatable"_s, orNull(gauge.allocatable)},
                                     {u"requested"_s, orNull(gauge.requested)}});
    QJsonArray devices;
    for (const GpuDevice &device : node.readings ? node.readings->devices : std::vector<GpuDevice>())
        devices.append(QJsonObject{{u"name"_s, orNull(device.name)},
                                   {u"uuid"_s, orNull(device.uuid)},
                                   {u"model"_s, orNull(device.model)},
                                   {u"utilization"_s, orNull(device.utilization)},
                                   {u"memoryUsed"_s, orNull(device.memoryUsed)},
                                   {u"memoryTotal"_s, orNull(device.memoryTotal)},
                                   {u"pods"_s, QJsonArray::fromStringList(device.pods)},
                                   {u"jobs"_s, QJsonArray::fromStringList(device.jobs)}});
    return {{u"resources"_s, resources},
            {u"partial"_s, node.usesDra},
            {u"devices"_s, node.readings ? devices : QJsonValue()}};
}

QJsonObject toJson(const NodeRow &node)
{
    return {{u"name"_s, node.record->name},
            {u"ready"_s, orNull(node.record->ready)},
            {u"load"_s, node.load ? QJsonValue(keyOf(*node.load)) : QJsonValue()},
            {u"cpu"_s, toJson(node.cpu)},
            {u"memory"_s, toJson(node.memory)},
            {u"gpu"_s, QJsonObject{{u"allocatable"_s, orNull(node.gpu.allocatable)},
                                   {u"requested"_s, orNull(node.gpu.requested)},
                                   {u"utilization"_s, orNull(node.gpuUtilization)}}},
            {u"loadBasis"_s, node.load ? QJsonValue(node.mean ? u"mean"_s : u"sample"_s) : QJsonValue()},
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

QJsonObject toJson(const AnalysisPtr &analysis)
{
    QJsonObject cluster{{u"context"_s, analysis->context.name},
                        {u"demo"_s, analysis->context.isDemo},
                        {u"error"_s, orNull(analysis->failure())},
                        {u"sources"_s, toJson(analysis->sources)}};
    QJsonArray partial;
    const auto add = [&](const QString &name, const auto &listing) {
        cluster.insert(name, listing.coverage == Coverage::None ? QJsonValue() : toJson(listing.rows));
        if (listing.coverage == Coverage::Some)
            partial.append(name);
    };

    Listing<JobRow> jobs = analysis->jobs;
    std::ranges::sort(jobs.rows, {}, [](const JobRow &job) {
        return std::tie(job.record->namespaceName, job.record->name, job.record->framework->index);
    });
    add(u"frameworks"_s, analysis->frameworks);
    add(u"jobs"_s, jobs);
    add(u"integrations"_s, analysis->integrations);
    add(u"queues"_s, analysis->queues);
    add(u"findings"_s, analysis->findings);
    add(u"nodes"_s, analysis->nodes);
    add(u"counters"_s, analysis->counters);
    cluster.insert(u"partial", partial);
    return cluster;
}

} // namespace

QByteArray reportAsJson(const std::vector<AnalysisPtr> &clusters, Timestamp generatedAt)
{
    QJsonArray entries;
    for (const AnalysisPtr &cluster : clusters)
        entries.append(toJson(cluster));
    return QJsonDocument(
               {{u"schema"_s, schema}, {u"generatedAt"_s, toRfc3339(generatedAt)}, {u"clusters"_s, entries}})
        .toJson();
}

} // namespace batchscope
