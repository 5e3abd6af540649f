#include "models/admission/scheduler.h"
#include "models/admission/wording.h"
#include "models/nodes/nodespace.h"
#include "tests/fixtures/builtcluster.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr auto gpu = "nvidia.com/gpu";

ResourceList amounts(const std::map<QString, qint64> &units)
{
    ResourceList list;
    for (const auto &[name, count] : units)
        list.add(ResourceName(name), Quantity::fromUnits(count));
    return list;
}

Demand pods(qint64 count, const std::map<QString, qint64> &units)
{
    return {{count, amounts(units), std::make_shared<const Placement>()}};
}

void addNode(BuiltCluster &cluster, const QString &name, const QString &allocatable)
{
    cluster.add("Node", object(name, "status: {allocatable: {" + allocatable + "}}"));
}

QString gpuQuota(int nominal, const QString &limits = {})
{
    return u"resourceGroups: [{flavors: [{name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: %1, %2}]}]}]"_s
        .arg(QString::number(nominal), limits);
}

void addQueue(BuiltCluster &cluster, const QString &name, const QString &spec, int used = 0)
{
    const QString status =
        u"status: {flavorsReservation: [{name: h100, resources: [{name: nvidia.com/gpu, total: %1}]}]}"_s.arg(
            used);
    cluster.add("ClusterQueue", object(name, "spec: {" + spec + "}, " + status));
}

QueueTree treeOf(BuiltCluster &cluster)
{
    return {cluster.snapshot(), cluster.stateOf(kueue::info), QueueTree::Sharing::ThroughCohorts};
}

/// Unknown is -1.
qint64 unitsOf(std::optional<Quantity> amount)
{
    return amount ? amount->units() : -1;
}

} // namespace

class TestRoom : public QObject
{
    Q_OBJECT

private slots:
    void aListAddsUpAsAMapDoes()
    {
        const QStringList names{"cpu", "memory", gpu, "amd.com/gpu", "rdma/ib", "nvidia.com/mig-1g.10gb"};
        QRandomGenerator random(15);
        for (int round = 0; round < 200; ++round) {
            std::map<QString, qint64> expected;
            ResourceList list;
            for (int step = 0; step < 6; ++step) {
                const QString &name = names.at(random.bounded(names.size()));
                const qint64 count = random.bounded(9);
                const ResourceList before = list;
                list += amounts({{name, count}});
                QCOMPARE(before[ResourceName(name)].units(), expected[name]);
                expected[name] += count;
            }
            QVERIFY(list == amounts(expected));
            QCOMPARE(qHash(list), qHash(amounts(expected)));
            QCOMPARE(list.gpus().units(), expected[gpu] + expected["amd.com/gpu"]);
        }
    }

    void aPodIsJudgedByEveryResource_data()
    {
        QTest::addColumn<QString>("limits");
        QTest::addColumn<QString>("obstacle");
        QTest::newRow("another vendor")
            << "amd.com/gpu: 4" << "a pod needs 4 GPUs, and the largest node that it accepts has 0";
        QTest::newRow("too many network cards")
            << "nvidia.com/gpu: 1, rdma/ib: 3" << "a pod needs 1 GPU, 3 of rdma/ib, more than any node";
        QTest::newRow("what no node lists is no evidence")
            << "nvidia.com/gpu: 1, nvidia.com/gpumem: 3000" << "its pod pod has no node yet";
    }

    void aPodIsJudgedByEveryResource()
    {
        QFETCH(QString, limits);
        QFETCH(QString, obstacle);
        BuiltCluster cluster;
        addNode(cluster, "n", "cpu: 8, memory: 8Gi, nvidia.com/gpu: 8, rdma/ib: 2");
        cluster.add("Job", object("a/job", "spec: {template: {" + podSpec(limits) + "}}"));
        cluster.add("Pod", object("a/pod", podSpec(limits), ownedBy("batch/v1", "Job", "a/job")));
        const auto waiting = cluster.analyse()->jobs.rows.at(0).waiting;
        QVERIFY(waiting);
        VERIFY_CONTAINS(describe(*waiting), obstacle);
    }

    void aGangIsPlacedWholeOrNotAtAllAndOnlyInTheCopy()
    {
        BuiltCluster cluster;
        addNode(cluster, "n1", "cpu: 8, memory: 8Gi, nvidia.com/gpu: 8");
        addNode(cluster, "n2", "cpu: 8, memory: 8Gi, nvidia.com/gpu: 8, pods: 1");
        const NodeSpace original(cluster.snapshot());
        const auto freeIn = [](const NodeSpace &space) {
            return space.fit({}, {}, NodeSpace::Taints::Ignored).freeGpus;
        };
        QCOMPARE(freeIn(original), 16);

        NodeSpace copy = original;
        QVERIFY(!copy.place(pods(3, {{gpu, 1}, {"cpu", 5}}), NodeSpace::Taints::Respected));
        QVERIFY(!copy.place(pods(4, {{gpu, 4}}), NodeSpace::Taints::Respected));
        QCOMPARE(freeIn(copy), 16);
        QVERIFY(copy.place(pods(3, {{gpu, 4}}), NodeSpace::Taints::Respected));
        QCOMPARE(freeIn(copy), 4);
        QVERIFY(!copy.accepts("n2", amounts({{gpu, 1}}), {}));
        copy.release("n2", amounts({{gpu, 4}}));
        QVERIFY(copy.accepts("n2", amounts({{gpu, 8}}), {}));
        QCOMPARE(freeIn(original), 16);
    }

