#include "models/history/historyplace.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/serving.h"
#include "tests/fixtures/testing.h"

#include <QDialog>
#include <QHostAddress>
#include <QLineEdit>
#include <QTableView>
#include <QTcpServer>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr auto arn = "arn:aws:eks:eu-west-1:123456789012:cluster/workers";

} // namespace

/// Two real clusters: a MultiKueue manager, and a worker that two contexts lead to. A third is dead.
class TestFleet : public QObject
{
    Q_OBJECT

    void addContext(const QString &name, const QString &cluster,
                    const QString &user = "token: " + ControlPlane::tokenOf("admin"))
    {
        m_files.append(writeFile(u"context-%1.yaml"_s.arg(m_files.size()), kubeconfig(cluster, user, name)));
        qputenv("KUBECONFIG", m_files.join(':').toUtf8());
    }

    static QString addQueued(const ControlPlane &cluster, const QString &name, const QString &spec,
                             const QString &labels, const QString &status)
    {
        QString uid = cluster.createJob("default/" + name, spec, {},
                                        "labels: {kueue.x-k8s.io/queue-name: main, " + labels + '}');
        cluster.create(
            "kueue.x-k8s.io/v1beta2", "Workload",
            object("default/" + name, "spec: {queueName: main}, " + status, ownedBy("batch/v1", "Job", uid)));
        return uid;
    }

    ControlPlane m_manager;
    ControlPlane m_worker{1};
    QStringList m_files;

private slots:
    void initTestCase()
    {
        m_manager.installKueue("kueue", {"batch/job", "ray.io/rayjob"});
        m_worker.installKueue("kueue", {"batch/job"});
        const QString handedOn = "managedBy: kueue.x-k8s.io/multikueue";
        addQueued(m_manager, "dispatched", handedOn, {}, conditions({"Admitted"}));
        addQueued(m_manager, "waiting", handedOn + ", suspend: true", {}, {});
        const QString copy =
            addQueued(m_worker, "dispatched", {}, "kueue.x-k8s.io/multikueue-origin: multikueue",
                      conditions({"Admitted"}));
        m_worker.create("v1", "Node", object("gpu", "status: {allocatable: {nvidia.com/gpu: 8}}"));
        m_worker.create(
            "v1", "Pod",
            object("default/pod",
                   podSpec("nvidia.com/gpu: 2", "nodeName: gpu") +
                       u", status: {phase: Running, startTime: '%1'}"_s.arg(toRfc3339(systemNow() - 1h)),
                   ownedBy("batch/v1", "Job", copy)));
        m_worker.createJob("default/stray");

        addContext("manager", m_manager.cluster());
        addContext(arn, m_worker.cluster());
        addContext("workers-by-name", m_worker.cluster("https://localhost:6444"));
        addContext("dead", "server: 'https://127.0.0.1:1'");
    }

    void theReportCountsEachClusterAndJobOnce()
    {
        const Outcome outcome = runBatchscope({"report", "--all-contexts", "-o", "json"});
        QCOMPARE(outcome.status, 0);
        const QJsonValue fleet = outcome.json()["fleet"];
        QCOMPARE(fleet["clusters"], 3);
        QCOMPARE(fleet["answered"], 2);
        QCOMPARE(fleet["jobs"], yaml("{queued: 1, suspended: 0, pending: 1, running: 1, restarting: 0, "
                                     "succeeded: 0, failed: 0, unknown: 0}"));
        QCOMPARE(fleet["freeGpus"], 6);
        QCOMPARE(fleet["findings"], 1);

        QStringList matrix;
        for (const QJsonValue member : fleet["members"].toArray()) {
            QStringList cells{member["contexts"].toVariant().toStringList().join('+').section('/', -1)};
            for (const QJsonValue cell : member["integrations"].toArray())
                cells.append(cell["enabled"].isNull()  ? "?"
                             : cell["enabled"] == true ? QString::number(cell["managedJobs"].toInt())
                                                       : "off");
            matrix.append(cells.join(' '));
        }
        QCOMPARE(matrix, (QStringList{"workers+workers-by-name 1 off", "dead ? ?", "manager 1 0"}));
        QCOMPARE(outcome.json()["clusters"].toArray().size(), 3);
        const QJsonValue manager = rowWith(outcome.json()["clusters"], "manager", "context");
        QCOMPARE(manager["jobs"].toArray().size(), 1);
        QCOMPARE(rowWith(manager["frameworks"], "Job")["jobs"]["pending"], 0);
        QCOMPARE(manager["kueueVersion"], "v0.19.2");

        VERIFY_CONTAINS(runBatchscope({"report", "--all-contexts"}).out, "2 of 3 clusters");
        QCOMPARE(runBatchscope({"report", "--all-contexts", "--strict"}).status, 1);
        QCOMPARE(runBatchscope({"report", "-o", "json", "--context", arn, "--context", "workers-by-name"})
                     .json()["clusters"]
                     .toArray()
                     .size(),
                 2);
    }

