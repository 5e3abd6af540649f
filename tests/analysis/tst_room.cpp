#include "models/admission/scheduler.h"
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

    void podsArePlacedOnlyInTheCopy()
    {
        BuiltCluster cluster;
        addNode(cluster, "n1", "cpu: 8, memory: 8Gi, nvidia.com/gpu: 8");
        addNode(cluster, "n2", "cpu: 8, memory: 8Gi, nvidia.com/gpu: 8, pods: 1");
        const NodeSpace original(cluster.snapshot());
        const auto freeIn = [](const NodeSpace &space) {
            return space.gpuRoom(nullptr, {ResourceName(std::string_view(gpu))}).free;
        };
        QCOMPARE(NodeSpace(original).place(pods(3, {{gpu, 1}, {"cpu", 5}}), Taints::Respected), 2);
        QCOMPARE(original.roomFor(pods(4, {{gpu, 4}}).front()), 3);

        NodeSpace copy = original;
        QCOMPARE(copy.place(pods(4, {{gpu, 4}}), Taints::Respected), 3);
        QCOMPARE(freeIn(copy), 4);
        QVERIFY(!copy.accepts("n2", pods(1, {{gpu, 1}}).front()));
        copy.unseat(copy.footprintOf(pods(1, {{gpu, 4}}).front(), Taints::Respected), {.node = 1, .pods = 1});
        QVERIFY(copy.accepts("n2", pods(1, {{gpu, 8}}).front()));
        QCOMPARE(freeIn(original), 16);
        QCOMPARE(original.roomFor(pods(4, {{gpu, 4}}).front()), 3);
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
        QCOMPARE(unitsOf(tree.mostFor("borrower", "h100", gpu)), 4 + 2 + 6);
        QCOMPARE(unitsOf(tree.mostFor("modest", "h100", gpu)), 3);
        // The lender keeps 12 back, so it uses 3 of the 8 that it would lend.
        QCOMPARE(unitsOf(tree.available("borrower", "h100", gpu)), 2 + 2 + 5);

        tree.reserve("borrower", {{"h100", amounts({{gpu, 9}})}});
        QCOMPARE(unitsOf(tree.available("modest", "h100", gpu)), 0);
        tree.release("borrower", {{"h100", amounts({{gpu, 9}})}});
        QCOMPARE(unitsOf(tree.available("modest", "h100", gpu)), 3);

        cluster.withhold(kueue::info.cohortSource);
        QCOMPARE(unitsOf(treeOf(cluster).mostFor("borrower", "h100", gpu)), -1);
    }

    void aLenderThatCannotBeReadMakesQuotaUnknownAndAnEmptyCohortDoesNot()
    {
        BuiltCluster cluster;
        addQueue(cluster, "q", "cohortName: root, " + gpuQuota(4), 1);
        cluster.add("Cohort", object("empty", "spec: {parentName: root, " + gpuQuota(2) + '}'));
        QCOMPARE(unitsOf(treeOf(cluster).available("q", "h100", gpu)), 5);
        addQueue(cluster, "lender", "cohortName: root, " + gpuQuota(8, "lendingLimit: many"));
        QCOMPARE(unitsOf(treeOf(cluster).mostFor("q", "h100", gpu)), -1);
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
        QCOMPARE(unitsOf(treeOf(cluster).mostFor("q", "h100", gpu)), -1);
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
                if (count > unitsOf(tree.available(queue, "h100", gpu)))
                    continue;
                tree.reserve(queue, {{"h100", amounts({{gpu, count}})}});
                held[queue] += count;
                total -= count;
                QVERIFY(total >= 0);
                QVERIFY(held[queue] <= unitsOf(tree.mostFor(queue, "h100", gpu)));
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
        QCOMPARE(std::ssize(analysis->queueMembers.list()), 2);
        for (const QueueMember &member : analysis->queueMembers.list())
            QCOMPARE(member.position, 1);
    }
};

QTEST_GUILESS_MAIN(TestRoom)
#include "tst_room.moc"
