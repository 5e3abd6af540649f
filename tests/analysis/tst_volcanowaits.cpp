#include "models/analysis/checklist.h"
#include "tests/fixtures/waitingcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Two nodes of 8 GPUs, and the queue "main".
class VolcanoCluster : public WaitingCluster
{
public:
    VolcanoCluster()
    {
        addNode("n1");
        addNode("n2");
        put("Queue", "main");
    }

    void addGang(const QString &name, const Pods &pods, const QString &group,
                 const QString &phase = "Pending")
    {
        put("Volcano Job", "a/" + name,
            u"spec: {queue: main, tasks: [{replicas: %1, template: {%2}}]}"_s.arg(pods.count)
                .arg(pods.spec()));
        put("PodGroup", "a/" + name + "-group",
            u"spec: {queue: main, %1}, status: {phase: %2}"_s.arg(group, phase),
            ownedBy("batch.volcano.sh/v1alpha1", "Job", "a/" + name));
    }

    void usePlugin(const QByteArray &plugin)
    {
        stateOf(volcano::info).quotaRules =
            parseVolcanoConfig("tiers: [{plugins: [" + plugin + "]}]")->quotaRules;
    }
};

} // namespace

class TestVolcanoWaits : public QObject
{
    Q_OBJECT

private slots:
    void theCapabilityAndTheClusterBoundAGang_data()
    {
        QTest::addColumn<QString>("queue");
        QTest::addColumn<QString>("group");
        QTest::addColumn<QString>("verdict");
        const QString whole = "minMember: 3, minResources: {GPU: 12, requests.GPU: 12, count/pods: 3}";
        QTest::newRow("above the capability")
            << "spec: {capability: {GPU: 8}}" << whole << "configuration: exceeds-quota GPU 12/8";
        QTest::newRow("only as limits")
            << "spec: {capability: {GPU: 8}}" << "minMember: 3" << "configuration: exceeds-quota GPU 12/8";
        QTest::newRow("a smaller gang will do")
            << "spec: {capability: {GPU: 8}}" << "minMember: 2" << "quota: other";
        QTest::newRow("above what is left") << "spec: {capability: {GPU: 14}}, status: {allocated: {GPU: 3}}"
                                            << whole << "quota: insufficient-quota GPU 12/11";
        QTest::newRow("no cores are no limit") << "spec: {capability: {cpu: 0}}" << whole << "quota: other";
        QTest::newRow("above the cluster")
            << "" << "minMember: 3, minResources: {GPU: 17}" << "configuration: exceeds-quota GPU 17/16";
        QTest::newRow("the cluster is in use")
            << "status: {allocated: {GPU: 6}}" << whole << "quota: insufficient-quota GPU 12/10";
        QTest::newRow("closed") << "status: {state: Closed}" << whole << "configuration: queue-stopped";
    }

    void theCapabilityAndTheClusterBoundAGang()
    {
        QFETCH(QString, queue);
        QFETCH(QString, group);
        VolcanoCluster cluster;
        cluster.put("Queue", "main", queue);
        cluster.addGang("job", {3, "cpu: 1, GPU: 4"}, group);
        QTEST(cluster.verdict().section(' ', 1), "verdict");
    }

    void aGuaranteeOfAnotherQueueIsNotOnOffer()
    {
        VolcanoCluster cluster;
        cluster.put("Queue", "other", "spec: {guarantee: {resource: {GPU: 6}}}");
        cluster.addGang("job", {3, "GPU: 4"}, "minMember: 3, minResources: {GPU: 12}");
        QCOMPARE(cluster.verdict(), "queued configuration: exceeds-quota GPU 12/10");
    }

