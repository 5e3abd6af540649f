#include "tests/fixtures/busycluster.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/followed.h"
#include "tests/fixtures/serving.h"

#include <QDir>
#include <QRegularExpression>

#include <filesystem>

using namespace batchscope;
using namespace batchscope::test;

namespace {

QSet<QString> metricsNamedIn(const QByteArray &text)
{
    QSet<QString> names;
    for (const QRegularExpressionMatch &match :
         QRegularExpression("batchscope_[a-z_]*[a-z]\\b").globalMatch(QString(text)))
        names.insert(match.captured());
    return names;
}

/// Replaces the file in one step, as the kubelet does.
void mountToken(const QString &token)
{
    std::filesystem::rename(writeFile("next-token", token.trimmed().toUtf8()).toStdString(),
                            pathInHome("mounted/token").toStdString());
}

} // namespace

class TestExporter : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void queuesJobsGpusAndLoadAreExported()
    {
        BusyCluster cluster;
        const Serving serving({"--kubeconfig", cluster.files().first()});
        const auto ofQueue = [&](const QString &metric, int queue, Labels labels = {}) {
            labels.insert({{"scheduler", "kueue"}, {"queue", BusyCluster::queue(queue)}});
            return serving.valueOf("batchscope_queue_" + metric, labels);
        };
        EVENTUALLY(ofQueue("longest_wait_seconds", 0) >= 4 * 3600 &&
                   serving.valueOf("batchscope_pool_nodes", {{"load", "hot"}}) == 1 &&
                   serving.valueOf("batchscope_gpus", {{"state", "held"}}) == 8);
        QCOMPARE(ofQueue("quota", 0, {{"flavor", "h100"}, {"resource", "nvidia.com/gpu"}}), 8);
        QCOMPARE(
            (QList{ofQueue("quota", 1), ofQueue("used", 1), ofQueue("borrowed", 1), ofQueue("active", 1)}),
            (QList<double>{0, 8, 8, 1}));
        QCOMPARE(ofQueue("jobs", 0, {{"state", "pending"}}), 1);
        QCOMPARE(serving.valueOf("batchscope_waiting_jobs"), 1);
        QCOMPARE(serving.valueOf("batchscope_waiting_jobs", {{"reason", "insufficient-quota"}}), 1);
        QCOMPARE(serving.valueOf("batchscope_gpus", {{"state", "unavailable"}}), 16);
        QCOMPARE(serving.valueOf("batchscope_gpus", {{"state", "free"}}), 72);
        QCOMPARE(serving.valueOf("batchscope_pool_allocatable", {{"resource", "cpu"}}), 120);
        QCOMPARE(serving.valueOf("batchscope_pool_used_ratio", {{"resource", "cpu"}}), 19.0 / 110);
        QCOMPARE(serving.valueOf("batchscope_pool_nodes", {{"load", "unknown"}}), 1);
        QCOMPARE(serving.valueOf("batchscope_hot_node_used_ratio",
                                 {{"node_name", BusyCluster::node(2)}, {"resource", "cpu"}}),
                 0.9);
        // No exporter reads the GPUs, so how many are idle is unknown.
        QCOMPARE(serving.valueOf("batchscope_gpus_idle"), -1);
        const QByteArray page = download(serving.url());
        QVERIFY(!page.contains(BusyCluster::starved().toUtf8()));
        const Outcome check = run("promtool", {"check", "metrics"}, {}, page);
        QVERIFY2(check.status == 0, qPrintable(check.err));

        cluster.setFault([](const SeenRequest &) { return Answer{503}; });
        EVENTUALLY(serving.valueOf("batchscope_source_up", {{"source", "server"}}) == 0);
        for (const char *name : {"batchscope_queue_quota", "batchscope_waiting_jobs", "batchscope_gpus",
                                 "batchscope_pool_nodes"})
            QCOMPARE(serving.valueOf(name), -1);
    }

    void seriesBeyondTheLimitAreCounted()
    {
        const BusyCluster cluster({.queues = 2600, .teams = 3, .nodes = 3});
        const Serving serving({"--kubeconfig", cluster.files().first()});
        EVENTUALLY(serving.valueOf("batchscope_series_left_out", {{"metric", "batchscope_queue_jobs"}}) ==
                   200);
        QCOMPARE(download(serving.url()).count("\nbatchscope_queue_jobs{"), 5000);
    }

    void theAlertsFireAndNameOnlyWhatIsExported()
    {
        const Outcome outcome = run("promtool", {"test", "rules", "tests/packaging/alerts.yaml"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.out + outcome.err));
        const QByteArray rules = contentOf(QDir().absoluteFilePath("packaging/exporter/alerts.yaml"));
        QVERIFY(rules.contains("alert: "));
        const QByteArray cases = contentOf(QDir().absoluteFilePath("tests/packaging/alerts.yaml"));
        for (const QRegularExpressionMatch &alert :
             QRegularExpression("alert: (\\w+)").globalMatch(QString(rules)))
            VERIFY_CONTAINS(cases, "alertname: " + alert.captured(1));

        const Serving demo({"--demo"});
        const QSet<QString> named =
            metricsNamedIn(rules) + metricsNamedIn(contentOf(QDir().absoluteFilePath("docs/exporter.md")));
        QSet<QString> missing;
        QVERIFY2(eventually([&] {
                     return (missing = named - metricsNamedIn(download(demo.url()))) ==
                            QSet<QString>{"batchscope_series_left_out"};
                 }),
                 qPrintable(missing.values().join(' ')));
    }

    void theDeploymentRunsUnderItsServiceAccount()
    {
        const ControlPlane cluster;
        cluster.create("v1", "Node",
                       object("node", "status: {allocatable: {cpu: 4, memory: 8Gi, pods: 9, nvidia.com/gpu: "
                                      "2}, conditions: [{type: Ready, status: 'True'}]}"));
        // A pod that its namespace would refuse draws a warning.
        cluster.kubectl({"apply", "--warnings-as-errors", "-f", "packaging/rbac/clusterrole.yaml", "-f",
                         "packaging/exporter/deployment.yaml"});
        const auto read = [&](const QString &kind) {
            return QJsonValue(
                QJsonDocument::fromJson(
                    cluster.kubectl({"get", "-n", "batchscope", kind, "batchscope", "-o", "json"}).toUtf8())
                    .object());
        };
        const QJsonValue pod = read("deployment")["spec"]["template"]["spec"];
        const QJsonValue container = pod["containers"][0];
        const auto newToken = [&](const QString &secret) {
            cluster.kubectl({"create", "secret", "generic", secret, "-n", "batchscope"});
            return cluster.kubectl({"create", "token", pod["serviceAccountName"].toString(), "-n",
                                    "batchscope", "--bound-object-kind=Secret",
                                    "--bound-object-name=" + secret});
        };
        writeFile("mounted/ca.crt", contentOf(cluster.authority().certificate));
        writeFile("mounted/namespace", "batchscope");
        mountToken(newToken("first"));
        writeFile("settings/settings.json", read("configmap")["data"]["settings.json"].toString().toUtf8());

        // As the kubelet would, with only the container's variables, and its volumes where it asks for them.
        QStringList command{"env", "-i", "KUBERNETES_SERVICE_HOST=127.0.0.1", "KUBERNETES_SERVICE_PORT=6443"};
        for (const auto &variable : container["env"].toArray())
            command.append(variable.toObject().value("name").toString() + '=' +
                           variable.toObject().value("value").toString());
        command.append(programPath());
        for (const auto &argument : container["args"].toArray())
            command.append(argument.toString());
        const QString mounts =
            u"place() { mount -t tmpfs tmpfs \"$1\"; mkdir -p \"$2\"; [ -z \"$3\" ] || mount --bind -o ro "
            u"\"$3\" \"$2\"; };"
            "place /run /run/secrets/kubernetes.io/serviceaccount %1; place /var/lib %2; place /etc/xdg %3 %4; exec \"$@\""_s
                .arg(pathInHome("mounted"), container["volumeMounts"][0]["mountPath"].toString(),
                     container["volumeMounts"][1]["mountPath"].toString(), pathInHome("settings"));
        const Daemon serve("unshare", QStringList{"--mount", "sh", "-ec", mounts, "sh"} + command);

        const QString url =
            "http://192.0.2.10:" + QString::number(container["ports"][0]["containerPort"].toInt()) +
            "/metrics";
        QVERIFY2(eventually([&] {
                     return download(url).contains(
                         "batchscope_gpus{context=\"in-cluster\",state=\"free\"} 2");
                 }),
                 serve.log());
        EVENTUALLY(download(url).contains("source=\"history\"} 1"));
        QCOMPARE(QString(serve.log()).trimmed().count('\n'), 0);

        // Deleting the Secret revokes the token that is bound to it.
        const QString first = writeFile(
            "first.yaml", kubeconfig(cluster.cluster(), "token: " + contentOf(pathInHome("mounted/token"))));
        mountToken(newToken("second"));
        cluster.kubectl({"delete", "secret", "first", "-n", "batchscope"});
        EVENTUALLY(run("kubectl", {"--kubeconfig", first, "get", "nodes"}).err.contains("Unauthorized"));
        cluster.installKind("jobset.x-k8s.io/v1alpha2", "JobSet");
        QVERIFY2(eventually([&] { return download(url).contains("source=\"jobsets.jobset.x-k8s.io\"} 1"); }),
                 serve.log());
    }
};

BATCHSCOPE_TEST_MAIN(TestExporter)
#include "tst_exporter.moc"
