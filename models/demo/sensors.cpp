#include "models/demo/sensors.h"

#include "models/cluster/source.h"
#include "models/demo/manifests.h"
#include "models/demo/stories.h"
#include "models/metrics/promql.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace batchscope::demo {

namespace {

constexpr auto exporterNamespace = "gpu-operator"_L1;
constexpr auto notebookNamespace = "notebooks"_L1;
constexpr auto notebookName = "jupyter-scratch-0"_L1;
constexpr auto storePath = "/api/v1/namespaces/monitoring/services/prometheus:9090/proxy/api/v1/";
constexpr auto customMetricsPath = "/apis/custom.metrics.k8s.io/v1beta2";

Resource metricsOf(const QString &plural)
{
    return {u"metrics.k8s.io"_s, plural, u"v1beta1"_s, plural == u"pods"};
}

QJsonObject named(const QString &namespaceName, const QString &name)
{
    return {{u"name"_s, name}, {u"namespace"_s, namespaceName}};
}

QJsonObject usageOf(LoadWindow::Load load)
{
    return {{u"cpu"_s, u"%1n"_s.arg(qRound64(load.cores * 1e9))},
            {u"memory"_s, u"%1Ki"_s.arg(qRound64(load.bytes / 1024))}};
}

LoadWindow::Load loadOf(double askedCores, double busyCores)
{
    return {busyCores, askedCores * memoryShareOf(busyCores / askedCores) * gibPerCore * double(1 << 30)};
}

double shareOf(const Job &job, size_t pod, int device)
{
    return pod == 0 && device == laggingDevice && hasLaggingGpu(job) ? laggingShare : 1;
}

/// The metric that shows the ailment on one of the node's GPUs, with its value.
std::optional<std::pair<QByteArray, int>> symptomOf(Ailment ailment)
{
    switch (ailment) {
    case Ailment::FallenGpu:
        return std::pair("DCGM_FI_DEV_XID_ERRORS", 79);
    case Ailment::WornMemory:
        return std::pair("DCGM_FI_DEV_ROW_REMAP_FAILURE", 1);
    case Ailment::Heat:
        return std::pair("DCGM_FI_DEV_CLOCKS_EVENT_REASONS", 0x40);
    default:
        return std::nullopt;
    }
}

/// Appends one device's lines to its node's page.
void addDevice(QByteArray &page, const Node &node, int index, const QString &holder, double utilization)
{
    const QByteArray labels = uR"({gpu="%1",UUID="GPU-%2-%1",modelName="NVIDIA %3"%4} )"_s
                                  .arg(QString::number(index), node.name, node.pool->name.toUpper(), holder)
                                  .toUtf8();
    constexpr int mebibytes = 81'920;
    const int used = holder.isEmpty() ? 0 : int(mebibytes * (0.3 + utilization / 160));
    page += "DCGM_FI_DEV_GPU_UTIL" + labels + QByteArray::number(qRound(utilization)) +
            "\nDCGM_FI_DEV_FB_USED" + labels + QByteArray::number(used) + "\nDCGM_FI_DEV_FB_FREE" + labels +
            QByteArray::number(mebibytes - used) + "\nDCGM_FI_DEV_GPU_TEMP" + labels +
            QByteArray::number(qRound(34 + index + 0.42 * utilization)) + '\n';
    constexpr int ailingDevice = 3;
    if (const auto symptom = symptomOf(node.ailment); symptom && index == ailingDevice)
        page += symptom->first + labels + QByteArray::number(symptom->second) + '\n';
}

/// The demo's Prometheus is shared with another cluster. It knows the names of nodes, and nothing else.
QByteArray answerOfStore(const std::vector<Node> &nodes)
{
    QJsonArray series;
    for (const Node &node : nodes) {
        for (const auto &[cluster, name] :
             {std::pair(u"demo"_s, node.name), {u"other"_s, u"other-"_s + node.name}}) {
            const QJsonObject labels{
                {nameLabel, u"kube_node_info"_s}, {u"cluster"_s, cluster}, {u"node"_s, name}};
            series.append(QJsonObject{{u"metric"_s, labels}, {u"value"_s, QJsonArray{0, u"1"_s}}});
        }
    }
    return QJsonDocument(
               QJsonObject{{u"status"_s, u"success"_s}, {u"data"_s, QJsonObject{{u"result"_s, series}}}})
        .toJson();
}

void publishNotebook(ObjectApi &api, const Node &node)
{
    const QJsonObject container{
        {u"name"_s, u"notebook"_s},
        {u"resources"_s,
         QJsonObject{{u"requests"_s, QJsonObject{{u"nvidia.com/gpu"_s, node.notebookGpus}}}}}};
    api.put({{}, u"pods"_s, u"v1"_s},
            {{u"metadata"_s, named(notebookNamespace, notebookName)},
             {u"spec"_s, QJsonObject{{u"nodeName"_s, node.name}, {u"containers"_s, QJsonArray{container}}}},
             {u"status"_s, QJsonObject{{u"phase"_s, u"Running"_s}}}});
}

} // namespace

