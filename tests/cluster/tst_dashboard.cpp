#include "models/support/format.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/openwindow.h"

#include <QRandomGenerator>

#include <cmath>

using namespace batchscope;
using namespace batchscope::test;

/// One real cluster, which grows from test to test.
class TestDashboard : public QObject
{
    Q_OBJECT

    QJsonValue report() const
    {
        return runBatchscope({"report", "-o", "json", "--kubeconfig", m_cluster.kubeconfigOf("admin")})
            .cluster();
    }
    Source metricsSource(const OpenWindow &ui) const
    {
        return ui.session().analysis() ? ui.session().analysis()->source(sources::nodeMetrics) : Source();
    }

    ControlPlane m_cluster;

private slots:
    void aBareClusterSaysWhatIsNotInstalled()
    {
        const QJsonValue cluster = report();
        QCOMPARE(cluster["partial"], QJsonArray());
        QCOMPARE(cluster["frameworks"].toArray().size(), 1);
        QCOMPARE(rowWith(cluster["integrations"], "batch/job")["enabled"], false);
        QCOMPARE(rowWith(cluster["sources"], "nodes.metrics.k8s.io")["state"], "absent");
    }

    void jobsAndIntegrationsMatchTheObjects()
    {
        m_cluster.installKueue("team-kueue",
                               {"batch/job", "kubeflow.org/pytorchjob", "kubeflow.org/xgboostjob"});
        const auto add = [this](const QString &version, const QString &kind, const QString &name,
                                const QString &fields) {
            m_cluster.installKind(version, kind);
            return m_cluster.create(version, kind, object("default/" + name, fields));
        };
        const QString held =
            add("kubeflow.org/v1", "PyTorchJob", "held", "spec: {runPolicy: {suspend: true}}");
        m_cluster.create("kueue.x-k8s.io/v1beta2", "Workload",
                         object("default/held", {}, ownedBy("kubeflow.org/v1", "PyTorchJob", held)));
        add("kubeflow.org/v1", "TFJob", "tf", conditions({"Failed"}));
        add("kubeflow.org/v2beta1", "MPIJob", "mpi", conditions({"Succeeded"}));
        add("ray.io/v1", "RayJob", "odd", "status: {jobDeploymentStatus: [1]}");
        add("batch.volcano.sh/v1alpha1", "Job", "volcano", "status: {state: {phase: Restarting}}");
        const QString set = add("jobset.x-k8s.io/v1alpha2", "JobSet", "set", {});
        const QString child =
            m_cluster.createJob("default/child", {}, {}, ownedBy("jobset.x-k8s.io/v1alpha2", "JobSet", set));
        m_cluster.create(
            "v1", "Pod",
            object("default/pod",
                   podSpec("nvidia.com/gpu: 2", "nodeName: node-0") + ", status: {phase: Running}",
                   ownedBy("batch/v1", "Job", child)));
        m_cluster.createJob("default/unplaced", {}, "active: 1");

        const QJsonValue cluster = report();
        QStringList jobs;
        for (const QJsonValue job : cluster["jobs"].toArray())
            jobs.append(job["name"].toString() + ' ' + job["state"].toString());
        QCOMPARE(jobs, (QStringList{"held queued", "mpi succeeded", "odd unknown", "set running", "tf failed",
                                    "unplaced pending", "volcano restarting"}));
        QCOMPARE(cluster["frameworks"].toArray().size(), 7);
        QCOMPARE(rowWith(cluster["frameworks"], "JobSet")["gpus"], 2);
        QCOMPARE(rowWith(cluster["sources"], "rayjobs.ray.io")["unexpectedObjects"], 1);
        for (const char *row :
             {"{name: kubeflow.org/pytorchjob, enabled: true, installed: true, managedJobs: 1, "
              "unmanagedJobs: 0}",
              "{name: kubeflow.org/tfjob, enabled: false, installed: true, managedJobs: 0, unmanagedJobs: 1}",
              "{name: kubeflow.org/xgboostjob, enabled: true, installed: false, managedJobs: 0, "
              "unmanagedJobs: 0}"})
            QCOMPARE(rowWith(cluster["integrations"], yaml(row)["name"].toString()), yaml(row));
    }

    void kueueIsFoundWithoutItsLabels()
    {
        m_cluster.kubectl({"label", "-n", "queueing", "deployment", "--all", "control-plane-"});
        QCOMPARE(rowWith(report()["integrations"], "batch/job")["enabled"], QJsonValue());
        m_cluster.create(
            "apiregistration.k8s.io/v1", "APIService",
            object("v1beta1.visibility.kueue.x-k8s.io",
                   "spec: {group: visibility.kueue.x-k8s.io, version: v1beta1, groupPriorityMinimum: 1,"
                   "versionPriority: 1, service: {namespace: queueing, name: gone}}"));
        QCOMPARE(rowWith(report()["integrations"], "batch/job")["enabled"], true);
    }

