#include "models/support/httpserver.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/objects.h"
#include "tests/fixtures/openwindow.h"

#include <httplib.h>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Volcano with the usage plugin at 50% of CPU, and a node on either side of that.
struct VolcanoCluster {
    explicit VolcanoCluster(const QString &metrics, const QString &morePlugins = {})
    {
        server.api().install({"scheduling.volcano.sh", "podgroups", "v1beta1"});
        server.api().put(
            {{}, "configmaps", "v1"},
            object("volcano-system/volcano-scheduler-configmap",
                   "data: {volcano-scheduler.conf: '{actions: shuffle, metrics: {" + metrics +
                       "}, tiers: [{plugins: [{name: usage, arguments: {thresholds: {cpu: 50, mem: 70}}}" +
                       morePlugins + "]}]}'}"));
        for (const auto &[name, cores] : {std::pair("busy", "60"), {"calm", "40"}}) {
            server.api().put(nodesResource(),
                             object(name, "status: {allocatable: {cpu: 100, memory: 100Gi}}"));
            server.api().put(nodeMetricsResource(), nodeSample(name, cores, "10Gi"));
        }
    }

    QJsonValue report() const
    {
        return runBatchscope({"report", "-o", "json", "--kubeconfig", file}).cluster();
    }

    FakeServer server;
    QString file = server.context().sourceFile;
};

/// The usage plugin's state, and what closes the busy node.
QString verdictIn(const QJsonValue &report)
{
    return u"%1 [%2]"_s.arg(rowWith(report["schedulerPlugins"], "usage")["state"].toString(),
                            toStringList(rowWith(report["nodes"], "busy")["closedBy"]).join(' '));
}

} // namespace