    void aGangThatWasLetInKeepsItsQuotaFromThoseBehindIt()
    {
        VolcanoCluster cluster;
        cluster.put("Queue", "main", "spec: {capability: {GPU: 12}}, status: {state: Open}");
        cluster.addGang("stuck", {2, "GPU: 4"}, "minMember: 2, minResources: {GPU: 8}", "Inqueue");
        cluster.addPods("stuck", {2, "GPU: 4"}, unschedulable("pod group is not ready"));
        cluster.addGang("job", {1, "GPU: 6"}, "minMember: 1, minResources: {GPU: 6}");
        QCOMPARE(cluster.verdict(), "queued quota: insufficient-quota GPU 6/4");
        VERIFY_CONTAINS(cluster.message(), "That leaves out 8 GPUs, kept for jobs that were let in");
        QCOMPARE(cluster.obstacles().last(), "a/stuck: Holds 8 GPUs in the queue main");
        QCOMPARE(cluster.verdict("stuck"), "pending scheduling: other");

        cluster.addPods("stuck", {1, "GPU: 4", "schedulingGates: [{name: example.com/hold}]"},
                        "phase: Pending");
        QCOMPARE(cluster.verdict(), "queued quota: other");
    }

    void aPromiseInOneQueueCountsInItsParent()
    {
        VolcanoCluster cluster;
        cluster.usePlugin("{name: capacity, enableHierarchy: true}");
        cluster.put("Queue", "lab", "spec: {capability: {GPU: 12}}, status: {state: Open}");
        cluster.put("Queue", "main", "spec: {parent: lab}");
        cluster.put("Queue", "sibling", "spec: {parent: lab}");
        cluster.put("PodGroup", "b/stuck",
                    "spec: {queue: sibling, minResources: {GPU: 8}}, status: {phase: Inqueue}");
        cluster.addGang("job", {1, "GPU: 6"}, "minMember: 1, minResources: {GPU: 6}");
        QCOMPARE(cluster.verdict(), "queued quota: insufficient-quota GPU 6/4");
        // Volcano lets in a PodGroup without a sum whatever is promised.
        cluster.addGang("job", {1, "GPU: 6"}, "minMember: 1");
        QCOMPARE(cluster.verdict(), "queued quota: other");
    }

    void anAbortedJobIsNotBlamedOnKueue()
    {
        VolcanoCluster cluster;
        cluster.put("Volcano Job", "a/job", "spec: {queue: main}, status: {state: {phase: Aborted}}");
        QCOMPARE(describeStanding(cluster.job()), "It is suspended, and no queue holds it.");
    }

    void theOvercommitPluginCountsTheWholeCluster_data()
    {
        QTest::addColumn<QString>("plugin");
        QTest::addColumn<QString>("verdict");
        const QString withFactor = "{name: overcommit, arguments: {overcommit-factor: %1}}";
        QTest::newRow("stock") << "{name: overcommit}" << "quota: insufficient-quota GPU 8/5";
        QTest::newRow("none over") << withFactor.arg(1) << "quota: insufficient-quota GPU 8/2";
        QTest::newRow("just enough") << withFactor.arg(1.38) << "quota: other";
        QTest::newRow("below 1") << withFactor.arg(0.5) << "quota: insufficient-quota GPU 8/5";
        QTest::newRow("no number") << withFactor.arg("'2'") << "quota: insufficient-quota GPU 8/5";
        QTest::newRow("off") << "{name: overcommit, enableJobEnqueued: false}" << "quota: other";
        QTest::newRow("absent") << "{name: proportion}" << "quota: other";
    }

    void theOvercommitPluginCountsTheWholeCluster()
    {
        QFETCH(QString, plugin);
        VolcanoCluster cluster;
        cluster.occupy("n1", "GPU: 7");
        cluster.occupy("n2", "GPU: 7");
        cluster.addGang("job", {2, "GPU: 4"}, "minMember: 2, minResources: {GPU: 8, pods: 2}");
        QCOMPARE(cluster.verdict(), "queued quota: other");
        QCOMPARE(cluster.job().waiting->unread, QStringList{volcano::info.configurationSource});
        cluster.usePlugin(plugin.toUtf8());
        QTEST(cluster.verdict().section(' ', 1), "verdict");
        cluster.withhold(sources::pods);
        QCOMPARE(cluster.verdict(), "queued quota: other");
    }

