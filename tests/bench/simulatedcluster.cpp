// A large cluster that keeps changing, for the benchmarks: simulatedcluster NODES CHANGES_PER_SECOND
// It prints its address, under which any first segment of a path leads to the same cluster.

#include "models/demo/objectapi.h"
#include "models/support/series.h"
#include "tests/fixtures/objects.h"

#include <QRandomGenerator>

#include <httplib.h>

#include <array>
#include <iostream>
#include <thread>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr int podsPerJob = 3;
constexpr int jobsPerNode = 10;

class Cluster
{
public:
    explicit Cluster(int nodes) : m_nodes(nodes)
    {
        api.install(servicesResource());
        for (int i = 0; i < nodes; ++i) {
            const QString name = "node-" + QString::number(i);
            api.put(
                nodesResource(),
                object(
                    name,
                    "status: {allocatable: {cpu: 96, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}, conditions: "
                    "[{type: Ready, status: 'True'}]}",
                    u"labels: {karpenter.sh/nodepool: pool-%1, topology.kubernetes.io/zone: zone-%2, kubernetes.io/hostname: %3}"_s
                        .arg(i % 6)
                        .arg(i % 3)
                        .arg(name)));
            api.put(nodeMetricsResource(), object(name, u"usage: {cpu: %1, memory: 300Gi}"_s.arg(i % 80)));
        }
        while (m_next < nodes * jobsPerNode)
            submit(systemNow() - 1s * (m_next % 7200));
    }

    /// Returns how many changes it made: a job and its pods come, the oldest go, and others change.
    int change()
    {
        const int oldest = m_next - m_nodes * jobsPerNode;
        api.remove(jobsResource(), teamOf(oldest), nameOf(oldest));
        for (int i = 0; i < podsPerJob; ++i)
            api.remove(podsResource(), teamOf(oldest), nameOf(oldest, i));
        submit(systemNow());
        constexpr int updated = 8;
        for (int i = 0; i < updated; ++i)
            put(QRandomGenerator::global()->bounded(oldest + 1, m_next), systemNow() - 2h);
        return (2 + updated) * (1 + podsPerJob);
    }

    void probe(qint64 second)
    {
        const QString name = "probe-" + QString::number(second);
        api.put(jobsResource(),
                {{"metadata", QJsonObject{{"name", name}, {"namespace", "probes"}, {"uid", name}}}});
        api.remove(jobsResource(), "probes", "probe-" + QString::number(second - 30));
    }

    ObjectApi api;

private:
    static QString teamOf(int job) { return "team-" + QString::number(job % 40); }
    static QString nameOf(int job) { return "job-" + QString::number(job); }
    static QString nameOf(int job, int pod) { return nameOf(job) + "-worker-" + QString::number(pod); }
    static QString uidOf(int job, int part)
    {
        return u"%1-0000-4000-8000-%2"_s.arg(uint(job) * 2654435761U, 8, 16, QChar('0'))
            .arg(part, 12, 10, QChar('0'));
    }

    void submit(Timestamp now) { put(m_next++, now); }

    /// One job in five has GPUs, and one in ten finds no node. Their time limit gives forecasts a basis.
    void put(int job, Timestamp created)
    {
        static const std::array specs{
            yaml('{' + podSpec("cpu: 2, memory: 8Gi") + '}')["spec"].toObject(),
            yaml('{' + podSpec("cpu: 4, memory: 32Gi, nvidia.com/gpu: 1") + '}')["spec"].toObject()};
        static const QJsonObject unplaced =
            yaml("{phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, "
                 "message: '0/5000 nodes are available'}]}");
        const bool waits = job % 10 == 3;
        const QString time = toRfc3339(created);
        QJsonObject spec = specs.at(job % 5 == 0 ? 1 : 0);
        QJsonObject metadata{
            {"name", nameOf(job)},
            {"namespace", teamOf(job)},
            {"uid", uidOf(job, 0)},
            {"creationTimestamp", time},
            {"labels", QJsonObject{{"batch.kubernetes.io/job-name", nameOf(job)}, {"project", teamOf(job)}}}};
        api.put(jobsResource(),
                {{"metadata", metadata},
                 {"spec", QJsonObject{{"parallelism", podsPerJob},
                                      {"activeDeadlineSeconds", 30 * 24 * 3600},
                                      {"template", QJsonObject{{"spec", spec}}}}},
                 {"status", QJsonObject{{"startTime", time}, {"ready", waits ? 0 : podsPerJob}}}});

        metadata["ownerReferences"] = QJsonArray{QJsonObject{
            {"apiVersion", "batch/v1"}, {"kind", "Job"}, {"uid", uidOf(job, 0)}, {"controller", true}}};
        for (int i = 0; i < podsPerJob; ++i) {
            metadata["name"] = nameOf(job, i);
            metadata["uid"] = uidOf(job, i + 1);
            if (!waits)
                spec["nodeName"] =
                    "node-" + QString::number((job / 5 * podsPerJob + i + job % 5 * 977) % m_nodes);
            api.put(podsResource(),
                    {{"metadata", metadata},
                     {"spec", spec},
                     {"status", waits ? unplaced : QJsonObject{{"phase", "Running"}, {"startTime", time}}}});
        }
    }

    int m_nodes;
    int m_next = 0;
};

} // namespace

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    Cluster cluster(QByteArray(argv[1]).toInt());
    const int changesPerSecond = QByteArray(argv[2]).toInt();
    // Each watch holds a thread, and fifty contexts may be watching.
    constexpr size_t threads = 512;
    const HttpServer server(
        [&](const httplib::Request &request, httplib::Response &response) {
            cluster.api.serve(request.path.substr(request.path.find('/', 1)), request, response);
        },
        threads);
    std::cout << server.url().value_or(QUrl()).toString().toStdString() << '\n' << std::flush;

    const Timestamp start = systemNow();
    for (qint64 changes = 0, probed = 0;; std::this_thread::sleep_for(5ms)) {
        while (changes < qint64(toSeconds(systemNow() - start) * changesPerSecond))
            changes += cluster.change();
        if (const qint64 second = QDateTime::currentSecsSinceEpoch();
            changesPerSecond > 0 && std::exchange(probed, second) != second)
            cluster.probe(second);
    }
}