void Sensors::install(ObjectApi &api, const std::vector<Node> &nodes)
{
    const std::scoped_lock lock(m_mutex);
    m_answers[std::string(storePath) + "query"] = answerOfStore(nodes);
    m_answers[std::string(storePath) + "query_range"] = answerOfStore({});
    api.put({{}, u"services"_s, u"v1"_s},
            {{u"metadata"_s, named(u"monitoring"_s, u"prometheus"_s)},
             {u"spec"_s, QJsonObject{{u"ports"_s, QJsonArray{QJsonObject{{u"port"_s, 9090}}}}}}});
    for (const QString &name : {u"power_watts"_s, u"node_cpu_usage_avg"_s, u"node_memory_usage_avg"_s})
        api.install({sources::customMetrics, u"nodes/"_s + name, u"v1beta2"_s, false});
    for (const Node &node : nodes) {
        if (node.notebookGpus > 0)
            publishNotebook(api, node);
        QJsonObject metadata = named(exporterNamespace, u"dcgm-"_s + node.name);
        metadata.insert(u"labels", QJsonObject{{u"app"_s, u"nvidia-dcgm-exporter"_s}});
        metadata.insert(u"ownerReferences",
                        QJsonArray{QJsonObject{
                            {u"kind"_s, u"DaemonSet"_s}, {u"uid"_s, u"dcgm"_s}, {u"controller"_s, true}}});
        if (node.pool->gpus > 0)
            api.put({{}, u"pods"_s, u"v1"_s}, {{u"metadata"_s, metadata},
                                               {u"spec"_s, QJsonObject{{u"nodeName"_s, node.name}}},
                                               {u"status"_s, QJsonObject{{u"phase"_s, u"Running"_s}}}});
    }
}