class TestLoadPlugins : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void aConfigMapWithoutTheKeyIsNotTakenForTheStockPlugins()
    {
        VolcanoCluster cluster({});
        cluster.server.api().put(
            {{}, "configmaps", "v1"},
            object("volcano-system/volcano-scheduler-configmap", "data: {other.conf: ''}"));
        const QJsonValue source = rowWith(cluster.report()["sources"], "volcano-configuration");
        QCOMPARE(source["state"], "unavailable");
        VERIFY_CONTAINS(source["detail"].toString(), "has no such key");
    }

    void theAdapterDecidesTheVerdict_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<QString>("words");
        QTest::newRow("not served") << 0 << "" << "inert []" << "does not serve";
        QTest::newRow("lacks the metric") << 404 << "" << "inert []" << "has no node_cpu_usage_avg";
        QTest::newRow("has no node") << 200 << "" << "inert []" << "has a load for no node";
        QTest::newRow("has both nodes") << 200 << "busy calm" << "working [usage]" << "2 of 2 nodes";
        QTest::newRow("lacks the busy node")
            << 200 << "calm" << "working []" << "treats the other nodes as idle";
        QTest::newRow("forbidden") << 403 << "" << "unknown [usage]" << "may not read";
        QTest::newRow("down") << 503 << "" << "unknown [usage]" << "may fail for Volcano too";
    }

    void theAdapterDecidesTheVerdict()
    {
        QFETCH(int, status);
        QFETCH(QString, nodes);
        QFETCH(QString, words);
        VolcanoCluster cluster("type: prometheus_adaptor");
        if (status != 0)
            cluster.server.api().install({sources::customMetrics, "nodes/other", "v1beta2", false});
        cluster.server.setFault([=](const SeenRequest &request) {
            QStringList items;
            for (const QString &node : nodes.split(' ', Qt::SkipEmptyParts))
                items.append("{describedObject: {name: " + node + "}, value: 300m}");
            return request.path.endsWith("_usage_avg")
                       ? std::optional(Answer{status, toBytes(yaml("{items: [" + items.join(',') + "]}"))})
                       : std::nullopt;
        });
        const QJsonValue report = cluster.report();
        QTEST(verdictIn(report), "verdict");
        VERIFY_CONTAINS(report["schedulerPlugins"][0]["message"].toString(), words);
        QCOMPARE(rowWith(report["findings"], "inert-plugin", "kind").isObject(),
                 verdictIn(report).startsWith("inert"));
    }

    void onlyTheContextsOwnPrometheusIsAsked_data()
    {
        QTest::addColumn<bool>("isOurs");
        QTest::addColumn<QString>("instance");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("named only by the ConfigMap") << false << "busy" << "unknown [usage]";
        QTest::newRow("has the nodes' names") << true << "busy" << "working [usage]";
        QTest::newRow("has only addresses") << true << "10.0.0.1:9100" << "inert []";
    }

    void onlyTheContextsOwnPrometheusIsAsked()
    {
        QFETCH(bool, isOurs);
        QFETCH(QString, instance);
        std::atomic_int asked = 0;
        const HttpServer prometheus([&](const httplib::Request &, httplib::Response &response) {
            ++asked;
            response.set_content(toBytes(yaml("{status: success, data: {result: [{metric: {instance: '" +
                                              instance + "'}, value: [1, '1']}]}}"))
                                     .toStdString(),
                                 "text/plain");
        });
        QUrl withPassword = *prometheus.url();
        withPassword.setUserInfo("volcano:hunter2");
        const VolcanoCluster cluster("type: prometheus, address: \"" + withPassword.toString() + '"');
        if (isOurs)
            QVERIFY(Settings().changeContext("test", [&](ContextSettings &settings) {
                settings.prometheus.address = prometheus.url()->toString();
            }));
        const QJsonValue report = cluster.report();
        QTEST(verdictIn(report), "verdict");
        QCOMPARE(asked > 0, isOurs);
        QVERIFY(!toBytes(report.toObject()).contains("hunter2"));
    }

    void aServiceIsKnownByItsNamesInTheCluster_data()
    {
        QTest::addColumn<bool>("isOurs");
        for (const char *host :
             {"prometheus.monitoring:9090", "prometheus.monitoring.svc.cluster.local:9090/"})
            QTest::newRow(host) << true;
        for (const char *host :
             {"prometheus:9090", "prometheus.monitoring:9091", "prometheus.monitoring.example.com:9090",
              "prometheus.monitoring:9090/other"})
            QTest::newRow(host) << false;
    }

    void aServiceIsKnownByItsNamesInTheCluster()
    {
        VolcanoCluster cluster(u"type: prometheus, address: \"http://%1\""_s.arg(QTest::currentDataTag()));
        cluster.server.setFault([](const SeenRequest &request) {
            return request.query.contains("query")
                       ? std::optional(Answer{200, toBytes({{"status", "success"}})})
                       : std::nullopt;
        });
        QVERIFY(Settings().changeContext("test", [](ContextSettings &settings) {
            settings.prometheus.address = "monitoring/prometheus:9090";
        }));
        (void)cluster.report();
        QTEST(cluster.server.count([](const SeenRequest &request) {
            return request.query.value("query").startsWith("count by (instance) (node_cpu");
        }) > 0,
              "isOurs");
    }

    void bothPluginsAreShownWithTheNodeThatIsClosed()
    {
        VolcanoCluster cluster(
            "type: elasticsearch, address: \"http://elasticsearch.invalid\"",
            ", {name: rescheduling, arguments: {metricsPeriod: 10m, strategies: [{name: lowNodeUtilization, "
            "params: {thresholds: {cpu: 20, memory: 20}, targetThresholds: {cpu: 85, memory: 85}}}]}}");
        const QJsonValue report = cluster.report();
        QCOMPARE(rowWith(report["nodes"], "busy")["load"], "normal");
        QCOMPARE(verdictIn(report), "unknown [usage]");
        QCOMPARE(rowWith(report["schedulerPlugins"], "rescheduling")["targetThresholds"]["cpu"], 85);
        VERIFY_CONTAINS(runBatchscope({"doctor", "--kubeconfig", cluster.file}).out,
                        "refuse new pods on nodes above 50% CPU or 70% memory");

        OpenWindow ui({cluster.file});
        ui.goTo("Nodes");
        QVERIFY(ui.click("Volcano's plugins"));
        EVENTUALLY(ui.text("plugin").contains("it would close 1 node: busy."));
        EVENTUALLY(ui.column("Closed by") == (QStringList{"usage", ""}));

        cluster.server.setFault([](const SeenRequest &request) {
            return request.path.startsWith("/apis/metrics.k8s.io/v1beta1/nodes") ? std::optional(Answer{503})
                                                                                 : std::nullopt;
        });
        const QJsonValue blind = cluster.report();
        VERIFY_CONTAINS(blind["schedulerPlugins"][0]["message"].toString(), "Volcano does not read that API");
        QVERIFY(rowWith(blind["nodes"], "busy")["closedBy"].isNull());
    }
};

BATCHSCOPE_TEST_MAIN(TestLoadPlugins)
#include "tst_loadplugins.moc"