    void aFullClusterNamesWhoHoldsItWhateverTheirQueue()
    {
        VolcanoCluster cluster;
        cluster.usePlugin("{name: overcommit}");
        cluster.addJob("plain", {1, "GPU: 8"});
        cluster.addPods("plain", {1, "GPU: 8", "nodeName: n1"}, "phase: Running");
        cluster.addGang("stuck", {1, "GPU: 6"}, "minResources: {GPU: 6}", "Inqueue");
        cluster.addGang("job", {1, "GPU: 8"}, "minResources: {GPU: 8}");
        VERIFY_CONTAINS(cluster.message(),
                        "overcommit plugin has 5 GPUs left to give out. That leaves out 6 GPUs");
        QCOMPARE(cluster.obstacles().mid(1), (QStringList{"a/plain: Holds 8 GPUs in the cluster",
                                                          "a/stuck: Holds 6 GPUs in the cluster"}));
    }

    void aParentBindsOnlyInAHierarchy()
    {
        VolcanoCluster cluster;
        cluster.put("Queue", "lab", "spec: {parent: root, capability: {GPU: 8}}");
        cluster.put("Queue", "main", "spec: {parent: lab}");
        cluster.addGang("job", {3, "GPU: 4"}, "minMember: 3");
        QCOMPARE(cluster.verdict(), "queued quota: other");
        QCOMPARE(cluster.job().waiting->unread, QStringList{volcano::info.configurationSource});
        cluster.usePlugin("{name: proportion}");
        QCOMPARE(cluster.verdict(), "queued quota: other");
        cluster.usePlugin("{name: capacity, enableHierarchy: true}");
        QCOMPARE(cluster.verdict(), "queued configuration: exceeds-quota GPU 12/8");
        VERIFY_CONTAINS(cluster.message(), "the queue lab");

        cluster.put("Queue", "main", "spec: {capability: {GPU: 1}}");
        cluster.usePlugin("{name: gang}");
        QCOMPARE(cluster.verdict(), "queued quota: other");
    }

    void aGangThatWasLetInIsStillHeldToTheCapability()
    {
        VolcanoCluster cluster;
        cluster.addGang("job", {3, "GPU: 4"}, "minMember: 3", "Inqueue");
        cluster.addPods("job", {3, "GPU: 4"}, unschedulable("pod group is not ready"));
        cluster.put("Queue", "main", "spec: {capability: {GPU: 8}}");
        QCOMPARE(cluster.verdict(), "pending configuration: exceeds-quota GPU 12/8");
        cluster.put("Queue", "main", "spec: {capability: {GPU: 12}}, status: {allocated: {GPU: 2}}");
        QCOMPARE(cluster.verdict(), "pending quota: insufficient-quota GPU 12/10");
    }

    void aJobWithoutPodsIsJudgedByItsTemplates()
    {
        VolcanoCluster cluster;
        cluster.put("PyTorchJob", "a/job",
                    "spec: {pytorchReplicaSpecs: {Master: {template: {" + podSpec("GPU: 16") + "}}}}");
        cluster.put("PodGroup", "a/group", "spec: {queue: main}",
                    ownedBy("kubeflow.org/v1", "PyTorchJob", "a/job"));
        QCOMPARE(cluster.verdict(), "queued quota: other > insufficient-resource GPU 16/8");
        QCOMPARE(cluster.findings(), QStringList{"fits-no-node"});
    }

    void podsThatFitOneByOneMayNotFitAtOnce()
    {
        VolcanoCluster cluster;
        cluster.addGang("job", {3, "GPU: 5"}, "minMember: 3", "Inqueue");
        cluster.addPods("job", {3, "GPU: 5"}, unschedulable("pod group is not ready"));
        QCOMPARE(cluster.verdict(), "pending scheduling: gang-incomplete");
        VERIFY_CONTAINS(cluster.message(),
                        "Even when they are empty, the nodes that it may use have room for no more than 2");
        QCOMPARE(cluster.findings(), QStringList());

        cluster.addPods("job", {1, "GPU: 4"}, unschedulable("pod group is not ready"));
        QCOMPARE(cluster.verdict(), "pending scheduling: gang-incomplete");
        cluster.addPods("job", {1, "GPU: 3"}, unschedulable("pod group is not ready"));
        QCOMPARE(cluster.verdict(), "pending scheduling: other");
    }

