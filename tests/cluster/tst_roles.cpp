#include "models/cluster/catalogue.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/openwindow.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

QStringList namesIn(const QJsonValue &list, const QString &state = {})
{
    QStringList names;
    for (const QJsonValue row : list.toArray()) {
        if (state.isEmpty() || row["state"] == state)
            names.append(row["name"].toString());
    }
    return names;
}

} // namespace

/// The roles in packaging/, exactly as shipped, on a cluster with every kind that the catalogue counts.
class TestRoles : public QObject
{
    Q_OBJECT

    Outcome as(const QString &user, const QStringList &arguments) const
    {
        return runBatchscope(arguments +
                             QStringList{"--kubeconfig", m_cluster.kubeconfigOf(user, "namespace: vision")});
    }

    bool may(const QString &user, const QStringList &what) const
    {
        return run("kubectl",
                   QStringList{"--kubeconfig", m_cluster.kubeconfigOf(user), "auth", "can-i"} + what)
                   .status == 0;
    }

    ControlPlane m_cluster;
    FakeServer m_metrics;

private slots:
    void initTestCase()
    {
        m_cluster.startApiServer(ControlPlane::allOfDra());
        for (const Framework &framework : Catalogue::builtIn().frameworks()) {
            if (!framework.builtIn)
                m_cluster.installKind(framework.group + "/v1", QString::fromStdString(framework.kind));
        }
        m_cluster.installKind("scheduling.volcano.sh/v1beta1", "PodGroup");
        m_cluster.installKind("autoscaling.x-k8s.io/v1", "ProvisioningRequest");
        m_cluster.installKind("kueue.x-k8s.io/v1beta2", "LocalQueue");
        m_cluster.installKind("scheduling.run.ai/v2alpha2", "PodGroup");
        m_cluster.installKind("scheduling.run.ai/v2", "Queue", "Cluster");
        m_cluster.installKind("scheduling.x-k8s.io/v1alpha1", "PodGroup");
        m_cluster.installKind("karpenter.sh/v1", "NodeClaim", "Cluster");
        m_cluster.installKind("karpenter.sh/v1", "NodePool", "Cluster");
        m_cluster.create("v1", "ConfigMap", object("kube-system/cluster-autoscaler-status"));
        m_cluster.installKind("scheduling.volcano.sh/v1beta1", "Queue", "Cluster");
        for (const char *kind : {"AdmissionCheck", "ClusterQueue", "Cohort", "ResourceFlavor"})
            m_cluster.installKind("kueue.x-k8s.io/v1beta2", kind, "Cluster");
        m_cluster.installKind("trainer.kubeflow.org/v1", "TrainingRuntime");
        m_cluster.installKind("trainer.kubeflow.org/v1", "ClusterTrainingRuntime", "Cluster");
        m_cluster.installKueue("kueue", {"batch/job"});
        m_cluster.create("v1", "Node",
                         object("gpu-0", "status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}, "
                                         "conditions: [{type: Ready, status: 'True'}]}"));
        m_metrics.api().put(nodeMetricsResource(), nodeSample("gpu-0", "1", "1Gi"));
        m_cluster.registerMetricsApi(m_metrics);
        m_cluster.create("kueue.x-k8s.io/v1beta2", "ClusterQueue", object("shared"));
        m_metrics.api().install({"visibility.kueue.x-k8s.io", "clusterqueues", "v1beta2", false});
        m_metrics.setFault([](const SeenRequest &request) {
            return request.path.endsWith("/pendingworkloads") ? std::optional(Answer{200, R"({"items": []})"})
                                                              : std::nullopt;
        });
        m_cluster.registerMetricsApi(m_metrics, "visibility.kueue.x-k8s.io", "v1beta2");
        for (const QString team : {"vision", "speech", "secret"}) {
            m_cluster.kubectl({"create", "namespace", team});
            m_cluster.createJob(team + '/' + team, "suspend: true", {},
                                "labels: {kueue.x-k8s.io/queue-name: main}");
        }

        m_cluster.kubectl({"apply", "-f", "packaging/rbac/clusterrole.yaml"});
        m_cluster.kubectl(
            {"create", "clusterrolebinding", "alice", "--clusterrole=batchscope", "--user=alice"});
        for (const char *team : {"vision", "speech"}) {
            m_cluster.kubectl({"apply", "-n", team, "-f", "packaging/rbac/role.yaml"});
            m_cluster.kubectl(
                {"create", "rolebinding", "bob", "-n", team, "--role=batchscope", "--user=bob"});
        }
    }

    void theClusterRoleIsEnough()
    {
        const Outcome report = as("alice", {"report", "-o", "json", "--strict"});
        QCOMPARE(report.err, QString());
        const QJsonValue sources = report.cluster()["sources"];
        const QStringList absent{"custom.metrics.k8s.io", "dcgm-exporter", "volcano-configuration",
                                 "scraping"};
        QCOMPARE(namesIn(sources, "absent"), absent);
        QCOMPARE(namesIn(sources, "ok").size() + absent.size(), namesIn(sources).size());
        const Outcome doctor = as("alice", {"doctor", "--strict"});
        QCOMPARE(doctor.status, 0);
        QVERIFY2(!doctor.out.contains("polled"), qPrintable(doctor.out));
        QVERIFY(!may("alice", {"list", "secrets", "-A"}));
        QVERIFY(!may("alice", {"list", "configmaps", "-A"}));
        QVERIFY(!may("alice", {"get", "nodes", "--subresource=proxy"}));
    }