void Sensors::sample(ObjectApi &api, const Simulation &simulation, Timestamp now)
{
    const std::scoped_lock lock(m_mutex);
    double phase = double(now.time_since_epoch() / 1s) / 40;
    const auto wobble = [&phase] { return 1 + 0.03 * std::sin(phase += 1.7); };
    struct Gpus {
        QByteArray page;
        int taken = 0;
        double busy = 0;
    };
    std::map<const Node *, Gpus> gpusOn;
    QSet<QString> gone = std::exchange(m_sampledPods, {});
    m_idle.clear();

    for (const Job &job : simulation.jobs()) {
        for (size_t i = 0;
             (job.phase == Phase::Starting || job.phase == Phase::Running) && i < job.placement.size(); ++i) {
            const Habit &habit = *job.habit;
            const QString pod = podNameOf(job, i);
            const double utilization =
                job.phase == Phase::Starting ? 0 : std::min(gpuUtilizationOf(job) * wobble(), 100.0);
            Gpus &gpus = gpusOn[job.placement[i]];
            for (int device = 0; device < habit.gpusPerPod; ++device)
                addDevice(gpus.page, *job.placement[i], gpus.taken++,
                          uR"(,namespace="%1",pod="%2")"_s.arg(habit.team, pod),
                          utilization * shareOf(job, i, device));
            gpus.busy += habit.gpusPerPod * utilization / 100;
            if (job.isStuck)
                m_idle.insert("pod-" + pod.toUtf8(),
                              {{job.placed.value_or(now), now}, double(habit.gpusPerPod)});

            const QJsonObject usage = usageOf(loadOf(habit.coresPerPod, habit.coresPerPod * job.effort));
            api.put(metricsOf(u"pods"_s), {{u"metadata"_s, named(habit.team, pod)},
                                           {u"containers"_s, QJsonArray{QJsonObject{{u"usage"_s, usage}}}}});
            gone.remove(*m_sampledPods.insert(habit.team + u'/' + pod));
        }
    }
    for (const QString &pod : std::as_const(gone))
        api.remove(metricsOf(u"pods"_s), pod.section(u'/', 0, 0), pod.section(u'/', 1));

    std::map<std::string, QJsonArray> customMetrics;
    for (const Node &node : simulation.nodes()) {
        if (!node.ready)
            continue;
        LoadWindow::Load load = loadOf(node.pool->cores - node.freeCores + 2, node.busyCores);
        load.cores = std::min(0.4 + load.cores * wobble(), double(node.pool->cores));
        m_loads.insert(node.name, load);
        api.put(metricsOf(u"nodes"_s), {{u"metadata"_s, named({}, node.name)},
                                        {u"timestamp"_s, toRfc3339(now)},
                                        {u"usage"_s, usageOf(load)}});

        Gpus &gpus = gpusOn[&node];
        for (int device = 0; device < node.notebookGpus; ++device) {
            addDevice(gpus.page, node, gpus.taken++,
                      uR"(,namespace="%1",pod="%2")"_s.arg(notebookNamespace, notebookName), 0);
            m_idle.insert(u"%1/%2"_s.arg(notebookNamespace, notebookName).toUtf8(),
                          {{now - 31h, now}, double(node.notebookGpus)});
        }
        while (gpus.taken < node.pool->gpus)
            addDevice(gpus.page, node, gpus.taken++, {}, 0);
        m_answers[u"/api/v1/namespaces/%1/pods/dcgm-%2:9400/proxy/metrics"_s.arg(exporterNamespace, node.name)
                      .toStdString()] = gpus.page;
        const auto offer = [&](const std::string &name, double value) {
            customMetrics[name].append(QJsonObject{{u"describedObject"_s, named({}, node.name)},
                                                   {u"value"_s, u"%1m"_s.arg(qRound64(value * 1000))}});
        };
        offer("power_watts", std::round(180 + 4 * load.cores + 70 * node.pool->gpus + 520 * gpus.busy));
        offer("node_cpu_usage_avg", load.cores / node.pool->cores);
        offer("node_memory_usage_avg", load.bytes / double(1 << 30) / node.pool->memoryGiB);
    }

    for (const auto &[name, items] : customMetrics)
        m_answers[customMetricsPath + ("/nodes/*/" + name)] =
            QJsonDocument(QJsonObject{{u"items"_s, items}}).toJson();
}

std::optional<QByteArray> Sensors::answer(const std::string &path) const
{
    const std::scoped_lock lock(m_mutex);
    return m_answers.contains(path) ? std::optional(m_answers.at(path)) : std::nullopt;
}

Trends Sensors::trends(Timestamp now) const
{
    const std::scoped_lock lock(m_mutex);
    Trends trends{.idlePods = m_idle};
    for (const auto &[node, load] : m_loads.asKeyValueRange())
        trends.nodes[node].addSpan({now - LoadWindow::length, now}, load);
    return trends;
}

} // namespace batchscope::demo