    void podsOfSeveralSizesShareTheEmptyCluster()
    {
        VolcanoCluster cluster;
        cluster.addGang("job", {3, "GPU: 8"}, "minMember: 3", "Inqueue");
        cluster.addPods("job", {1, "cpu: 2, GPU: 8"}, unschedulable("pod group is not ready"));
        cluster.addPods("job", {2, "cpu: 1, GPU: 8"}, unschedulable("pod group is not ready"), 1);
        VERIFY_CONTAINS(cluster.message(),
                        "Even when they are empty, the nodes that it may use have room for no more than 2");
    }

    void aGangWithoutRoomNamesTheNodesAndJobsInItsWay()
    {
        VolcanoCluster cluster;
        cluster.addNode("n3");
        cluster.addNode("tainted", "GPU: 8", "taints: [{key: reserved, effect: NoSchedule}]");
        cluster.occupy("tainted", "GPU: 1");
        cluster.addJob("large", {1, "GPU: 7"});
        cluster.addPods("large", {1, "GPU: 7", "nodeName: n1"}, "phase: Running");
        cluster.addJob("small", {1, "cpu: 60"});
        cluster.addPods("small", {1, "cpu: 60", "nodeName: n2"}, "phase: Running");
        cluster.addGang("job", {3, "cpu: 8, GPU: 4"}, "minMember: 3", "Inqueue");
        cluster.addPods("job", {3, "cpu: 8, GPU: 4"}, unschedulable("pod group is not ready"));
        QCOMPARE(cluster.verdict(), "pending scheduling: gang-incomplete");
        QCOMPARE(cluster.obstacles(),
                 (QStringList{"main: Its queue", "n2: Has room for 0 of its pods, and for 2 when it is empty",
                              "n1: Has room for 0 of its pods, and for 2 when it is empty",
                              "a/small: Holds 60 cores on n2", "a/large: Holds 7 GPUs on n1"}));
    }

    void aGangThatLacksAPodSaysWhoRefusedIt()
    {
        VolcanoCluster cluster;
        cluster.addGang("job", {2, "GPU: 1"}, "minMember: 2", "Inqueue");
        cluster.addPods("job", {1, "GPU: 1"}, unschedulable("pod group is not ready"));
        QCOMPARE(cluster.verdict(), "pending scheduling: gang-incomplete");
        cluster.addEvent("job", "FailedCreate", "exceeded quota: team-limit");
        QCOMPARE(cluster.verdict(), "pending scheduling: pod-creation-refused, gang-incomplete");
        VERIFY_CONTAINS(cluster.message(), "team-limit");
    }

    void positionsGoByPriorityClass()
    {
        VolcanoCluster cluster;
        cluster.put("PriorityClass", "high", "value: 100");
        cluster.addGang("early", {1, "GPU: 1"}, "minMember: 1");
        cluster.addGang("job", {1, "GPU: 1"}, "priorityClassName: high");
        QCOMPARE(cluster.job().waiting->position, 1);
        cluster.put("PriorityClass", "usual", "value: 200, globalDefault: true");
        QCOMPARE(cluster.job().waiting->position, 2);
        cluster.snapshot().priorityClasses.discard({});
        cluster.withhold(sources::priorityClasses);
        QCOMPARE(cluster.job().waiting->position, std::nullopt);
        QCOMPARE(cluster.job().waiting->unread, QStringList{sources::priorityClasses});
    }
};

QTEST_GUILESS_MAIN(TestVolcanoWaits)
#include "tst_volcanowaits.moc"
