#include "models/nodes/nodedetail.h"
#include "models/nodes/rebalance.h"
#include "tests/fixtures/testing.h"
#include "tests/fixtures/waitingcluster.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// A cluster in plain numbers, which the test sums by itself.
struct Machine {
    int cores, gibibytes, gpus, podSlots, zone;
    bool tainted, cordoned;
    double usedCores = 0, usedGibibytes = 0;
    int askedCores = 0, askedGibibytes = 0, askedGpus = 0, pods = 0;
};

struct Tenant {
    int cores, gibibytes, gpus, zone; ///< Zone 0 is any.
    bool tolerant, isDaemon;
    double usedCores, usedGibibytes;
};

void settle(Machine &machine, const Tenant &pod)
{
    machine.askedCores += pod.cores;
    machine.askedGibibytes += pod.gibibytes;
    machine.askedGpus += pod.gpus;
    machine.usedCores += pod.usedCores;
    machine.usedGibibytes += pod.usedGibibytes;
    ++machine.pods;
}

bool isOverfilled(const Machine &machine)
{
    return machine.askedCores > machine.cores || machine.askedGibibytes > machine.gibibytes ||
           machine.askedGpus > machine.gpus || machine.pods > machine.podSlots;
}

struct RandomCluster {
    std::map<QString, Machine> machines;
    std::map<QString, Tenant> tenants;
    BuiltCluster built;
    PodUsage usage;

    explicit RandomCluster(quint32 seed)
    {
        QRandomGenerator random(seed);
        for (int i = random.bounded(3, 10); i > 0; --i) {
            const QString name = "n" + QString::number(i);
            Machine &machine = machines[name] = {
                random.bounded(8, 33), random.bounded(16, 65), random.bounded(3) * 2, random.bounded(3, 12),
                random.bounded(1, 3),  random.bounded(4) == 0, random.bounded(8) == 0};
            const double appetite = random.bounded(2.0);
            for (int tries = random.bounded(12); tries > 0; --tries)
                addTenant(random, name, appetite);
            built.add(
                "Node",
                object(
                    name,
                    u"spec: {unschedulable: %1, taints: [%2]}, status: {allocatable: {cpu: %3, memory: %4Gi, nvidia.com/gpu: %5, pods: %6}}"_s
                        .arg(machine.cordoned ? "true" : "false",
                             machine.tainted ? "{key: special, effect: NoSchedule}" : "")
                        .arg(machine.cores)
                        .arg(machine.gibibytes)
                        .arg(machine.gpus)
                        .arg(machine.podSlots),
                    u"labels: {zone: z%1}"_s.arg(machine.zone)));
            built.addSample(name, QByteArray::number(machine.usedCores, 'f', 6),
                            QByteArray::number(machine.usedGibibytes, 'f', 6) + "Gi");
        }
    }

    void addTenant(QRandomGenerator &random, const QString &node, double appetite)
    {
        Tenant pod{random.bounded(1, 7),   random.bounded(1, 13),
                   random.bounded(5) / 3,  random.bounded(4) == 0 ? machines[node].zone : 0,
                   random.bounded(2) == 0, random.bounded(5) == 0};
        pod.usedCores = pod.cores * appetite;
        pod.usedGibibytes = pod.gibibytes * random.bounded(1.2);
        Machine with = machines[node];
        settle(with, pod);
        if (isOverfilled(with))
            return;
        machines[node] = with;
        const QString name = "a/p" + QString::number(tenants.size());
        tenants[name] = pod;
        usage.pods.insert(name, {pod.usedCores, pod.usedGibibytes * (1 << 30)});
        const QString more = u"nodeName: %1, nodeSelector: {%2}, tolerations: [%3]"_s.arg(
            node, pod.zone > 0 ? u"zone: z%1"_s.arg(pod.zone) : QString(),
            pod.tolerant ? "{key: special, operator: Exists}" : "");
        built.add("Pod", object(name,
                                podSpec(u"cpu: %1, memory: %2Gi, nvidia.com/gpu: %3"_s.arg(pod.cores)
                                            .arg(pod.gibibytes)
                                            .arg(pod.gpus),
                                        more) +
                                    ", status: {phase: Running}",
                                ownedBy("apps/v1", pod.isDaemon ? "DaemonSet" : "ReplicaSet", "owner")));
    }

    Rebalance preview()
    {
        const AnalysisPtr analysis = built.analyse();
        return previewRebalance(built.snapshot(), JobIndex(built.snapshot()), analysis->nodes,
                                analysis->thresholds, usage, analysis->at);
    }
};

} // namespace

