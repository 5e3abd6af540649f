#include "models/kubeconfig/kubeconfig.h"
#include "tests/fixtures/followed.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/serving.h"
#include "tests/fixtures/standins.h"

#include <httplib.h>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr auto trainingLabels = "control-plane: kubeflow-training-operator";
constexpr auto prometheusUrl = "http://127.0.0.1:9090";

QString counters(int created, int failed)
{
    return u"training_operator_jobs_created_total{framework=\"tensorflow\",job_namespace=\"speech\"} %1\n"
           "training_operator_jobs_failed_total{framework=\"tensorflow\",job_namespace=\"speech\"} %2"_s
               .arg(created)
               .arg(failed);
}

Context contextIn(const QString &file)
{
    return loadKubeconfig({{file}}).contexts.at(0);
}

bool isScrapedAgain(const StandInOperator &target, int times = 3)
{
    const int before = target.scrapes();
    return eventually([&] { return target.scrapes() >= before + times; });
}

double askPrometheus(const QString &query)
{
    const QByteArray answer =
        download(prometheusUrl + u"/api/v1/query?query="_s + QUrl::toPercentEncoding(query));
    return QJsonDocument::fromJson(answer)["data"]["result"][0]["value"][1].toString("-1").toDouble();
}

std::unique_ptr<Daemon> startPrometheus(const QString &folder, const QString &scrapeConfigs)
{
    const QString config = writeFile(
        "prometheus.yaml",
        QString("{global: {scrape_interval: 500ms}, scrape_configs: [" + scrapeConfigs + "]}").toUtf8());
    auto daemon = std::make_unique<Daemon>(
        "prometheus", QStringList{"--config.file", config, "--storage.tsdb.path", pathInHome(folder)});
    if (!eventually([] { return askPrometheus("vector(1)") == 1; }))
        abandon("Prometheus did not start: " + daemon->log());
    return daemon;
}

/// Three hours, up to ten minutes ago. Each minute, one job is created; an hour ago the operator restarted
/// and recounted.
void backfill(const QString &folder)
{
    const qint64 end = QDateTime::currentSecsSinceEpoch() / 300 * 300 - 600;
    const QString labels = "job=\"o\",instance=\"i\"";
    const QList<std::pair<QString, std::function<qint64(qint64)>>> series{
        {"tf_operator_jobs_created{" + labels + '}',
         [](qint64 minute) { return minute < 120 ? 500 + minute : 400 + minute; }},
        {"process_start_time_seconds{" + labels + '}', [](qint64 minute) { return minute < 120 ? 1 : 2000; }},
        {"batchscope_jobs_failed_total{context=\"admin\",resource=\"jobs.batch\",job_namespace=\"a\"}",
         [](qint64 minute) { return minute * 2; }},
        {"batchscope_jobs_failed_total{context=\"other\",resource=\"jobs.batch\",job_namespace=\"a\"}",
         [](qint64 minute) { return minute * 50; }},
        {"wait_bucket{le=\"1\"}", [](qint64 minute) { return minute; }},
        {"wait_bucket{le=\"3\"}", [](qint64 minute) { return minute * 5; }},
        {"wait_bucket{le=\"+Inf\"}", [](qint64 minute) { return minute * 5; }}};
    QString text;
    for (const auto &[name, value] : series) {
        for (qint64 minute = 0; minute <= 180; ++minute)
            text += u"%1 %2 %3\n"_s.arg(name).arg(value(minute)).arg(end - (180 - minute) * 60);
    }
    mustRun("promtool", {"tsdb", "create-blocks-from", "openmetrics",
                         writeFile("past.txt", text.toUtf8() + "# EOF\n"), pathInHome(folder)});
}

double overallOf(const SeriesSet &set)
{
    return set.series.size() == 1 ? set.series.front().overall : -1;
}

} // namespace

class TestScraping : public QObject
{
    Q_OBJECT

