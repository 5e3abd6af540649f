#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/serving.h"
#include "tests/fixtures/standins.h"
#include "tests/fixtures/testing.h"
#include "widgets/charts/timecard.h"

#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QTableView>

#include <httplib.h>

using namespace batchscope;
using namespace batchscope::test;

namespace {

QString randomContainers(QRandomGenerator &random, const QString &prefix, int count, bool maybeSidecars)
{
    const auto pick = [&](const QStringList &forms) {
        return forms[random.bounded(int(forms.size()))].arg(random.bounded(1, 999));
    };
    QStringList containers;
    for (int i = 0; i < count; ++i) {
        containers.append(
            u"{name: %1%2, image: i, %3 resources: {requests: {cpu: '%4', memory: '%5'}, limits: {nvidia.com/gpu: %6}}}"_s
                .arg(prefix, QString::number(i),
                     maybeSidecars && random.bounded(2) == 0 ? "restartPolicy: Always," : "",
                     pick({"%1m", "0.%1", "%1e-3", "1.%1", "%1000u"}),
                     pick({"%1Mi", "%1M", "%1e6", "0.%1Gi", "%1000Ki", "%1"}),
                     QString::number(random.bounded(4) / 3)));
    }
    return containers.join(", ");
}

QString gpuPage(int utilization, const QString &labels = "namespace=\"default\",pod=\"train-0\"")
{
    return u"DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",UUID=\"a\",Hostname=\"node\",%2} "
           u"%1\nDCGM_FI_DEV_GPU_UTIL{gpu=\"1\",UUID=\"b\",Hostname=\"node\",%2} %1\n"
           "DCGM_FI_DEV_GPU_UTIL{gpu=\"2\",UUID=\"c\",Hostname=\"node\"} 2147483634"_s.arg(
               QString::number(utilization), labels);
}

} // namespace

/// One real cluster, which gains one source of load after another.
class TestNodeLoad : public QObject
{
    Q_OBJECT

    QJsonValue report(const QString &user = "admin") const
    {
        return runBatchscope({"report", "-o", "json", "--kubeconfig", m_cluster.kubeconfigOf(user)})
            .cluster();
    }

    static void writeSettings(const QString &fields)
    {
        writeFile(".config/batchscope/settings.json",
                  toBytes(yaml("{version: 1, contexts: {admin: {" + fields + "}}}")));
    }

    ControlPlane m_cluster;
    FakeServer m_metrics;
    StandInOperator m_exporter;

private slots:
    void initTestCase()
    {
        m_cluster.create("v1", "Node",
                         object("node", "status: {addresses: [{type: InternalIP, address: 192.0.2.10}], "
                                        "allocatable: {cpu: 2, memory: 8Gi, nvidia.com/gpu: 3}}"));
        const QString job = m_cluster.createJob("default/train");
        m_cluster.create("v1", "Pod",
                         object("default/train-0",
                                podSpec("nvidia.com/gpu: 2", "nodeName: node") + ", status: {phase: Running}",
                                ownedBy("batch/v1", "Job", job)));
    }

    void init() { resetHome(); }