    void quotaIsLentAndBorrowedWithinEveryLimit()
    {
        BuiltCluster cluster;
        addQueue(cluster, "borrower", "cohortName: left, " + gpuQuota(4), 2);
        addQueue(cluster, "modest", "cohortName: left, " + gpuQuota(2, "borrowingLimit: 1"));
        addQueue(cluster, "lender", "cohortName: right, " + gpuQuota(20, "lendingLimit: 8"), 15);
        cluster.add("Cohort",
                    object("left", "spec: {parentName: root, " + gpuQuota(0, "borrowingLimit: 6") + '}'));
        cluster.add("Cohort", object("right", "spec: {parentName: root}"));
        QueueTree tree = treeOf(cluster);
        QCOMPARE(unitsOf(tree.mostFor("borrower", gpu)), 4 + 2 + 6);
        QCOMPARE(unitsOf(tree.mostFor("modest", gpu)), 3);
        // The lender keeps 12 back, so it uses 3 of the 8 that it would lend.
        QCOMPARE(unitsOf(tree.available("borrower", "h100", gpu)), 2 + 2 + 5);

        QVERIFY(!tree.reserve("borrower", amounts({{gpu, 10}})));
        QVERIFY(tree.reserve("borrower", amounts({{gpu, 9}})));
        QCOMPARE(unitsOf(tree.available("modest", "h100", gpu)), 0);
        tree.release("borrower", {{"h100", amounts({{gpu, 9}})}});
        QCOMPARE(unitsOf(tree.available("modest", "h100", gpu)), 3);

        cluster.withhold(kueue::info.cohortSource);
        QCOMPARE(unitsOf(treeOf(cluster).mostFor("borrower", gpu)), -1);
    }

    void aLenderThatCannotBeReadMakesQuotaUnknownAndAnEmptyCohortDoesNot()
    {
        BuiltCluster cluster;
        addQueue(cluster, "q", "cohortName: root, " + gpuQuota(4), 1);
        cluster.add("Cohort", object("empty", "spec: {parentName: root, " + gpuQuota(2) + '}'));
        QCOMPARE(unitsOf(treeOf(cluster).available("q", "h100", gpu)), 5);
        addQueue(cluster, "lender", "cohortName: root, " + gpuQuota(8, "lendingLimit: many"));
        QCOMPARE(unitsOf(treeOf(cluster).mostFor("q", gpu)), -1);
    }

    void aDeploymentsPodsAreNoJobsOnceItIsGone()
    {
        BuiltCluster cluster;
        const QString metadata =
            "labels: {kueue.x-k8s.io/queue-name: main, pod-template-hash: abc}, ownerReferences: "
            "[{apiVersion: apps/v1, kind: ReplicaSet, name: web-abc, uid: set, controller: true}]";
        cluster.add("Pod", object("a/web-abc-1", {}, metadata));
        QCOMPARE(std::ssize(cluster.analyse()->jobs.rows), 0);
        cluster.withhold("deployments.apps");
        QCOMPARE(std::ssize(cluster.analyse()->jobs.rows), 1);
    }

    void aCycleOfCohortsIsUnknown()
    {
        BuiltCluster cluster;
        addQueue(cluster, "q", "cohortName: a, " + gpuQuota(4));
        cluster.add("Cohort", object("a", "spec: {parentName: b}"));
        cluster.add("Cohort", object("b", "spec: {parentName: a}"));
        QCOMPARE(unitsOf(treeOf(cluster).mostFor("q", gpu)), -1);
        QCOMPARE(unitsOf(treeOf(cluster).available("q", "h100", gpu)), -1);
    }

    void queuesNeverReserveMoreThanThereIs()
    {
        QRandomGenerator random(15);
        for (int round = 0; round < 40; ++round) {
            BuiltCluster cluster;
            qint64 total = 0;
            const QStringList queues{"a", "b", "c", "d"};
            for (const QString &name : queues) {
                const int nominal = random.bounded(10);
                const QString limits =
                    u"lendingLimit: %1, borrowingLimit: %2"_s.arg(random.bounded(nominal + 1))
                        .arg(random.bounded(10));
                addQueue(cluster, name,
                         u"cohortName: c%1, "_s.arg(random.bounded(2)) + gpuQuota(nominal, limits));
                total += nominal;
            }
            cluster.add("Cohort", object("c0", "spec: {parentName: c1}"));
            QueueTree tree = treeOf(cluster);
            QHash<QString, qint64> held;
            for (int step = 0; step < 40; ++step) {
                const QString &queue = queues.at(random.bounded(queues.size()));
                const qint64 count = 1 + random.bounded(4);
                if (!tree.reserve(queue, amounts({{gpu, count}})))
                    continue;
                held[queue] += count;
                total -= count;
                QVERIFY(total >= 0);
                QVERIFY(held[queue] <= unitsOf(tree.mostFor(queue, gpu)));
            }
        }
    }

    void queuesOfOneNameInTwoSchedulersHaveTheirOwnOrder()
    {
        BuiltCluster cluster;
        addQueue(cluster, "main", gpuQuota(4));
        cluster.add("LocalQueue", object("a/main", "spec: {clusterQueue: main}"));
        cluster.add("Queue", object("main"));
        cluster.add("Job", object("a/one", "spec: {suspend: true}"));
        cluster.add("Workload",
                    object("a/workload", "spec: {queueName: main}", ownedBy("batch/v1", "Job", "a/one")));
        cluster.add("Job", object("a/two"));
        cluster.add("PodGroup",
                    object("a/group", "spec: {queue: main}", ownedBy("batch/v1", "Job", "a/two")));
        const AnalysisPtr analysis = cluster.analyse();
        QCOMPARE(std::ssize(analysis->queueMembers), 2);
        for (const QueueMember &member : analysis->queueMembers)
            QCOMPARE(member.position, 1);
    }
};

QTEST_GUILESS_MAIN(TestRoom)
#include "tst_room.moc"
