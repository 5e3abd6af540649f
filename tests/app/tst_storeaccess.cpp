#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/keyring.h"
#include "tests/fixtures/openwindow.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>

#include <httplib.h>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Has one GPU's reading for any instant query, and no past.
void answerAsStore(const httplib::Request &request, httplib::Response &response, const QString &fields = {})
{
    const QString result =
        request.path.ends_with("/query")
            ? "{metric: {batchscope_name: DCGM_FI_DEV_GPU_UTIL, Hostname: gpu-0, gpu: '0'}, value: [1, '60']}"
            : "";
    response.set_content(
        toBytes(yaml("{status: success, data: {result: [" + result + "]}, " + fields + "}")).toStdString(),
        "application/json");
}

void useStore(const PrometheusSettings &prometheus)
{
    if (!Settings().changeContext("test", [&](ContextSettings &all) { all.prometheus = prometheus; }))
        abandon("The settings were not saved.");
}

QJsonValue storeIn(const Outcome &report)
{
    return rowWith(report.cluster()["sources"], "prometheus");
}
QJsonValue utilizationIn(const Outcome &report)
{
    return report.cluster()["nodes"][0]["gpu"]["utilization"];
}

} // namespace

class TestStoreAccess : public QObject
{
    Q_OBJECT

    Outcome report() const
    {
        return runBatchscope(
            {"report", "-o", "json", "--strict", "--kubeconfig", m_cluster.context().sourceFile});
    }

    Keyring m_keyring;
    FakeServer m_cluster;

private slots:
    void initTestCase()
    {
        m_cluster.api().put(
            nodesResource(),
            object("gpu-0", "status: {allocatable: {cpu: 8, memory: 8Gi, pods: 9, nvidia.com/gpu: 1}}"));
        m_cluster.api().install(nodeMetricsResource());
        m_cluster.api().put(nodeMetricsResource(), nodeSample("gpu-0", "1", "1Gi"));
    }

    void init() { resetHome(); }

    void everySettingGoesWithEveryQuery()
    {
        const KeyPair authority =
            issue(makeAuthority("root"), {"company", "/CN=company", "basicConstraints=critical,CA:TRUE"});
        const TestServer store(
            [](const httplib::Request &request, httplib::Response &response) {
                const std::string query = request.get_param_value("query");
                const bool isRight =
                    request.path.starts_with("/prometheus/api/v1/") &&
                    request.get_header_value("X-Scope-OrgID") == "a|b" &&
                    request.get_header_value("Authorization") ==
                        "Basic " + QByteArray("reader:open-sesame").toBase64().toStdString() &&
                    request.get_param_value_count("storeMatch[]") == 2 &&
                    query.find("env=\"x\"") != std::string::npos &&
                    query.find("__name__=~") == std::string::npos;
                answerAsStore(request, response);
                response.status = isRight ? 200 : 400;
            },
            issueForServer(authority, "store"));
        PrometheusSettings settings{.address = store.url()->toString() +
                                               "/prometheus/?storeMatch[]={a=\"1\"}&storeMatch[]={a=\"2\"}",
                                    .tokenCommand = "echo open-sesame",
                                    .selector = "env=\"x\"",
                                    .headers = {{"X-Scope-OrgID", "a|b"}},
                                    .username = "reader",
                                    .caFile = authority.certificate};
        useStore(settings);
        const Outcome trusted = report();
        QCOMPARE(trusted.err, QString());
        QCOMPARE(trusted.status, 0);
        QCOMPARE(utilizationIn(trusted), 60);

        settings.caFile.clear();
        useStore(settings);
        const Outcome untrusted = report();
        VERIFY_CONTAINS(storeIn(untrusted)["detail"].toString(), "is not trusted");
        QVERIFY(utilizationIn(untrusted).isNull());
    }

    void settingsThatAreUnsafeOrWrongSendNothing()
    {
        std::atomic_int requests = 0;
        const HttpServer store([&](const httplib::Request &, httplib::Response &) { ++requests; });
        const QString url = store.url()->toString();
        const QList<std::pair<PrometheusSettings, QString>> cases{
            {{.address = url, .headers = {{"authorization", "Bearer s3cr3t"}}}, "hold no secret"},
            {{.address = url, .headers = {{"Cookie", "s3cr3t"}}}, "hold no secret"},
            {{.address = "m/p:1", .headers = {{"Impersonate-User", "admin"}}}, "hold no secret"},
            {{.address = url, .headers = {{"X-A", "1\r\nCookie: s3cr3t"}}}, "one line"},
            {{.address = url, .selector = "cluster=prod"}, "in quotes"},
            {{.address = url, .caFile = "gone.pem"}, "gone.pem does not exist"},
            {{.address = "m/p:1", .username = "reader"}, "by its URL"}};
        for (const auto &[settings, cause] : cases) {
            useStore(settings);
            const Outcome outcome = report();
            VERIFY_CONTAINS(outcome.err, cause);
            QCOMPARE(outcome.status, 1);
            QVERIFY(!(outcome.out + outcome.err).contains("s3cr3t"));
        }
        QCOMPARE(requests, 0);
    }