    void aSimulatedJobGetsTheDefaultsOfItsNamespace()
    {
        m_cluster.create(
            "v1", "LimitRange",
            object("speech/defaults", "spec: {limits: [{type: Container, default: {cpu: 100}}]}"));
        m_cluster.create("node.k8s.io/v1", "RuntimeClass",
                         object("sandbox", "handler: runsc, overhead: {podFixed: {cpu: 1}}"));
        const QString file = writeFile(
            "new.yaml", u"{apiVersion: batch/v1, kind: Job, metadata: {name: new}, spec: {template: {%1}}}"_s
                            .arg(podSpec("memory: 1Gi", "runtimeClassName: sandbox"))
                            .toUtf8());
        const QJsonValue answer =
            as("alice", {"whatif", "-n", "speech", "--submit", file, "-o", "json"}).json();
        m_cluster.kubectl({"delete", "limitrange", "defaults", "-n", "speech"});
        QVERIFY(!answer["assumptions"].toVariant().toStringList().join(' ').contains("cannot be read"));
        QCOMPARE(rowWith(answer["waiting"], "new")["waiting"]["reasons"][0]["asked"], 101);
    }

    void theReleasedRoleStillPassesStrict()
    {
        m_cluster.kubectl({"apply", "-f", "-"},
                          contentOf(QDir::current().filePath("tests/released/1faff5b/clusterrole.yaml"))
                              .replace("name: batchscope", "name: released"));
        m_cluster.kubectl(
            {"create", "clusterrolebinding", "carol-released", "--clusterrole=released", "--user=carol"});
        EVENTUALLY(may("carol", {"list", "jobs.batch", "-A"}));
        const Outcome report = as("carol", {"report", "-o", "json", "--strict"});
        const Outcome doctor = as("carol", {"doctor", "--strict"});
        m_cluster.kubectl({"delete", "clusterrolebinding", "carol-released"});
        QCOMPARE(report.status, 0);
        QCOMPARE(doctor.status, 0);
        QVERIFY(namesIn(report.cluster()["sources"], "forbidden").contains("admissionchecks.kueue.x-k8s.io"));
        VERIFY_CONTAINS(doctor.out, "list and watch admissionchecks");
        for (const char *permission :
             {"resourceclaims.resource.k8s.io", "queues.scheduling.run.ai", "podgroups.scheduling.x-k8s.io",
              "nodeclaims.karpenter.sh", "cluster-autoscaler-status"})
            VERIFY_CONTAINS(doctor.out.section("To mend", 1).section("SOURCE", 0, 0), permission);
    }

    void kueuesPositionsMayBeRead()
    {
        m_cluster.create("kueue.x-k8s.io/v1beta2", "LocalQueue",
                         object("vision/main", "spec: {clusterQueue: shared}"));
        m_cluster.create("kueue.x-k8s.io/v1beta2", "Workload",
                         object("vision/waits", "spec: {queueName: main}"));
        for (const auto &[user, path] : {std::pair("alice", "/clusterqueues/shared/pendingworkloads"),
                                         {"bob", "/namespaces/vision/localqueues/main/pendingworkloads"}}) {
            const QJsonValue sources = as(user, {"report", "-o", "json"}).cluster()["sources"];
            QCOMPARE(rowWith(sources, "pendingworkloads.visibility.kueue.x-k8s.io")["state"], "ok");
            const QString wanted = path;
            QVERIFY2(m_metrics.count(
                         [&](const SeenRequest &request) { return request.path.endsWith(wanted); }) > 0,
                     path);
        }
        m_cluster.kubectl({"delete", "workloads", "-n", "vision", "waits"});
    }

    void theServerTakesOurSelectorForEvents()
    {
        const QString uid = m_cluster.createJob("vision/refused");
        const QString fields = u"reason: FailedCreate, message: exceeded quota, lastTimestamp: '%1', "
                               "involvedObject: {kind: Job, namespace: vision, name: refused, uid: %2}"_s;
        m_cluster.create("v1", "Event", object("vision/refusal", fields.arg(toRfc3339(systemNow()), uid)));
        const Outcome story = as("bob", {"explain", "vision/refused"});
        m_cluster.kubectl({"delete", "jobs.batch", "-n", "vision", "refused", "--cascade=background"});
        VERIFY_CONTAINS(story.out.simplified(), "exceeded quota");
    }