    ControlPlane m_cluster;
    StandInKubelet m_kubelet{m_cluster};

private slots:
    void cleanup()
    {
        m_cluster.kubectl({"delete", "pods", "--all", "-A", "--force", "--grace-period=0"});
        resetHome();
    }

    void operatorsAreFoundAndChartedAcrossARestart()
    {
        StandInOperator training;
        StandInOperator old;
        StandInOperator trainer(issueForServer(makeAuthority("unknown"), "trainer"));
        training.setPage(counters(40, 5));
        old.setPage("pytorch_operator_jobs_created 7");
        m_cluster.kubectl({"create", "namespace", "anywhere"});
        training.createPod(m_cluster, "anywhere/training", trainingLabels);
        old.createPod(m_cluster, "default/old", "name: pytorch-operator");
        trainer.createPod(m_cluster, "default/trainer",
                          "app.kubernetes.io/name: trainer, app.kubernetes.io/component: manager");

        const Outcome report = runBatchscope(
            {"report", "-o", "json", "--strict", "--kubeconfig", m_cluster.kubeconfigOf("admin")});
        QCOMPARE(report.err, QString());
        QCOMPARE(report.cluster()["counters"],
                 yaml("x: [{resource: pytorchjobs.kubeflow.org, namespace: null, event: created, total: 7},"
                      "{resource: tfjobs.kubeflow.org, namespace: speech, event: created, total: 40},"
                      "{resource: tfjobs.kubeflow.org, namespace: speech, event: failed, total: 5}]")["x"]);
        QCOMPARE(rowWith(report.cluster()["sources"], "metrics/trainer")["state"], "ok");
        QCOMPARE(training.lastAuthorization(), QString());

        OpenWindow ui({m_cluster.kubeconfigOf("admin")});
        ui.goTo("Activity");
        QVERIFY(isScrapedAgain(training));
        training.setPage(counters(43, 6));
        QVERIFY(isScrapedAgain(training));
        training.restart({});
        QVERIFY(isScrapedAgain(training));
        training.setPage(counters(38, 2));
        QVERIFY(isScrapedAgain(training));
        training.setPage(counters(40, 2));
        const auto byOperator = [&] {
            QStringList counts;
            for (const QString &event : jobEventNames())
                counts += ui.column("Operator: " + event);
            return counts;
        };
        QTRY_COMPARE_WITH_TIMEOUT(byOperator(), (QStringList{"5", "0", "0", "3", "0"}), patienceMs);
    }

