#include "tests/bench/downloads.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/measuring.h"
#include "tests/fixtures/multiplying.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/testing.h"
#include "widgets/charts/figureview.h"

#include <QRegularExpression>

#include <ctime>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr int nodes = 2000;
constexpr int pods = 50'000;
constexpr int jobs = 10'000;

} // namespace

/// A real API server with 2,000 nodes, 50,000 pods and 10,000 Jobs.
class BenchLarge : public QObject
{
    Q_OBJECT

    /// As the API server stores it, without managedFields, which are JSON in either encoding.
    QByteArray stored(const QString &kind, const QString &name, const QString &key) const
    {
        m_cluster.kubectl(
            {"patch", kind, name, "--type=merge", "-p", R"({"metadata":{"managedFields":[{}]}})"});
        const QByteArray value = storedUnder(key);
        qInfo("a %s: %lld bytes as JSON, %lld as protobuf", qPrintable(kind),
              m_cluster
                  .kubectl({"get", "--raw",
                            key == "/registry/minions/" + name
                                ? "/api/v1/nodes/" + name
                                : (kind == "pod" ? "/api/v1" : "/apis/batch/v1") +
                                      u"/namespaces/default/%1s/%2"_s.arg(kind, name)})
                  .size(),
              value.size());
        return value;
    }

    double listsServed() const
    {
        double lists = 0;
        for (const QString &line : m_cluster.kubectl({"get", "--raw", "/metrics"}).split('\n')) {
            if (line.startsWith("apiserver_request_total{") && line.contains("verb=\"LIST\"") &&
                line.contains(QRegularExpression(R"re(group="(batch)?",resource="(pods|nodes|jobs)")re")))
                lists += line.section(' ', -1).toDouble();
        }
        return lists;
    }

    ControlPlane m_cluster;
    FakeServer m_metrics;

private slots:
    void initTestCase()
    {
        const QString now = "'" + toRfc3339(systemNow() - 2h) + "'";
        const QByteArray nodeUid =
            m_cluster
                .create("v1", "Node",
                        object("node-000000",
                               "status: {allocatable: {cpu: 96, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}, "
                               "conditions: [{type: Ready, status: 'True'}]}",
                               "labels: {karpenter.sh/nodepool: h100}"))
                .toUtf8();
        const QByteArray jobUid =
            m_cluster
                .create(
                    "batch/v1", "Job",
                    object(
                        "default/job-000000",
                        u"spec: {parallelism: 5, template: {%1}}, status: {active: 5, ready: 5, startTime: %2}"_s
                            .arg(podSpecWith(60, {}), now)))
                .toUtf8();
        const QByteArray podUid =
            m_cluster
                .create("v1", "Pod",
                        object("default/pod-000000",
                               podSpecWith(148, "nodeName: node-000000,") +
                                   ", status: {phase: Running, startTime: " + now +
                                   ", conditions: [{type: Ready, status: 'True'}], containerStatuses: "
                                   "[{name: main, ready: true, state: {running: {}}}]}",
                               "labels: {batch.kubernetes.io/job-name: job-000000}, " +
                                   ownedBy("batch/v1", "Job", jobUid)))
                .toUtf8();
        const QByteArray node = stored("node", "node-000000", "/registry/minions/node-000000");
        const QByteArray job = stored("job", "job-000000", "/registry/jobs/default/job-000000");
        const QByteArray pod = stored("pod", "pod-000000", "/registry/pods/default/pod-000000");

        // Every replacement keeps its length, so the protobuf stays whole.
        m_cluster.killApiServer();
        multiply(nodes, "/registry/minions/", "node-", [&](int i) {
            return QByteArray(node)
                .replace("node-000000", numbered("node-", i))
                .replace(nodeUid, uidOf(1, i));
        });
        multiply(jobs, "/registry/jobs/default/", "job-", [&](int i) {
            return QByteArray(job).replace("job-000000", numbered("job-", i)).replace(jobUid, uidOf(2, i));
        });
        multiply(pods, "/registry/pods/default/", "pod-", [&](int i) {
            return QByteArray(pod)
                .replace("pod-000000", numbered("pod-", i))
                .replace(podUid, uidOf(3, i))
                .replace("node-000000", numbered("node-", i % nodes))
                .replace("job-000000", numbered("job-", i % jobs))
                .replace(jobUid, uidOf(2, i % jobs));
        });
        m_cluster.startApiServer();
        for (int i = 0; i < nodes; ++i)
            m_metrics.api().put(
                nodeMetricsResource(),
                object(numbered("node-", i), u"usage: {cpu: %1, memory: 300Gi}"_s.arg(i % 70)));
        m_cluster.registerMetricsApi(m_metrics);
        // Until the server's watch cache is filled.
        costOf({programPath(), "report", "--kubeconfig", m_cluster.kubeconfigOf("admin")});
        idleFor(10s);
    }

