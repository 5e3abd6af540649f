#include "models/admission/podobstacles.h"
#include "tests/fixtures/builtcluster.h"
#include "tests/fixtures/controlplane.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr int clusters = 240;
constexpr int rounds = 6;
constexpr auto podsPath = "/api/v1/namespaces/default/pods";

class Generator
{
public:
    int upTo(int most) { return m_random.bounded(most + 1); }
    bool oneIn(int count) { return m_random.bounded(count) == 0; }

    QJsonObject node(int cluster, int index)
    {
        QStringList offers{"cpu: " + pick({"2", "3900m", "8"}), "memory: " + pick({"4Gi", "8000Mi", "16G"}),
                           "ephemeral-storage: " + pick({"1Gi", "50Gi"}),
                           "pods: " + pick({"1", "3", "110", "110"})};
        for (const QString &device : m_devices) {
            if (!oneIn(3))
                offers.append(u"%1: %2"_s.arg(device).arg(2 * upTo(4)));
        }
        QStringList taints;
        if (oneIn(4))
            taints.append(u"{key: %1, value: %2, effect: %3}"_s.arg(
                pick({"spot", "team"}), pick({"x", "z"}),
                pick({"NoSchedule", "NoExecute", "PreferNoSchedule"})));
        // No controller runs, so a condition comes with the taint that it would be given.
        const bool isPressed = oneIn(10);
        if (isPressed)
            taints.append("{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}");
        const QString fields =
            u"spec: {unschedulable: %1, taints: [%2]}, status: {capacity: {%3}, allocatable: {%3}, "
            "conditions: [{type: Ready, status: 'True'}, {type: DiskPressure, status: '%4'}]}"_s;
        const QString labels = u"labels: {cluster: c%1, zone: %2, %3}"_s.arg(cluster).arg(
            pick({"a", "b"}), pick({"", "size: '1'", "size: '5'", "size: big"}));
        return object(nameOf(cluster, index),
                      fields.arg(oneIn(10) ? "true" : "false", taints.join(", "), offers.join(", "),
                                 isPressed ? "True" : "False"),
                      labels);
    }

    QJsonObject resident(int cluster, int node)
    {
        return object("default/on-" + nameOf(cluster, node),
                      u"spec: {nodeName: %1, %2}"_s.arg(nameOf(cluster, node), containers()));
    }

    QJsonObject probe(int cluster, int round)
    {
        QStringList spec{containers(),
                         u"nodeSelector: {cluster: c%1, %2}"_s.arg(cluster).arg(oneIn(6) ? "zone: a" : "")};
        QStringList tolerations;
        for (int left = upTo(2); left > 0; --left) {
            tolerations.append(
                pick({"{key: spot, operator: Exists}", "{key: team, value: x}", "{operator: Exists}",
                      "{operator: Exists, effect: NoExecute}", "{key: spot, value: z, effect: NoSchedule}",
                      "{key: node.kubernetes.io/unschedulable, operator: Exists}"}));
        }
        spec.append("tolerations: [" + tolerations.join(", ") + ']');

        const bool isUnmodelled = oneIn(12);
        if (isUnmodelled) {
            spec.append(pick({"volumes: [{name: data, persistentVolumeClaim: {claimName: missing}}]",
                              "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                              "[{topologyKey: zone, labelSelector: {matchLabels: {app: missing}}}]}}"}));
        } else if (oneIn(3)) {
            spec.append(
                u"affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [%1, %2]}}}"_s
                    .arg(term(cluster), oneIn(2) ? term(cluster) : QString()));
        }
        return object(
            u"default/probe-%1-%2"_s.arg(cluster).arg(round), "spec: {" + spec.join(", ") + '}',
            u"labels: {round: '%1', %2}"_s.arg(round).arg(isUnmodelled ? "unmodelled: 'true'" : ""));
    }

private:
    static QString nameOf(int cluster, int node) { return u"c%1-n%2"_s.arg(cluster).arg(node); }
    QString pick(const QStringList &choices) { return choices.at(m_random.bounded(choices.size())); }

    QString container(const QString &name, const QString &more = {})
    {
        QStringList amounts{"cpu: " + pick({"0", "100m", "1", "1950m", "3"}),
                            "memory: " + pick({"0", "1Gi", "2G", "4000Mi"})};
        if (oneIn(8))
            amounts.append("ephemeral-storage: 2Gi");
        if (oneIn(2))
            amounts.append(u"%1: %2"_s.arg(pick(m_devices)).arg(upTo(5)));
        return u"{name: %1, image: i, resources: {limits: {%2}}, %3}"_s.arg(name, amounts.join(", "), more);
    }

    QString containers()
    {
        QStringList initial;
        if (oneIn(6))
            initial.append(container("sidecar", "restartPolicy: Always"));
        if (oneIn(5))
            initial.append(container("setup"));
        const QString main = container("main");
        return u"initContainers: [%1], containers: [%2, %3]"_s.arg(
            initial.join(", "), main, oneIn(6) ? container("second") : QString());
    }

    QString term(int cluster)
    {
        if (oneIn(10))
            return "{}";
        const QString onLabel =
            pick({"{key: zone, operator: In, values: [a, c]}", "{key: zone, operator: NotIn, values: [a]}",
                  "{key: size, operator: NotIn, values: [big]}", "{key: size, operator: Exists}",
                  "{key: size, operator: DoesNotExist}", "{key: size, operator: Gt, values: ['2']}",
                  "{key: size, operator: Lt, values: ['2']}", "", ""});
        const QString operation = pick({"In", "NotIn"});
        const QString onName =
            u"{key: metadata.name, operator: %1, values: [%2]}"_s.arg(operation, nameOf(cluster, upTo(2)));
        return u"{matchExpressions: [%1], matchFields: [%2]}"_s.arg(
            onLabel, onLabel.isEmpty() || oneIn(5) ? onName : QString());
    }

    QRandomGenerator m_random{16};
    QStringList m_devices{"nvidia.com/gpu", "amd.com/gpu", "nvidia.com/mig-1g.5gb", "rdma/hca"};
};

/// The status of a pod that the scheduler has neither placed nor refused, or nothing once there is none.
QByteArray firstUnjudged(const QJsonArray &pods)
{
    for (const QJsonValue pod : pods) {
        if (!pod["spec"]["nodeName"].isString() &&
            pod["status"]["conditions"][0]["reason"] != "Unschedulable")
            return toBytes(pod["status"].toObject());
    }
    return {};
}

} // namespace