    void kueueIsReachedThroughATunnelWithAShippedRole()
    {
        StandInOperator kueue(issueForServer(makeAuthority("self"), "kueue"));
        kueue.setPage(QString("# filler\n").repeated(50'000) +
                      "kueue_pending_workloads{replica_role=\"leader\"} 4");
        m_cluster.kubectl({"create", "namespace", "kueue-system"});
        kueue.createPod(m_cluster, "kueue-system/kueue",
                        "app.kubernetes.io/name: kueue, control-plane: controller-manager");
        for (const char *file : {"clusterrole", "kueue-metrics-reader", "optional-port-forward-role"})
            m_cluster.kubectl({"apply", "-n", "kueue-system", "-f", u"packaging/rbac/%1.yaml"_s.arg(file)});
        m_cluster.kubectl(
            {"create", "clusterrolebinding", "alice", "--clusterrole=batchscope", "--user=alice"});
        const KeyPair alice = issue(m_cluster.authority(), {"alice", "/CN=alice"});
        const QString file = writeFile(
            "alice.yaml",
            kubeconfig(m_cluster.cluster("https://127.0.0.2:6443") + ", tls-server-name: api.internal.test",
                       u"client-certificate: %1, client-key: %2"_s.arg(alice.certificate, alice.key)));

        const Outcome unset = runBatchscope({"doctor", "--strict", "--kubeconfig", file});
        QCOMPARE(unset.status, 0);
        VERIFY_CONTAINS(unset.out, "kueue-metrics-reader.yaml");

        MonitorOptions options = quickOptions();
        options.settings.kueueServiceAccount = "batchscope-metrics";
        Followed followed(contextIn(file), options);
        const auto allow = [this](const QString &role) {
            m_cluster.kubectl({"create", "rolebinding", role, "-n", "kueue-system",
                               "--role=batchscope-" + role, "--user=alice"});
        };
        EVENTUALLY(followed->source("metrics/kueue").detail.contains("No token was issued"));
        allow("metrics-token");
        EVENTUALLY(followed->source("metrics/kueue").detail.contains("port-forward failed"));
        QCOMPARE(followed.stateOf("metrics/kueue"), SourceState::Forbidden);
        allow("port-forward");
        EVENTUALLY(describeTotals(followed.query({"kueue_pending_workloads"})) == QStringList{"4"});

        const QString token = kueue.lastAuthorization().section(' ', 1);
        const QString asPod = writeFile("token.yaml", kubeconfig(m_cluster.cluster(), "token: " + token));
        QCOMPARE(run("kubectl", {"--kubeconfig", asPod, "auth", "can-i", "get", "/metrics"}).status, 0);
        QCOMPARE(run("kubectl", {"--kubeconfig", asPod, "auth", "can-i", "list", "pods"}).status, 1);
        QCOMPARE(ourFilesContaining(token.toUtf8()), QStringList());

        QVERIFY(Settings().changeContext("test", [&](ContextSettings &all) { all = options.settings; }));
        // The stand-in kubelet needs this thread's event loop meanwhile.
        const Serving serving({"-v", "--kubeconfig", file});
        EVENTUALLY(serving.log().contains("(from the pod)"));
        const QString log = serving.log();
        VERIFY_CONTAINS(log, "/serviceaccounts/batchscope-metrics/token 201 in");
        VERIFY_CONTAINS(log, u"/portforward?ports=%1 200 (from the pod) in"_s.arg(kueue.port()));
        // All of the server's tokens begin with the same header.
        QVERIFY(!log.contains(token.section('.', 0, 0)));
    }

    void increasesAgreeWithPrometheusWhichAlsoAcceptsServe()
    {
        StandInOperator training;
        training.setPage(counters(0, 100));
        training.createPod(m_cluster, "default/training", trainingLabels);
        m_cluster.createJob("default/job");
        const Serving serving(
            {"--kubeconfig",
             writeFile("odd.yaml", kubeconfig(m_cluster.cluster(), "token: " + ControlPlane::tokenOf("admin"),
                                              "a\\\\b\\\"c"))});
        const auto prometheus =
            startPrometheus("live", u"{job_name: all, static_configs: [{targets: ['%1:%2', '%3']}]}"_s
                                        .arg(StandInOperator::podIp)
                                        .arg(training.port())
                                        .arg(QUrl(serving.url()).authority()));
        Followed followed(contextIn(m_cluster.kubeconfigOf("admin")));
        const QString series = "training_operator_jobs_failed_total";
        EVENTUALLY(followed->metrics.contains(series) &&
                   askPrometheus("count_over_time(" + series + "[5m])") >= 4);

        for (const int value : {104, 115, 3, 20, 21}) {
            if (value == 3)
                training.restart(counters(0, value));
            training.setPage(counters(0, value));
            EVENTUALLY(askPrometheus(series) == value && followed->counters.rows.size() == 2 &&
                       followed->counters.rows.back().total == value);
        }
        QTRY_COMPARE_WITH_TIMEOUT(describeTotals(followed.query(increaseOf(series))), QStringList{"36"},
                                  patienceMs);
        // It extrapolates by up to half a scrape before the first sample, and a whole one after the last.
        const double samples = askPrometheus("count_over_time(" + series + "[5m])");
        const double theirs = askPrometheus("increase(" + series + "[5m])");
        QVERIFY2(theirs >= 36 && theirs <= 36 * (samples + 1) / (samples - 1),
                 qPrintable(QString::number(theirs)));

        EVENTUALLY(askPrometheus("sum(batchscope_jobs{context='a\\\\b\"c', state='pending'})") == 1);
        const Outcome check = run("promtool", {"check", "metrics"}, {}, download(serving.url()));
        QVERIFY2(check.status == 0, qPrintable(check.err));
    }

    void aPodsRedirectIsFollowedOnlyWithinThatPod()
    {
        std::atomic_bool leadsAway = false;
        const TestServer pod(
            [&](const httplib::Request &request, httplib::Response &response) {
                if (request.path == "/metrics/")
                    response.set_content(counters(7, 0).toStdString(), "text/plain");
                else
                    response.set_redirect(leadsAway ? "/../../../../../../../metrics" : "/metrics/", 307);
            },
            {}, {StandInOperator::podIp});
        m_cluster.create(
            "v1", "Pod",
            object(
                "default/training",
                u"spec: {nodeName: node, containers: [{name: c, image: i, ports: [{name: metrics, containerPort: %1}]}]}, status: {phase: Running, podIP: %2}"_s
                    .arg(pod.url()->port())
                    .arg(StandInOperator::podIp),
                u"labels: {%1}"_s.arg(trainingLabels)));
        const auto report = [this] {
            return runBatchscope({"report", "-o", "json", "--kubeconfig", m_cluster.kubeconfigOf("admin")})
                .cluster();
        };
        QCOMPARE(report()["counters"][0]["total"], 7);
        leadsAway = true;
        VERIFY_CONTAINS(rowWith(report()["sources"], "metrics/training-operator")["detail"].toString(),
                        "not followed");
    }

    void chartsReadTheirRangesFromPrometheus_data()
    {
        QTest::addColumn<QString>("address");
        QTest::newRow("URL") << prometheusUrl;
        QTest::newRow("Service") << "default/prometheus:9090";
        backfill("past");
        m_cluster.create("v1", "Service", object("default/prometheus", "spec: {ports: [{port: 9090}]}"));
        m_cluster.create("v1", "Endpoints",
                         object("default/prometheus",
                                "subsets: [{ports: [{port: 9090}], addresses: [{ip: 192.0.2.10,"
                                "targetRef: {kind: Pod, namespace: default, name: prometheus}}]}]"));
    }

    void chartsReadTheirRangesFromPrometheus()
    {
        QFETCH(QString, address);
        StandInOperator().createPod(m_cluster, "default/prometheus", {});
        auto prometheus = startPrometheus("past", {});
        MonitorOptions options = quickOptions();
        options.settings.prometheus.address = address;
        Followed followed(contextIn(m_cluster.kubeconfigOf("admin")), options);
        EVENTUALLY(followed.stateOf("prometheus") != SourceState::Loading);
        QCOMPARE(followed.stateOf("prometheus"), SourceState::Ok);

        const SeriesSet failed =
            followed.query(increaseOf("batchscope_jobs_failed_total", {"job_namespace"}), 6h);
        QCOMPARE(failed.origin, "Prometheus");
        QVERIFY2(std::abs(overallOf(failed) - 360) < 6, qPrintable(describeTotals(failed).join(';')));
        QVERIFY(std::abs(failed.recordedShare() - 0.5) < 0.03);

        const SeriesSet created =
            followed.query(increaseOf(metric::reportedByOperators("created"), {"resource"}), 6h);
        QVERIFY2(overallOf(created) > 165 && overallOf(created) <= 182,
                 qPrintable(describeTotals(created).join(';')));
        QCOMPARE(created.series.at(0).labels["resource"], "tfjobs.kubeflow.org");
        QVERIFY(std::abs(overallOf(followed.query({"wait", SeriesQuery::Mode::Quantile, 0.6, true}, 6h)) -
                         2) < 0.02);

        prometheus.reset();
        const SeriesSet local = followed.query(increaseOf("batchscope_jobs_failed_total"), 6h);
        VERIFY_CONTAINS(local.problem.value_or(Error()).message, "this is local history");
    }
};

BATCHSCOPE_TEST_MAIN(TestScraping)
#include "tst_scraping.moc"
