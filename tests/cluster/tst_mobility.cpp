#include "models/kubeconfig/kubeconfig.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/followed.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

struct Tenant {
    QString name;
    QString spec;
    QString annotations;
    QString container;
};

QString affinity(const QString &kind, const QString &app)
{
    return u"affinity: {%1: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {matchLabels: {app: %2}}}]}}"_s
        .arg(kind, app);
}

QString spread(const QString &whenUnsatisfiable)
{
    return u"topologySpreadConstraints: [{maxSkew: 1, topologyKey: host, whenUnsatisfiable: %1}]"_s.arg(
        whenUnsatisfiable);
}

} // namespace

/// The preview on a real server, whose pods come as protobuf.
class TestMobility : public QObject
{
    Q_OBJECT

    void add(const Tenant &pod, const QString &node = "hot")
    {
        const QString fields =
            u"spec: {nodeName: %1, containers: [{name: main, image: i, resources: {requests: {cpu: 1100m}}, %2}], %3}, status: {phase: Running}"_s
                .arg(node, pod.container, pod.spec);
        m_cluster.create("v1", "Pod",
                         object("default/" + pod.name, fields,
                                ownedBy("apps/v1", "ReplicaSet", "owner") +
                                    u", labels: {app: %1, job-name: %1}, annotations: {%2}"_s.arg(
                                        pod.name, pod.annotations)));
    }

    ControlPlane m_cluster;

private slots:
    void onlyPodsThatCanMoveAreAdvisedTo()
    {
        const std::vector<Tenant> movable{
            {"free"},
            {"any-node-supplies", "volumes: [{name: a, emptyDir: {}}, {name: b, configMap: {name: c}}, "
                                  "{name: c, secret: {secretName: s}}, "
                                  "{name: d, projected: {sources: []}}, {name: e, downwardAPI: {}}, {name: "
                                  "f, nfs: {server: s, path: /}}]"},
            {"only-prefers",
             spread("ScheduleAnyway") +
                 ", affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "
                 "[{weight: 1, podAffinityTerm: {topologyKey: host}}]}}"},
            {"safe-to-evict",
             {},
             "cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'",
             "ports: [{containerPort: 80}]"}};
        const std::vector<Tenant> bound{
            {"host-port", {}, {}, "ports: [{containerPort: 80, hostPort: 80}]"},
            {"host-network", "hostNetwork: true", {}, "ports: [{containerPort: 81}]"},
            {"host-path", "volumes: [{name: a, emptyDir: {}}, {name: b, hostPath: {path: /data}}]"},
            {"claim", "volumes: [{name: a, persistentVolumeClaim: {claimName: c}}]"},
            {"not-safe-to-evict", {}, "cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'"},
            {"do-not-disrupt", {}, "karpenter.sh/do-not-disrupt: 'true'"},
            {"affinity", affinity("podAffinity", "free")},
            {"anti-affinity", affinity("podAntiAffinity", "nobody")},
            {"spread", spread("DoNotSchedule")},
            {"repelled"},
            {"repelled-by-its-job"}};
        FakeServer metrics;
        for (const auto &[node, cores] : {std::pair(u"hot"_s, "99"), {u"cold"_s, "1"}}) {
            m_cluster.create("v1", "Node",
                             object(node, "status: {allocatable: {cpu: 100, memory: 100Gi, pods: 110}}",
                                    "labels: {host: " + node + '}'));
            metrics.api().put(nodeMetricsResource(), nodeSample(node, cores, "1Gi"));
        }
        m_cluster.registerMetricsApi(metrics);
        QStringList expected;
        for (const Tenant &pod : movable) {
            add(pod);
            expected.append(pod.name);
        }
        for (const Tenant &pod : bound)
            add(pod);
        add({"repeller", affinity("podAntiAffinity", "repelled")}, "cold");
        add({"job-repeller",
             affinity("podAntiAffinity", "repelled-by-its-job, job-name: repelled-by-its-job")},
            "cold");

        Followed followed(loadKubeconfig({{m_cluster.kubeconfigOf("admin")}}).contexts.at(0));
        EVENTUALLY(followed->isSettled() && followed.stateOf(sources::nodeMetrics) == SourceState::Ok);
        const Rebalance preview = followed.monitor().previewRebalance({}).result();
        QStringList moved;
        for (const Rebalance::Move &move : preview.moves)
            moved.append(move.pod.section('/', 1));
        moved.sort();
        expected.sort();
        QCOMPARE(moved, expected);
    }
};

BATCHSCOPE_TEST_MAIN(TestMobility)
#include "tst_mobility.moc"