    void prometheusStandsInForBothSources()
    {
        std::atomic_int scrapes = 100'000;
        const TestServer exporters(
            [&](const httplib::Request &, httplib::Response &response) {
                QString page =
                    gpuPage(70) + "\nnode_memory_MemTotal_bytes 8e9\nnode_memory_MemAvailable_bytes 5e9\n";
                const int ticks = ++scrapes;
                for (const char *cpu : {"0", "1"})
                    page +=
                        u"node_cpu_seconds_total{cpu=\"%1\",mode=\"idle\"} %2\nnode_cpu_seconds_total{cpu=\"%1\",mode=\"user\"} %3\n"_s
                            .arg(cpu)
                            .arg(3 * ticks)
                            .arg(ticks);
                response.set_content(page.toStdString(), "text/plain");
            },
            {}, {StandInOperator::podIp});
        // The target's own pod label makes Prometheus rename the exporter's.
        const QString config =
            u"{global: {scrape_interval: 1s}, scrape_configs: [{job_name: all, static_configs: [{targets: ['%1'], labels: {pod: exporter, namespace: gpu}}]}]}"_s
                .arg(exporters.url()->authority());
        const Daemon prometheus("prometheus", {"--config.file", writeFile("prometheus.yaml", config.toUtf8()),
                                               "--storage.tsdb.path", pathInHome("tsdb"),
                                               "--web.listen-address=127.0.0.1:9090"});
        QVERIFY(report()["nodes"][0]["cpu"]["used"].isNull());
        QCOMPARE(report()["nodes"][0]["gpu"]["requested"], 2);

        writeSettings("prometheus: {address: 'http://127.0.0.1:9090'}");
        EVENTUALLY(report()["nodes"][0]["cpu"]["used"] == 0.5);
        const QJsonValue cluster = report();
        QCOMPARE(cluster["nodes"][0]["memory"]["used"], 3e9);
        QCOMPARE(cluster["nodes"][0]["gpu"]["utilization"], 70);
        QCOMPARE(cluster["nodes"][0]["accelerators"]["devices"][0]["jobs"], QJsonArray{"default/train"});
        QCOMPARE(rowWith(cluster["sources"], "nodes.metrics.k8s.io")["state"], "absent");
        OpenWindow ui({m_cluster.kubeconfigOf("admin")});
        ui.goTo("Nodes");
        EVENTUALLY(ui.text("count").contains("usage from node-exporter"));

        // DCGM's series have the same labels as in our own history, whatever Prometheus has renamed.
        ui.goTo("Metrics");
        EVENTUALLY(ui.session().analysis()->metrics.contains("DCGM_FI_DEV_GPU_UTIL"));
        const auto chart = [&](const SeriesQuery &query) {
            const QFuture<SeriesSet> answer = ui.session().query(query, {systemNow() - 15min, systemNow()});
            return eventually([&] { return answer.isFinished(); }) ? answer.result() : SeriesSet();
        };
        const SeriesSet byPod =
            chart({.metric = "DCGM_FI_DEV_GPU_UTIL", .filter = {{"node", "node"}}, .groupBy = {"pod"}});
        QCOMPARE(byPod.origin, "Prometheus");
        QCOMPARE(describeTotals(byPod), QStringList{"train-0 70"});
        QCOMPARE(describeTotals(chart({.metric = "DCGM_FI_DEV_GPU_UTIL", .aggregation = Aggregation::Sum})),
                 QStringList{"140"});
        const QString expression = "count_over_time(node_cpu_seconds_total[2m]) ^ 0";
        QCOMPARE(chart({.expression = expression}).series.size(), 4);
        QCOMPARE(describeTotals(chart(
                     {.filter = {{"cpu", "0"}}, .aggregation = Aggregation::Sum, .expression = expression})),
                 QStringList{"2"});

        QTest::keyClicks(ui.visible<QLineEdit>("promql"), "sum(rate(up[5m])");
        QTest::keyClick(ui.visible<QLineEdit>("promql"), Qt::Key_Return);
        EVENTUALLY(ui.visible<TimeCard>()->feed().data() && ui.visible<TimeCard>()->feed().data()->problem);
        VERIFY_CONTAINS(ui.visible<TimeCard>()->feed().data()->problem->message,
                        "parse error: unclosed left parenthesis");
        QCOMPARE(ui.session().analysis()->source(sources::prometheus).state, SourceState::Ok);
    }

    void customMetricsAreChartedAndColourNodes_data()
    {
        QTest::addColumn<QString>("version");
        QTest::newRow("v1beta1") << "v1beta1";
        QTest::newRow("v1beta2") << "v1beta2";
    }

    void customMetricsAreChartedAndColourNodes()
    {
        QFETCH(QString, version);
        FakeServer adapter;
        adapter.api().install({sources::customMetrics, "nodes/temperature", version, false});
        adapter.api().install({sources::customMetrics, "pods/DCGM_FI_DEV_GPU_UTIL", version});
        adapter.api().install({sources::externalMetrics, "lag", "v1beta1"});
        adapter.setFault([](const SeenRequest &request) -> std::optional<Answer> {
            const QMap<QString, QString> items{
                {"/nodes/*/temperature", "describedObject: {kind: Node, name: node}, value: 61500m"},
                {"/namespaces/default/pods/*/DCGM_FI_DEV_GPU_UTIL",
                 "describedObject: {kind: Pod, namespace: default, name: train-0}, value: '42'"},
                {"/namespaces/default/lag", "metricLabels: {topic: a}, value: 2k"}};
            const QString item = items.value('/' + request.path.section('/', 4));
            return item.isEmpty() ? std::nullopt
                                  : std::optional(Answer{200, toBytes(yaml("{items: [{" + item + "}]}"))});
        });
        m_cluster.registerMetricsApi(adapter, sources::customMetrics, version);
        m_cluster.registerMetricsApi(adapter, sources::externalMetrics);
        QCOMPARE(report()["nodes"][0]["gpu"]["utilization"], 42);
        QCOMPARE(
            adapter.count([](const SeenRequest &request) { return request.path.endsWith("/temperature"); }),
            0);

        OpenWindow ui({m_cluster.kubeconfigOf("admin")});
        ui.goTo("Nodes");
        EVENTUALLY(ui.visible<QComboBox>("nodeMetric") != nullptr);
        ui.pick("nodeMetric", "temperature");
        EVENTUALLY(ui.column("temperature") == QStringList{"61.5"});
        EVENTUALLY(ui.session().analysis()->metrics.contains("external:lag"));
        const SeriesQuery lag{.metric = "external:lag", .groupBy = {"topic"}};
        EVENTUALLY(describeTotals(ui.session().query(lag, {systemNow() - 15min, systemNow()}).result()) ==
                   QStringList{"a 2000"});
        m_cluster.kubectl({"delete", "apiservice", version + '.' + sources::customMetrics,
                           "v1beta1." + sources::externalMetrics});
    }