    void theRoleGivesItsNamespacesMarkedPartial()
    {
        const QJsonValue cluster = as("bob", {"report", "-o", "json"}).cluster();
        QCOMPARE(namesIn(cluster["jobs"], "suspended"), QStringList{"vision"});
        QCOMPARE(cluster["partial"], (QJsonArray{"frameworks", "jobs", "integrations", "findings"}));
        QCOMPARE(cluster["nodes"], QJsonValue());
        QStringList forbidden = namesIn(cluster["sources"], "forbidden");
        forbidden.sort();
        QCOMPARE(
            forbidden,
            u"admissionchecks.kueue.x-k8s.io cluster-autoscaler-status clusterqueues.kueue.x-k8s.io clustertrainingruntimes.trainer.kubeflow.org cohorts.kueue.x-k8s.io dcgm-exporter deviceclasses.resource.k8s.io devicetaintrules.resource.k8s.io kueue-configuration namespace-labels namespaces nodeclaims.karpenter.sh nodepools.karpenter.sh nodes nodes.metrics.k8s.io priorityclasses.scheduling.k8s.io queues.scheduling.run.ai queues.scheduling.volcano.sh resourceflavors.kueue.x-k8s.io resourceslices.resource.k8s.io volcano-configuration"_s
                .split(' '));
        QCOMPARE(rowWith(cluster["integrations"], "batch/job")["enabled"], QJsonValue());

        const QJsonValue named =
            as("bob", {"report", "-o", "json", "-n", "vision,speech", "-n", "secret"}).cluster();
        QCOMPARE(namesIn(named["jobs"]), (QStringList{"speech", "vision"}));
        VERIFY_CONTAINS(rowWith(named["sources"], "jobs.batch")["detail"].toString(),
                        "Also forbidden in secret");
        QVERIFY(named["partial"].toArray().contains("jobs"));
    }

    void theRoleIsLiveInTheWindow()
    {
        OpenWindow ui({m_cluster.kubeconfigOf("bob", "namespace: speech")});
        ui.goTo("Jobs");
        EVENTUALLY(ui.text("count") == "Partial · 1 job");
        m_cluster.create("ray.io/v1", "RayJob", object("speech/ray"));
        EVENTUALLY(ui.column("Name").contains("ray"));
    }

    void theStockViewRoleGivesWhatItCovers()
    {
        // Its rules are gathered by a controller.
        const Daemon controllers("kube-controller-manager",
                                 {"--kubeconfig", m_cluster.kubeconfigOf("admin"), "--leader-elect=false",
                                  "--secure-port=0", "--controllers=clusterrole-aggregation-controller"});
        m_cluster.kubectl({"create", "clusterrolebinding", "carol", "--clusterrole=view", "--user=carol"});
        EVENTUALLY(may("carol", {"list", "jobs.batch", "-A"}));

        const Outcome report = as("carol", {"report", "-o", "json"});
        QCOMPARE(report.status, 0);
        QCOMPARE(namesIn(report.cluster()["jobs"], "unknown"), (QStringList{"secret", "speech", "vision"}));
        QCOMPARE(rowWith(report.cluster()["frameworks"], "RayJob")["jobs"], QJsonValue());
        QCOMPARE(
            rowWith(report.cluster()["integrations"], "batch/job"),
            yaml(
                "{name: batch/job, enabled: true, installed: true, managedJobs: null, unmanagedJobs: null}"));
        QCOMPARE(report.cluster()["nodes"], QJsonValue());
    }

    void withNoRoleEverythingIsUnknown()
    {
        const Outcome report = as("dave", {"report", "-o", "json"});
        QCOMPARE(report.status, 0);
        for (const char *list : {"frameworks", "jobs", "nodes"})
            QCOMPARE(report.cluster()[list], QJsonValue());
    }

    void listWithoutWatchIsPolledUntilItIsWithdrawn()
    {
        m_cluster.kubectl({"create", "clusterrole", "list-only", "--verb=list", "--resource=jobs.batch"});
        m_cluster.kubectl({"create", "clusterrolebinding", "dave", "--clusterrole=list-only", "--user=dave"});
        OpenWindow ui({m_cluster.kubeconfigOf("dave")});
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name").size() == 3);
        m_cluster.createJob("vision/polled");
        EVENTUALLY(ui.column("Name").contains("polled"));
        VERIFY_CONTAINS(as("dave", {"doctor"}).out, "listed but not watched");

        m_cluster.kubectl({"delete", "clusterrolebinding", "dave"});
        EVENTUALLY(ui.column("Name").isEmpty());
    }

    void optionalRolesStayInTheirNamespace()
    {
        for (const auto &[role, subresource] :
             {std::pair(u"proxy"_s, u"proxy"_s), std::pair(u"port-forward"_s, u"portforward"_s)}) {
            const QStringList what{"get", "pods", "--subresource=" + subresource, "-n"};
            QVERIFY(!may("alice", what + QStringList{"queueing"}));
            m_cluster.kubectl(
                {"apply", "-n", "queueing", "-f", "packaging/rbac/optional-" + role + "-role.yaml"});
            m_cluster.kubectl({"create", "rolebinding", role, "-n", "queueing", "--role=batchscope-" + role,
                               "--user=alice"});
            EVENTUALLY(may("alice", what + QStringList{"queueing"}));
            QVERIFY(!may("alice", what + QStringList{"vision"}));
        }
    }
};

BATCHSCOPE_TEST_MAIN(TestRoles)
#include "tst_roles.moc"