    void reportBesideItsDownloadsAndKubectl()
    {
        const QString config = m_cluster.kubeconfigOf("admin");
        const QJsonValue cluster = runBatchscope({"report", "-o", "json", "--kubeconfig", config}).cluster();
        QCOMPARE(cluster["frameworks"][0]["jobs"]["running"], jobs);
        QCOMPARE(cluster["nodes"][nodes - 1]["cpu"]["requested"], 2 * pods / nodes);
        const ReportTimes times =
            reportBesideDownload(m_cluster, {"/api/v1/nodes", "/api/v1/pods", "/apis/batch/v1/jobs"}, 21);
        expectAtMost("The report's time over that of the download",
                     times.reportSeconds / times.downloadSeconds, 1.15);
        expectAtMost("The report's megabytes", times.megabytes, 150);
        const Cost kubectl = costOf({"kubectl", "get", "nodes,pods,jobs", "-A", "--kubeconfig", config});
        qInfo("kubectl: %.1f s, %.0f MB", kubectl.seconds, kubectl.megabytes);
        expectAtMost("The report's share of kubectl's time", times.reportSeconds / kubectl.seconds, 0.25);
    }

    void theWindowOpensAndRests()
    {
        const QStringList config{m_cluster.kubeconfigOf("admin")};
        qInfo("starting the program: %.2f s", costOf({programPath(), "--version"}).seconds);
        QElapsedTimer timer;
        timer.start();
        OpenWindow ui(config, {.history = HistoryUse::Record});
        const auto note = [&](const char *what, const std::function<bool()> &condition) {
            secondsUntil(condition);
            qInfo("%s after %.2f s, with \"%s\" on top", what, double(timer.elapsed()) / 1000,
                  qPrintable(ui.text("freshness")));
        };
        note("shown", [] { return true; });
        expectAtMost("Seconds until the window is shown", double(timer.elapsed()) / 1000, 0.5);
        note("nodes drawn", [&] {
            return ui.visible<FigureView>("node-load") &&
                   ui.visible<FigureView>("node-load")->hitAreas().size() == nodes;
        });
        note("jobs drawn", [&] {
            return ui.visible("jobs-per-framework") &&
                   ui.visible("jobs-per-framework")->accessibleDescription().contains("10,000 jobs");
        });
        note("all loaded", [&] { return ui.text("freshness").startsWith("Live"); });

        idleFor(20s);
        const double listsBefore = listsServed();
        // This process also serves the node metrics, which is counted against the window.
        const std::clock_t before = std::clock();
        idleFor(120s);
        const double share = double(std::clock() - before) / CLOCKS_PER_SEC / 120;
        const double lists = listsServed() - listsBefore;
        qInfo("at rest for 2 min: %.2f%% of a core, %.0f lists", 100 * share, lists);
        expectAtMost("Percent of a core at rest", 100 * share, 1);
        expectAtMost("Lists at rest", lists, 0);
    }
};

BATCHSCOPE_TEST_MAIN(BenchLarge)
#include "bench_large.moc"