    void exportersAreReadFromTheirPods()
    {
        m_exporter.setPage(gpuPage(90));
        m_exporter.createPod(m_cluster, "kube-system/gke",
                             "app.kubernetes.io/name: gke-managed-dcgm-exporter");
        QCOMPARE(report()["nodes"][0]["gpu"]["utilization"], 90);
        m_cluster.kubectl({"delete", "pod", "-n", "kube-system", "gke", "--force"});
        m_exporter.createPod(m_cluster, "kube-system/dcgm", "app: nvidia-dcgm-exporter");
        const QJsonValue node = report()["nodes"][0];
        QCOMPARE(node["gpu"]["utilization"], 90);
        QCOMPARE(node["accelerators"]["devices"][1]["pods"], QJsonArray{"default/train-0"});
        QVERIFY(node["accelerators"]["devices"][2]["utilization"].isNull());

        // The optional role is not missed by a script that ran before there was a use for it.
        m_cluster.kubectl({"apply", "-f", "packaging/rbac/clusterrole.yaml"});
        m_cluster.kubectl(
            {"create", "clusterrolebinding", "alice", "--clusterrole=batchscope", "--user=alice"});
        EVENTUALLY(
            runBatchscope({"report", "--strict", "--kubeconfig", m_cluster.kubeconfigOf("alice")}).status ==
            0);
        QCOMPARE(rowWith(report("alice")["sources"], "dcgm-exporter")["state"], "forbidden");
        QVERIFY(report("alice")["nodes"][0]["gpu"]["utilization"].isNull());
    }

    void aReportLearnsOfIdlenessFromHistory()
    {
        m_exporter.setPage(gpuPage(1));
        writeSettings("load: {idleMinutes: 0.05}");
        const auto isFound = [this] {
            return rowWith(report()["findings"], "idle-gpus", "kind")["subject"] == "default/train";
        };
        QVERIFY(!isFound());
        const Serving serving({"--kubeconfig", m_cluster.kubeconfigOf("admin"), "--interval", "1s"});
        EVENTUALLY(serving.valueOf("batchscope_findings", {{"kind", "idle-gpus"}}) == 1);
        EVENTUALLY(isFound());
        m_exporter.setPage(gpuPage(50));
        QVERIFY(!isFound());
    }