    void anExternalFrameworkAppearsByItself()
    {
        m_cluster.installKind("example.com/v1", "Sweep");
        m_cluster.create("example.com/v1", "Sweep", object("default/grid", conditions({"Succeeded"})));
        QVERIFY(!rowWith(report()["jobs"], "grid").isObject());
        const QString patch =
            "data: {controller_manager_config.yaml: 'integrations: {frameworks: [batch/job], "
            "externalFrameworks: [Sweep.v1.example.com]}'}";
        m_cluster.kubectl({"patch", "configmap", "-n", "queueing", "team-kueue-manager-config", "-p", patch});
        const QJsonValue cluster = report();
        QCOMPARE(rowWith(cluster["jobs"], "grid")["state"], "succeeded");
        QCOMPARE(rowWith(cluster["integrations"], "Sweep.v1.example.com")["enabled"], true);
    }

    void theOpenWindowFollowsJobsAndKinds()
    {
        MonitorOptions options = quickOptions();
        options.pacing.pageSize = 1;
        OpenWindow ui({m_cluster.kubeconfigOf("admin")}, options);
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name").contains("unplaced"));
        m_cluster.createJob("default/created");
        EVENTUALLY(ui.column("Name").contains("created"));
        m_cluster.kubectl({"delete", "job", "created"});
        EVENTUALLY(!ui.column("Name").contains("created"));

        m_cluster.installKind("kubeflow.org/v1", "JAXJob");
        m_cluster.create("kubeflow.org/v1", "JAXJob", object("default/jax"));
        EVENTUALLY(ui.column("Framework").contains("JAXJob"));
        m_cluster.kubectl({"delete", "crd", "jaxjobs.kubeflow.org"});
        EVENTUALLY(ui.session().analysis()->source("jaxjobs.kubeflow.org").state == SourceState::Absent);
        EVENTUALLY(!ui.column("Framework").contains("JAXJob"));
    }

    void usageMatchesKubectlTopUntilTheBackendDies()
    {
        auto backend = std::make_unique<FakeServer>();
        QRandomGenerator random(1);
        for (int i = 0; i < 12; ++i) {
            const QString name = "node-" + QString::number(i);
            m_cluster.create("v1", "Node",
                             object(name, u"status: {allocatable: {cpu: %1m, memory: %2Ki}}"_s
                                              .arg(random.bounded(2000, 96000))
                                              .arg(random.bounded(1 << 22, 1 << 29))));
            if (i > 0) {
                backend->api().put(nodeMetricsResource(),
                                   nodeSample(name, u"%1n"_s.arg(random.bounded(qint64(40'000'000'000))),
                                              u"%1Ki"_s.arg(random.bounded(1 << 27))));
            }
        }
        m_cluster.registerMetricsApi(*backend);
        OpenWindow ui({m_cluster.kubeconfigOf("admin")});
        ui.goTo("Nodes");
        EVENTUALLY(metricsSource(ui).state == SourceState::Ok && ui.column("CPU used %").count("–") == 1);

        const QJsonValue nodes = report()["nodes"];
        QStringList ours;
        for (qsizetype i = 0; const QString &name : ui.column("Name")) {
            const QJsonValue node = rowWith(nodes, name);
            const QString known = u"%1m %2 %3Mi %4"_s.arg(
                QString::number(qRound64(node["cpu"]["used"].toDouble() * 1000)), ui.column("CPU used %")[i],
                QString::number(node["memory"]["used"].toInteger() >> 20), ui.column("Memory used %")[i]);
            ours.append(name + ' ' +
                        (node["cpu"]["used"].isNull() ? u"<unknown> "_s.repeated(4).trimmed() : known));
            ++i;
        }
        QStringList theirs;
        for (const QString &line :
             m_cluster.kubectl({"top", "nodes", "--no-headers"}).split('\n', Qt::SkipEmptyParts))
            theirs.append(line.simplified());
        theirs.sort();
        QCOMPARE(ours, theirs);

        backend.reset();
        EVENTUALLY(metricsSource(ui).state == SourceState::Unavailable &&
                   ui.column("CPU used %").count("–") == 12);
        VERIFY_CONTAINS(metricsSource(ui).detail, "installed, but down");
        QCOMPARE(rowWith(report()["nodes"], "node-0")["gpu"]["requested"], 2);
    }
};

BATCHSCOPE_TEST_MAIN(TestDashboard)
#include "tst_dashboard.moc"