    void aNarrowRoleLeavesTheHistoryToAWiderOne()
    {
        const QString narrow = m_manager.kubeconfigOf("alice");
        const auto coverage = [&] {
            return runBatchscope({"usage", "--kubeconfig", narrow, "--since", "1h", "-o", "json"})
                .json()["clusters"][0]["coveragePercent"]
                .toDouble();
        };
        const Serving first({"--kubeconfig", narrow, "--interval", "1s"});
        EVENTUALLY(!QDir(historyFolder()).entryList({"*.sqlite"}).isEmpty());
        QCOMPARE(coverage(), 0);
        const Serving second({"--context", "manager", "--interval", "1s"});
        EVENTUALLY(coverage() > 0);
    }

    void serveRecordsEveryClusterOnce()
    {
        {
            const Serving serving({"--all-contexts", "--interval", "1s"});
            EVENTUALLY(serving.valueOf("batchscope_source_up", {{"source", "server"}}) == 2 &&
                       serving.valueOf("batchscope_jobs") == 3);
            EVENTUALLY(serving.valueOf("batchscope_source_up", {{"context", "dead"}, {"source", "server"}}) ==
                       0);
            EVENTUALLY(
                runBatchscope({"usage", "--all-contexts", "--since", "1d"}).out.contains("2 of 3 clusters"));
        }
        const double hours =
            runBatchscope({"usage", "--all-contexts", "-o", "json"}).json()["total"]["gpuHours"].toDouble();
        QVERIFY2(hours > 2 && hours < 3, qPrintable(QString::number(hours)));
        QCOMPARE(runBatchscope({"usage", "--all-contexts", "--strict"}).status, 1);
        QCOMPARE(
            runBatchscope({"serve", "--listen", "0", "--all-contexts", "--strict", "--timeout", "2s"}).status,
            1);
    }

    void serveCountsTheEventsOfAMultiKueueJobOnce()
    {
        const Serving both({"--all-contexts"});
        const Serving workerAlone({"--context", arn});
        EVENTUALLY(both.valueOf("batchscope_jobs") == 3 && workerAlone.valueOf("batchscope_jobs") == 2);
        const QString now = toRfc3339(systemNow() + 1s);
        const QString failed = u"startTime: '%1', conditions: [{type: FailureTarget, status: 'True'}, "
                               "{type: Failed, status: 'True', lastTransitionTime: '%1'}]"_s.arg(now);
        m_manager.createJob("default/brief", "managedBy: kueue.x-k8s.io/multikueue", failed);
        m_worker.createJob("default/brief", {}, failed,
                           "labels: {kueue.x-k8s.io/multikueue-origin: multikueue}");
        EVENTUALLY(workerAlone.valueOf("batchscope_jobs_failed_total") == 1);
        m_worker.kubectl({"delete", "job", "brief"});
        m_manager.kubectl({"delete", "job", "brief"});
        // A copy without an original counts as late as any can, so nothing is still to come after it.
        m_worker.createJob("kube-public/last", {}, {}, "labels: {kueue.x-k8s.io/multikueue-origin: other}");
        m_worker.kubectl({"delete", "job", "last", "-n", "kube-public"});
        EVENTUALLY(both.valueOf("batchscope_jobs_deleted_total", {{"job_namespace", "kube-public"}}) == 1);

        for (const auto &[event, context] :
             {std::pair("created", "manager"), {"deleted", "manager"}, {"failed", arn}}) {
            const QString metric = u"batchscope_jobs_%1_total"_s.arg(event);
            QCOMPARE(both.valueOf(metric, {{"job_namespace", "default"}}), 1);
            QCOMPARE(both.valueOf(metric, {{"job_namespace", "default"}, {"context", context}}), 1);
            EVENTUALLY(workerAlone.valueOf(metric, {{"job_namespace", "default"}}) == 1);
        }
    }