    void anIncompleteAnswerIsUsedAndMarked_data()
    {
        QTest::addColumn<QString>("state");
        QTest::addColumn<QString>("detail");
        QTest::newRow("warnings: ['store-1 refused printed-token']")
            << "partial" << "store-1 refused [hidden]";
        QTest::newRow("isPartial: true") << "partial" << "incomplete";
        QTest::newRow("isPartial: false, infos: [a], warnings: ['PromQL info: no counter']")
            << "ok" << "this cluster's only node";
    }

    void anIncompleteAnswerIsUsedAndMarked()
    {
        QFETCH(QString, state);
        QFETCH(QString, detail);
        const QString fields = QTest::currentDataTag();
        const HttpServer store([=](const httplib::Request &request, httplib::Response &response) {
            answerAsStore(request, response, fields);
        });
        useStore({store.url()->toString(), "echo printed-token"});
        const Outcome outcome = report();
        QCOMPARE(utilizationIn(outcome), 60);
        QCOMPARE(storeIn(outcome)["state"], state);
        QCOMPARE(rowWith(outcome.cluster()["sources"], "dcgm-exporter")["state"], state);
        VERIFY_CONTAINS(storeIn(outcome)["detail"].toString(), detail);
        QCOMPARE(outcome.status, state == "ok" ? 0 : 1);
    }

    void oneFailingQueryFailsTheSource()
    {
        std::atomic<const char *> failing = "max by";
        const HttpServer store([&](const httplib::Request &request, httplib::Response &response) {
            answerAsStore(request, response);
            if (request.get_param_value("query").starts_with(failing.load())) {
                response.status = 422;
                response.set_content(
                    toBytes({{"status", "error"}, {"error", "the block is corrupt"}}).toStdString(),
                    "application/json");
            }
        });
        useStore({store.url()->toString()});
        const Outcome outcome = report();
        QCOMPARE(storeIn(outcome)["state"], "unavailable");
        VERIFY_CONTAINS(outcome.err,
                        "prometheus is unavailable. The server answered 422: the block is corrupt.");
        QCOMPARE(outcome.status, 1);

        failing = "sum by";
        const Outcome chart =
            runBatchscope({"export", "jobs-failed", "--strict", "--file", pathInHome("a.csv"), "--kubeconfig",
                           m_cluster.context().sourceFile});
        VERIFY_CONTAINS(chart.err, "the block is corrupt");
        QCOMPARE(chart.status, 1);
    }

    void aTokenCommandRunsAgain_data()
    {
        QTest::addColumn<int>("refusal");
        QTest::newRow("exit 1") << 401;
        QTest::newRow("echo refused") << 401;
        QTest::newRow("echo forbidden") << 403;
    }

    void aTokenCommandRunsAgain()
    {
        QFETCH(int, refusal);
        const HttpServer store([=](const httplib::Request &request, httplib::Response &response) {
            answerAsStore(request, response);
            response.status = request.get_header_value("Authorization") == "Bearer fresh" ? 200 : refusal;
        });
        MonitorOptions options = quickOptions();
        const QString token = writeFile("token", {});
        options.settings.prometheus = {store.url()->toString(),
                                       "grep . " + token + " || " + QTest::currentDataTag()};
        const Followed followed(m_cluster.context(), options);
        EVENTUALLY(followed->source("prometheus").hasFailed());
        writeFile("token", "fresh");
        EVENTUALLY(followed.stateOf("prometheus") == SourceState::Ok);
    }

    void aTokenFollowsARedirectOnlyWithinItsOrigin()
    {
        std::atomic_int strayed = 0;
        const HttpServer elsewhere([&](const httplib::Request &, httplib::Response &) { ++strayed; });
        const HttpServer store([&](const httplib::Request &request, httplib::Response &response) {
            if (request.path.starts_with("/moved/"))
                response.set_redirect(request.target.substr(6), 308);
            else if (request.path.starts_with("/away/"))
                response.set_redirect(elsewhere.url()->toString().toStdString() + "/login?state=s3cr3t");
            else if (request.has_header("Authorization"))
                answerAsStore(request, response);
        });
        useStore({store.url()->toString() + "/moved", "echo token"});
        QCOMPARE(utilizationIn(report()), 60);
        useStore({store.url()->toString() + "/away", "echo token"});
        VERIFY_CONTAINS(report().err, "redirect to " + elsewhere.url()->toString() + "/login, which");
        QCOMPARE(strayed, 0);
    }