class TestRebalance : public QObject
{
    Q_OBJECT

private slots:
    void noPreviewOverfillsANode()
    {
        int moves = 0;
        int cooled = 0;
        for (quint32 seed = 0; seed < 300; ++seed) {
            RandomCluster cluster(seed);
            const Rebalance preview = cluster.preview();
            const auto isHot = [](const Machine &one) {
                return one.usedCores > 0.8001 * one.cores || one.usedGibibytes > 0.8001 * one.gibibytes;
            };
            for (const Rebalance::Move &move : preview.moves) {
                const Tenant pod = cluster.tenants.extract(move.pod).mapped();
                Machine &to = cluster.machines[move.to];
                settle(to, pod);
                cluster.machines[move.from].usedCores -= pod.usedCores;
                const QByteArray which = "seed " + QByteArray::number(seed);
                QVERIFY2(!isOverfilled(to) && !isHot(to), which);
                QVERIFY2(!pod.isDaemon && !to.cordoned && (pod.tolerant || !to.tainted) &&
                             (pod.zone == 0 || pod.zone == to.zone),
                         which);
                ++moves;
            }
            for (const Rebalance::Shift &shift : preview.shifts) {
                const Machine &machine = cluster.machines[shift.node];
                QVERIFY(std::abs(shift.after.cpu - 100 * machine.usedCores / machine.cores) < 0.1);
                cooled += shift.wasHot && !shift.staysHot ? 1 : 0;
            }
        }
        QVERIFY2(moves > 200 && cooled > 100, qPrintable(u"%1 moves cooled %2"_s.arg(moves).arg(cooled)));
    }

    void noMoveEndsAJobOrTakesAGpuNode_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("fields");
        QTest::addColumn<int>("pods");
        QTest::addColumn<QString>("target"); ///< What the cold node offers.
        QTest::addColumn<QString>("cost");
        const auto row = [](const char *name, const char *kind, const char *fields, int pods,
                            const char *target, const char *cost) {
            QTest::newRow(name) << kind << fields << pods << target << cost;
        };
        row("a retry is left", "Job", "spec: {backoffLimit: 1}", 1, "pods: 9",
            "Its job uses a retry, and loses up to 10 h of work.");
        row("no retries", "Job", "spec: {backoffLimit: 0}", 1, "pods: 9", "");
        row("retries used up", "Job", "spec: {backoffLimit: 2}, status: {failed: 2}", 1, "pods: 9", "");
        row("a policy of its own", "Job", "spec: {backoffLimit: 6, podFailurePolicy: {rules: []}}", 1,
            "pods: 9", "");
        row("several pods", "Job", "spec: {backoffLimit: 6}", 2, "pods: 9", "");
        row("a distributed job", "PyTorchJob", "spec: {runPolicy: {backoffLimit: 6}}", 8, "pods: 9", "");
        row("only a GPU node has room", "Job", "spec: {backoffLimit: 6}", 1, "pods: 9, GPU: 8", "");
    }

    void noMoveEndsAJobOrTakesAGpuNode()
    {
        QFETCH(QString, kind);
        QFETCH(QString, fields);
        QFETCH(int, pods);
        QFETCH(QString, target);
        WaitingCluster cluster;
        cluster.addNode("hot", "pods: 9");
        cluster.addNode("cold", target);
        cluster.addSample("hot", "60", "1Gi");
        cluster.addSample("cold", "1", "1Gi");
        cluster.put(kind, "a/job", fields);
        for (int i = 0; i < pods; ++i)
            cluster.put("Pod", u"a/job-%1"_s.arg(i),
                        podSpec("cpu: 6", "nodeName: hot") + ", status: {phase: Running, startTime: '" +
                            toRfc3339(systemNow() - 10h) + "'}",
                        ownedBy(kind == "Job" ? "batch/v1" : "kubeflow.org/v1", kind, "a/job"));
        const AnalysisPtr analysis = cluster.analyse();
        const Rebalance preview = previewRebalance(cluster.snapshot(), JobIndex(cluster.snapshot()),
                                                   analysis->nodes, analysis->thresholds, {}, analysis->at);
        QCOMPARE(preview.shifts.at(0).node, "hot");
        QTEST(preview.moves.empty() ? QString() : preview.moves.front().describeCost(), "cost");
    }

    void withSomePodsHiddenThereIsNoPreview()
    {
        RandomCluster cluster(1);
        cluster.built.narrow(sources::pods, {"a"});
        VERIFY_CONTAINS(cluster.preview().problem, "every pod");
    }
};

BATCHSCOPE_TEST_MAIN(TestRebalance)
#include "tst_rebalance.moc"