/// Generated clusters, side by side in one API server, judged by our model and by the real kube-scheduler.
class TestScheduler : public QObject
{
    Q_OBJECT

    QJsonArray list(const QString &path) const
    {
        return QJsonDocument::fromJson(m_cluster.kubectl({"get", "--raw", path}).toUtf8())["items"].toArray();
    }

    void compareRound(int round, const QJsonArray &pods, QMap<QString, int> &seen) const
    {
        BuiltCluster built;
        for (const QJsonValue node : list("/api/v1/nodes"))
            built.add("Node", node.toObject());
        QHash<Uid, QJsonValue> probes;
        for (const QJsonValue pod : pods) {
            QJsonObject before = pod.toObject();
            if (pod["metadata"]["labels"]["round"] == QString::number(round)) {
                probes.insert(pod["metadata"]["uid"].toString().toUtf8(), pod);
                QJsonObject spec = pod["spec"].toObject();
                spec.remove("nodeName");
                before["spec"] = spec;
            }
            built.add("Pod", before);
        }
        QCOMPARE(probes.size(), clusters);

        const NodeSpace space(built.snapshot());
        for (const auto &[uid, probe] : probes.asKeyValueRange()) {
            const UnplacedPods unplaced =
                groupUnplaced({built.snapshot().pods.records().value(uid).get()}, space).front();
            const bool fits = space.fit(unplaced.set).verdict == Fit::Verdict::Fits;
            const QString node = probe["spec"]["nodeName"].toString();
            const QByteArray shown =
                toBytes({{"said", probe["status"]["conditions"][0]["message"]}, {"spec", probe["spec"]}});
            if (!node.isEmpty()) {
                QVERIFY2(fits && space.accepts(node, unplaced.set), shown);
                ++seen["placed"];
                continue;
            }

            const bool isModelled = !probe["metadata"]["labels"]["unmodelled"].isString();
            QVERIFY2(!fits || !isModelled, shown);
            for (const Reason &reason : findObstacles(unplaced, space)) {
                QVERIFY2(reason.code() != ReasonCode::Other || !isModelled, shown);
                ++seen[reason.cause == Cause::NoRoom        ? "no room"
                       : reason.cause == Cause::PodTooLarge ? "too large"
                                                            : keyOf(reason.code())];
                // Whatever we call short on a node that the pod may use now, the scheduler does too.
                if (reason.cause == Cause::NoRoom && reason.resource)
                    QVERIFY2(unplaced.first->waiting->complaint.lacking.contains(reason.resource->text()),
                             shown);
            }
        }
    }

    ControlPlane m_cluster;

private slots:
    void ourVerdictIsTheSchedulers()
    {
        const QString configuration =
            u"{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, "
            "leaderElection: {leaderElect: false}, clientConnection: {kubeconfig: '%1', qps: 2000, burst: 2000}}"_s;
        Generator generator;
        for (int cluster = 0; cluster < clusters; ++cluster) {
            for (int node = generator.upTo(4); node >= 0; --node) {
                m_cluster.createSoon("/api/v1/nodes", generator.node(cluster, node));
                if (generator.oneIn(2))
                    m_cluster.createSoon(podsPath, generator.resident(cluster, node));
            }
        }
        m_cluster.awaitCreations();
        // It starts only now, so that it knows every node and resident before it judges a pod.
        const Daemon scheduler(
            "kube-scheduler",
            {"--secure-port=0", "--config",
             writeFile("scheduler.yaml", toBytes(yaml(configuration.arg(m_cluster.kubeconfigOf("admin")))))});

        // The pods that one round places take room from those of the next.
        QMap<QString, int> seen;
        for (int round = 0; round < rounds; ++round) {
            for (int cluster = 0; cluster < clusters; ++cluster)
                m_cluster.createSoon(podsPath, generator.probe(cluster, round));
            m_cluster.awaitCreations();
            QJsonArray pods;
            QVERIFY2(eventually([&] { return firstUnjudged(pods = list(podsPath)).isEmpty(); }),
                     firstUnjudged(pods) + scheduler.log().right(3000));
            compareRound(round, pods, seen);
            if (QTest::currentTestFailed())
                return;
        }
        qInfo() << seen;
        for (const char *outcome :
             {"placed", "no room", "too large", "no-matching-node", "unbound-volume", "other"})
            QVERIFY2(seen.value(outcome) >= 10, outcome);
    }
};

BATCHSCOPE_TEST_MAIN(TestScheduler)
#include "tst_scheduler.moc"