    void aMetricsUrlIsFollowedUpToALimit()
    {
        const HttpServer other([](const httplib::Request &, httplib::Response &response) {
            response.set_content("requests_total 7\n", "text/plain");
        });
        const HttpServer site([&](const httplib::Request &request, httplib::Response &response) {
            const std::map<std::string, std::string> targets{
                {"/metrics", "/metrics/"},
                {"/metrics/", other.url()->toString().toStdString() + "/page"},
                {"/loop", "/loop"},
                {"/file", "file:///etc/hostname"}};
            response.set_redirect(targets.at(request.path), 307);
        });
        const auto read = [&](const QString &path) {
            return runBatchscope({"metrics", site.url()->toString() + path, "-o", "json"});
        };
        QCOMPARE(read("/metrics").json()[0]["value"], 7);
        VERIFY_CONTAINS(read("/loop").err, "limit of 10");
        VERIFY_CONTAINS(read("/file").err, "not followed");
    }

    void aServiceIsOfferedTestedAndSaved()
    {
        FakeServer cluster;
        cluster.api().put(nodesResource(), object("gpu-0"));
        cluster.api().put(servicesResource(),
                          object("monitoring/mimir-query-frontend", "spec: {ports: [{port: 8080}]}"));
        const QString address = "monitoring/mimir-query-frontend:8080/prometheus";
        cluster.setFault([](const SeenRequest &request) -> std::optional<Answer> {
            if (!request.path.contains("/services/mimir-query-frontend:8080/proxy/prometheus/api/v1/"))
                return std::nullopt;
            if (request.headers.value("X-Scope-OrgID") != "ml")
                return Answer{401, "no org id"};
            return Answer{
                200, toBytes(yaml("{status: success, data: {result: [{metric: {node: gpu-0, cluster: a}, "
                                  "value: [1, '1']}, {metric: {node: x, cluster: b}, value: [1, '1']}]}}"))};
        });
        VERIFY_CONTAINS(runBatchscope({"doctor", "--kubeconfig", cluster.context().sourceFile}).out, address);

        OpenWindow ui({cluster.context().sourceFile});
        ui.goTo("Sources");
        EVENTUALLY(ui.session().analysis() && !ui.session().analysis()->storeAddresses.isEmpty());
        QVERIFY(ui.click("Prometheus…"));
        ui.pick("prometheusServices", address);
        QVERIFY(ui.click("Test"));
        EVENTUALLY(ui.text("storeTest").contains("401: no org id"));
        ui.visible<QPlainTextEdit>("prometheusHeaders")->setPlainText("X-Scope-OrgID: ml\n");
        QCOMPARE(ui.text("storeTest"), QString());
        QVERIFY(ui.click("Test"));
        EVENTUALLY(ui.text("storeTest").contains("narrowed to cluster=\"a\""));
        QVERIFY(Settings().forContext("test")->prometheus.address.isEmpty());
        QVERIFY(ui.click("Save"));
        QCOMPARE(Settings().forContext("test")->prometheus,
                 (PrometheusSettings{.address = address, .headers = {{"X-Scope-OrgID", "ml"}}}));
        QCOMPARE(Settings().mistakes(), QStringList());
        EVENTUALLY(ui.session().analysis() &&
                   ui.session().analysis()->source("prometheus").state == SourceState::Ok);
    }

    void theScopeOutlastsAGapAndEndsWithATwin()
    {
        std::atomic<const char *> clusters = "prod";
        std::atomic_int asked = 0;
        const HttpServer store([&](const httplib::Request &request, httplib::Response &response) {
            QStringList series;
            for (const QString &name : QString(clusters.load()).split(' ', Qt::SkipEmptyParts))
                series.append("{metric: {node: gpu-0, cluster: " + name + "}, value: [1, '1']}");
            asked += request.get_param_value("query").find("kube_node_info") != std::string::npos ? 1 : 0;
            response.set_content(
                toBytes(yaml("{status: success, data: {result: [" + series.join(", ") + "]}}")).toStdString(),
                "application/json");
        });
        MonitorOptions options = quickOptions();
        options.settings.prometheus = {store.url()->toString()};
        const Followed followed(m_cluster.context(), options);
        EVENTUALLY(followed->source("prometheus").detail.contains("prod|"));
        clusters = "";
        const int before = asked;
        EVENTUALLY(asked > before + 3);
        VERIFY_CONTAINS(followed->source("prometheus").detail, "prod|");
        clusters = "prod twin";
        EVENTUALLY(followed.stateOf("prometheus") == SourceState::Unavailable);
        clusters = "prod";
        EVENTUALLY(followed.stateOf("prometheus") == SourceState::Ok);
    }

    void aSelectorThatPicksNoNodeSaysSo()
    {
        const HttpServer store([](const httplib::Request &, httplib::Response &response) {
            response.set_content(toBytes({{"status", "success"}}).toStdString(), "application/json");
        });
        useStore({.address = store.url()->toString(), .selector = "cluster=\"prdo\""});
        VERIFY_CONTAINS(storeIn(report())["detail"].toString(), "None of this cluster's nodes was found");
    }
};

BATCHSCOPE_TEST_MAIN(TestStoreAccess)
#include "tst_storeaccess.moc"