    void figuresAgreeWithKubectlOnRandomPods()
    {
        QRandomGenerator random(6);
        m_cluster.create("node.k8s.io/v1", "RuntimeClass",
                         object("sandbox", "handler: vm, overhead: {podFixed: {cpu: 250m, memory: 120Mi}}"));
        QJsonArray pods;
        for (int i = 0; i < 8; ++i) {
            const QString node = "random-" + QString::number(i);
            m_cluster.create(
                "v1", "Node",
                object(node, u"status: {allocatable: {cpu: %1m, memory: %2Ki, nvidia.com/gpu: 64}}"_s
                                 .arg(random.bounded(30000, 96000))
                                 .arg(random.bounded(1 << 24, 1 << 27))));
            m_metrics.api().put(nodeMetricsResource(),
                                nodeSample(node, u"%1n"_s.arg(random.bounded(qint64(40'000'000'000))),
                                           u"%1Ki"_s.arg(random.bounded(1 << 25))));
            for (int j = 0; j < 12; ++j) {
                pods.append(yaml(
                    u"{apiVersion: v1, kind: Pod, metadata: {name: %1-%2}, spec: {nodeName: %1, %3 containers: [%4], initContainers: [%5]}}"_s
                        .arg(node, QString::number(j),
                             random.bounded(3) == 0 ? "runtimeClassName: sandbox," : "",
                             randomContainers(random, "main", random.bounded(1, 4), false),
                             randomContainers(random, "init", random.bounded(4), true))));
            }
        }
        m_cluster.kubectl({"create", "-f", "-"},
                          toBytes({{"apiVersion", "v1"}, {"kind", "List"}, {"items", pods}}));
        m_cluster.kubectl(
            {"patch", "pod", "random-0-0", "--subresource=status", "-p", "status: {phase: Succeeded}"});
        m_cluster.registerMetricsApi(m_metrics);

        const QJsonValue nodes = report()["nodes"];
        for (int i = 0; i < 8; ++i) {
            const QString name = "random-" + QString::number(i);
            const QJsonValue ours = rowWith(nodes, name);
            const QString allocated =
                m_cluster.kubectl({"describe", "node", name}).section("Allocated resources:", 1);
            const auto theirs = [&](const QString &resource) {
                return Quantity::parse(QRegularExpression("\n +" + resource + R"( +(\S+))")
                                           .match(allocated)
                                           .captured(1)
                                           .toStdString())
                    .value();
            };
            QCOMPARE(qRound64(ours["cpu"]["requested"].toDouble() * 1000), theirs("cpu").millis());
            QCOMPARE(ours["memory"]["requested"].toInteger(), theirs("memory").units());
            QCOMPARE(ours["gpu"]["requested"].toInteger(), theirs("nvidia.com/gpu").units());
            const QStringList top =
                m_cluster.kubectl({"top", "node", name, "--no-headers"}).simplified().split(' ');
            QCOMPARE(u"%1m"_s.arg(qRound64(ours["cpu"]["used"].toDouble() * 1000)), top[1]);
            QCOMPARE(u"%1Mi"_s.arg(ours["memory"]["used"].toInteger() >> 20), top[3]);
        }
    }

    void singlePodsAreFetchedOnlyForTheChosenNode()
    {
        m_metrics.api().put(nodeMetricsResource(), nodeSample("node", "1900m", "1Gi"));
        m_metrics.api().put(
            {"metrics.k8s.io", "pods", "v1beta1"},
            object("default/train-0",
                   "containers: [{usage: {cpu: 1, memory: 1Mi}}, {usage: {cpu: 500m, memory: 1Mi}}]"));
        const auto podRequests = [this] {
            return m_metrics.count(
                [](const SeenRequest &request) { return request.path.contains("/pods/"); });
        };
        OpenWindow ui({m_cluster.kubeconfigOf("admin")});
        ui.goTo("Nodes");
        EVENTUALLY(ui.column("Load").value(0) == "Hot");
        QCOMPARE(podRequests(), 0);

        ui.table()->selectRow(0);
        const auto firstDetail = [&](const char *list) {
            const auto *rows = ui.visible<QListWidget>(list);
            return rows && rows->count() > 0
                       ? rows->item(0)->text() + ": " +
                             rows->item(0)->data(Qt::AccessibleDescriptionRole).toString()
                       : QString();
        };
        EVENTUALLY(firstDetail("nodeDetail").startsWith("default/train-0: Uses 1.5 of ") &&
                   firstDetail("nodeDetail").contains("cores, 2 MiB of "));
        QCOMPARE(podRequests(), 2);
        QVERIFY(ui.click("Rebalancing preview"));
        EVENTUALLY(ui.column("Pod", "moves").value(0) == "default/train-0");
        QVERIFY(ui.column("To", "moves").first().startsWith("random-"));
    }

    void volcanoAndDraAreNoticed()
    {
        m_cluster.installKind("scheduling.volcano.sh/v1beta1", "PodGroup");
        m_cluster.kubectl({"create", "namespace", "volcano-system"});
        const QString configuration = "{tiers: [{plugins: [{name: usage, arguments: {thresholds: {cpu: "
                                      "99}}}]}], metrics: {elasticsearch.password: hush}}";
        m_cluster.kubectl({"create", "configmap", "-n", "volcano-system", "volcano-scheduler-configmap",
                           "--from-literal=volcano-scheduler.conf=" + configuration});
        m_cluster.create("resource.k8s.io/v1", "ResourceSlice",
                         object("gpus", "spec: {driver: gpu.example.com, nodeName: node, pool: {name: p, "
                                        "generation: 1, resourceSliceCount: 1}, devices: [{name: one}]}"));
        const QJsonValue cluster = report();
        QCOMPARE(rowWith(cluster["findings"], "inert-plugin", "kind")["subject"],
                 "volcano-system/volcano-scheduler-configmap");
        // An inert plugin's thresholds judge no node.
        QCOMPARE(cluster["nodes"][0]["load"], "hot");
        QCOMPARE(cluster["nodes"][0]["accelerators"]["partial"], true);
        QCOMPARE(cluster["nodes"][1]["accelerators"]["partial"], false);
        QVERIFY(!toBytes(cluster.toObject()).contains("hush"));
    }
};

BATCHSCOPE_TEST_MAIN(TestNodeLoad)
#include "tst_nodeload.moc"