    void theWindowSearchesNamesAndSwitches()
    {
        OpenWindow ui(m_files);
        ui.goTo("Fleet");
        EVENTUALLY(ui.text("count") == "3 jobs in 2 of 3 clusters");
        QTest::keyClicks(ui.visible<QLineEdit>(), "dispatched");
        EVENTUALLY(ui.column("Cluster") == QStringList{"workers (eu-west-1)"});

        QVERIFY(ui.click("Contexts…"));
        const QList<QLineEdit *> fields = ui.visible<QDialog>()->findChildren<QLineEdit *>();
        QTest::keyClicks(fields.at(0), "manager");
        QVERIFY(ui.click("Save"));
        VERIFY_CONTAINS(ui.text("problem"), "already names another");
        fields.at(0)->setText("gpu");
        QTest::keyClicks(fields.at(1), "prod, eu");
        QVERIFY(ui.click("Save"));
        ui.pick("fleetGroup", "prod");
        EVENTUALLY(ui.text("count").endsWith("2 jobs in 1 of 1 cluster") &&
                   ui.column("Cluster") == QStringList{"gpu"});
        QCOMPARE(runBatchscope({"report", "-o", "json", "--group", "eu"}).cluster()["alias"], "gpu");
        QCOMPARE(runBatchscope({"report", "-o", "json", "--context", "gpu"}).cluster()["context"], arn);
        VERIFY_CONTAINS(runBatchscope({"report", "--group", "us"}).err, "Choose one of: eu, prod");

        ui.table()->selectRow(0);
        QTest::keyClick(ui.table(), Qt::Key_Return);
        EVENTUALLY(ui.text("contextButton") == "gpu" && ui.visible("jobDetail"));
        ui.goTo("Usage");
        EVENTUALLY(ui.column("Team") == QStringList{"default"});
    }

    void silentAndSignedOutClustersDelayNoOther()
    {
        // More of each than there are turns, and all before the live ones by name.
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        const QString plugin = writeScript("hang", "exec sleep 100");
        for (int i = 0; i < 5; ++i) {
            addContext(u"a-silent-%1"_s.arg(i),
                       u"server: 'https://127.0.0.1:%1/%2'"_s.arg(silent.serverPort()).arg(i));
            addContext(
                u"a-signed-out-%1"_s.arg(i), u"server: 'https://127.0.0.1:2/%1'"_s.arg(i),
                u"exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: '%1'}"_s.arg(plugin));
        }
        MonitorOptions options{
            .following = Following::Once, .plugin = {.timeout = 1h}, .pacing = {.probeTimeout = 1h}};
        const Workspace workspace{{m_files}};
        FleetReader reader(workspace, options);
        QStringList order;
        connect(&reader, &FleetReader::settled, this,
                [&](const AnalysisPtr &analysis) { order.append(analysis->context.name); });
        reader.read(workspace.loadDirectory().contexts);
        EVENTUALLY(order.size() >= 4);
        order.sort();
        QCOMPARE(order, (QStringList{arn, "dead", "manager", "workers-by-name"}));
    }

    void aPluginRunsOnceForManyRounds()
    {
        const QString plugin = writeScript(
            "counted",
            u"echo run >>%1; echo '%2'"_s.arg(
                pathInHome("runs"),
                toBytes(yaml("{apiVersion: client.authentication.k8s.io/v1beta1, status: {token: " +
                             ControlPlane::tokenOf("admin") + "}}"))));
        const Workspace workspace{{{writeFile(
            "plugin.yaml",
            kubeconfig(
                m_worker.cluster(),
                u"exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: '%1'}"_s.arg(plugin)))}}};
        FleetReader reader(workspace, {.following = Following::Once});
        size_t jobsRead = 0;
        connect(&reader, &FleetReader::settled, this, [&](const AnalysisPtr &analysis) {
            jobsRead += analysis->jobs.rows.size();
            reader.rest("test");
        });
        for (const size_t total : {2, 4, 6}) {
            reader.read(workspace.loadDirectory().contexts);
            EVENTUALLY(jobsRead == total);
        }
        QCOMPARE(contentOf(pathInHome("runs")), "run\n");
    }
};

BATCHSCOPE_TEST_MAIN(TestFleet)
#include "tst_fleet.moc"
