#include "models/analysis/checklist.h"
#include "models/devices/holdings.h"
#include "tests/fixtures/waitingcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

void addUnplaced(WaitingCluster &cluster, const Pods &pods, const QString &message = "no node")
{
    cluster.addJob("job", pods);
    cluster.addPods("job", pods, unschedulable(message));
}

} // namespace

class TestPodWaits : public QObject
{
    Q_OBJECT

private slots:
    void aPodIsJudgedByEveryResourceOnTheNodesThatItMayUse_data()
    {
        QTest::addColumn<QString>("limits");
        QTest::addColumn<QString>("placement");
        QTest::addColumn<QString>("reasons");
        QTest::addColumn<QString>("finding");
        const auto row = [](const char *name, const char *limits, const QString &placement,
                            const char *reasons, const char *finding = "") {
            QTest::newRow(name) << limits << placement << reasons << finding;
        };
        const QString byName =
            "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
            "[{matchFields: [{key: metadata.name, operator: In, values: [%1]}]}]}}}";
        row("it fits", "GPU: 2", {}, "other");
        row("cores, with GPUs free", "cpu: 24, GPU: 5", {}, "insufficient-resource cpu 24/14");
        row("GPUs in pieces", "GPU: 6", {}, "insufficient-resource GPU 6/5", "fragmented-gpus");
        row("GPUs under pressure do not count", "GPU: 8", {}, "insufficient-resource GPU 8/5");
        row("another vendor", "amd.com/gpu: 4", {}, "insufficient-resource amd.com/gpu 4/1");
        row("a profile that no node has", "nvidia.com/mig-3g.40gb: 1", {},
            "insufficient-resource nvidia.com/mig-3g.40gb 1/0", "fits-no-node");
        row("more than any node has", "GPU: 1, rdma/hca: 8", {}, "insufficient-resource rdma/hca 8/4",
            "fits-no-node");
        row("on different nodes", "amd.com/gpu: 1, rdma/hca: 1", {}, "insufficient-resource rdma/hca 1/0",
            "fits-no-node");
        row("what an extension hands out", "GPU: 1, nvidia.com/gpumem: 3000", {}, "other");
        row("no pod slot", "cpu: 1", byName.arg("amd"), "insufficient-resource pods 1/0");
        row("tied to a small node", "GPU: 4", byName.arg("small"), "insufficient-resource GPU 4/2",
            "fits-no-node");
        row("tied to a node under pressure", "GPU: 1", byName.arg("pressed"), "no-matching-node");
        row("no such label", "cpu: 1", "nodeSelector: {pool: gone}", "no-matching-node", "fits-no-node");
        row("only a tainted node is large enough", "GPU: 16", {},
            "no-matching-node, insufficient-resource GPU 16/8", "fits-no-node");
        row("it tolerates that node", "GPU: 16", "tolerations: [{key: reserved, operator: Exists}]", "other");
    }

    void aPodIsJudgedByEveryResourceOnTheNodesThatItMayUse()
    {
        QFETCH(QString, limits);
        QFETCH(QString, placement);
        QFETCH(QString, reasons);
        WaitingCluster cluster;
        cluster.addNode("busy", "GPU: 8, rdma/hca: 4");
        cluster.occupy("busy", "cpu: 50, GPU: 3");
        cluster.addNode("small", "GPU: 2");
        cluster.addNode("pressed", "GPU: 8",
                        "taints: [{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}]");
        cluster.addNode("reserved", "GPU: 16", "taints: [{key: reserved, effect: NoSchedule}]");
        cluster.addNode("amd", placement.isEmpty() ? "amd.com/gpu: 8" : "amd.com/gpu: 8, pods: 1");
        cluster.occupy("amd", "amd.com/gpu: 7");
        addUnplaced(cluster, {1, limits, placement});
        QCOMPARE(cluster.verdict(), "pending scheduling: " + reasons);
        QTEST(cluster.findings().join(' '), "finding");
    }

    void whereTheSchedulerDisagreesItIsOnlyQuoted_data()
    {
        QTest::addColumn<QString>("causes");
        QTest::addColumn<QString>("reasons");
        QTest::newRow("it agrees") << "1 Insufficient nvidia.com/gpu, 1 node(s) had untolerated taint {a: b}"
                                   << "insufficient-resource GPU 4/2";
        QTest::newRow("another resource") << "1 Insufficient cpu" << "other";
        QTest::newRow("anti-affinity") << "1 node(s) didn't match pod anti-affinity rules" << "other";
        QTest::newRow("a volume in another zone") << "1 node(s) had volume node affinity conflict" << "other";
        QTest::newRow("an unbound volume")
            << "pod has unbound immediate PersistentVolumeClaims" << "unbound-volume";
        QTest::newRow("a missing volume") << "persistentvolumeclaim \"data\" not found" << "unbound-volume";
        QTest::newRow("a claim") << "1 cannot allocate all claims" << "unallocated-claim";
    }

    void whereTheSchedulerDisagreesItIsOnlyQuoted()
    {
        QFETCH(QString, causes);
        QFETCH(QString, reasons);
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.occupy("n1", "GPU: 6");
        addUnplaced(cluster, {1, "GPU: 4"},
                    "0/2 nodes are available: " + causes +
                        ". no new claims to deallocate, preemption: 0/2 nodes are available: 2 Insufficient "
                        "nvidia.com/gpu.");
        QCOMPARE(cluster.verdict(), "pending scheduling: " + reasons);
        VERIFY_CONTAINS(cluster.message(), causes);
    }

    void aRunningPodHidesNoStuckOne()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.addJob("job", {8, "GPU: 6"}, "ready: 1");
        cluster.addPods("job", {1, "GPU: 6", "nodeName: n1"}, "phase: Running");
        cluster.addPods("job", {7, "GPU: 6"}, unschedulable("full"), 1);
        QCOMPARE(cluster.verdict(), "running scheduling: insufficient-resource GPU 6/2");
        VERIFY_CONTAINS(cluster.message(), "Each of 7 pods needs 6 GPUs");

        cluster.addPods("job", {1, "GPU: 9"}, unschedulable("full"), 7);
        QCOMPARE(cluster.verdict(),
                 "running scheduling: insufficient-resource GPU 9/8, insufficient-resource GPU 6/2");
    }

    void unhealthyGpusAreNamedAndMayComeBack()
    {
        WaitingCluster cluster;
        cluster.put("Node", "n1", "status: {capacity: {GPU: 16}, allocatable: {GPU: 0}}");
        addUnplaced(cluster, {1, "GPU: 1"});
        QCOMPARE(cluster.verdict(), "pending scheduling: insufficient-resource GPU 1/0");
        VERIFY_CONTAINS(cluster.message(), "16 GPUs as unhealthy");
        QCOMPARE(cluster.findings(), QStringList());
        VERIFY_CONTAINS(nextStepsFor(cluster.job()).first(), "Repairing");

        cluster.put("Node", "n1", "status: {capacity: {GPU: 16}, allocatable: {GPU: 15}}");
        cluster.occupy("n1", "GPU: 15");
        addUnplaced(cluster, {1, "GPU: 8"});
        QCOMPARE(nextStepsFor(cluster.job()).first(),
                 "Wait for other pods to end, ask for less, or add nodes.");
    }

    void aNominatedPodNeedsNoAdviceButItsMissingSiblingDoes()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.occupy("n1", "GPU: 8");
        cluster.addJob("job", {2, "GPU: 8"});
        cluster.addPods("job", {1, "GPU: 8"}, unschedulable("full") + ", nominatedNodeName: n1");
        QCOMPARE(nextStepsFor(cluster.job()).size(), 1);
        VERIFY_CONTAINS(nextStepsFor(cluster.job()).first(), "This is not why it waits");
        cluster.addEvent("job", "FailedCreate", "exceeded quota");
        VERIFY_CONTAINS(nextStepsFor(cluster.job()).first(), "Fix the cause that the refusal reports");
    }

    void aSelectorIsQuotedOnlyIfNoAffinityCouldBeAtFault()
    {
        WaitingCluster cluster;
        cluster.addNode("n1", "GPU: 8", {}, "os: linux");
        addUnplaced(cluster, {1, "cpu: 1", "nodeSelector: {os: windows}"});
        VERIFY_CONTAINS(cluster.message(), "Its nodeSelector is os=windows.");
        addUnplaced(cluster, {1, "cpu: 1",
                              "nodeSelector: {os: linux}, affinity: {nodeAffinity: "
                              "{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
                              "[{matchExpressions: [{key: zone, operator: Exists}]}]}}}"});
        QCOMPARE(cluster.verdict(), "pending scheduling: no-matching-node");
        QVERIFY(!cluster.message().contains("os=linux"));
    }

    void whatCannotBeReadIsNoShortage()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.occupy("n1", "GPU: many");
        addUnplaced(cluster, {1, "GPU: 1"});
        QCOMPARE(cluster.verdict(), "pending scheduling: other");
        cluster.occupy("n1", "GPU: 8");
        cluster.withhold(sources::nodes);
        QCOMPARE(cluster.verdict(), "pending scheduling: other");
        VERIFY_CONTAINS(cluster.message(), "This answer is partial");
    }

    void aPodOnALostNodeDoesNotRun()
    {
        WaitingCluster cluster;
        cluster.put("Node", "lost",
                    "status: {allocatable: {GPU: 8}, conditions: [{type: Ready, status: Unknown}]}");
        cluster.put("TFJob", "a/job", conditions({"Running"}));
        cluster.put("Pod", "a/old", podSpec("GPU: 8", "nodeName: lost") + ", status: {phase: Running}",
                    "deletionTimestamp: '2026-01-01T00:00:00Z', " +
                        ownedBy("kubeflow.org/v1", "TFJob", "a/job"));
        QCOMPARE(cluster.verdict(), "pending");
        cluster.addPods("job", {1, "GPU: 8"}, unschedulable("none"));
        QCOMPARE(cluster.verdict(), "pending scheduling: no-matching-node");
        QCOMPARE(cluster.findings(), QStringList());
    }

    void gatesAndIncompleteGroupsAreNamed()
    {
        WaitingCluster cluster;
        cluster.addJob("job", {1, "GPU: 1"});
        cluster.addPods("job", {1, "GPU: 1", "schedulingGates: [{name: example.com/budget}]"},
                        "phase: Pending");
        QCOMPARE(cluster.verdict(), "pending scheduling: scheduling-gated");
        VERIFY_CONTAINS(cluster.message(), "example.com/budget");

        cluster.configureKueue("integrations: {frameworks: [pod]}");
        cluster.put("Pod", "a/member",
                    podSpec("GPU: 1", "schedulingGates: [{name: kueue.x-k8s.io/admission}]"),
                    "labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: group, "
                    "team: vision}, "
                    "annotations: {kueue.x-k8s.io/pod-group-total-count: '4'}");
        QCOMPARE(cluster.verdict("group"), "suspended scheduling: gang-incomplete");
        QCOMPARE(cluster.job("group").record->team("team"), "vision");
    }

    void aRefusalCountsOnlyWhileAPodIsMissing()
    {
        WaitingCluster cluster;
        cluster.addJob("job", {2, "cpu: 1"});
        QCOMPARE(cluster.verdict(), "pending");
        QCOMPARE(cluster.analyse()->namespacesNeedingEvents, QSet{u"a"_s});
        cluster.snapshot().events.unreadNamespaces = {"a"};
        QCOMPARE(cluster.job().waiting->unread, QStringList{sources::events});

        cluster.snapshot().events = {};
        cluster.addEvent("job", "FailedCreate", "admission webhook denied the request");
        QCOMPARE(cluster.verdict(), "pending scheduling: pod-creation-refused");
        VERIFY_CONTAINS(cluster.message(), "webhook denied");
        cluster.addPods("job", {1, "cpu: 1", "nodeName: n1"}, "phase: Running");
        QCOMPARE(cluster.verdict(), "running scheduling: pod-creation-refused");
        cluster.addPods("job", {1, "cpu: 1", "nodeName: n1"}, "phase: Succeeded", 1);
        QCOMPARE(cluster.verdict(), "running");
    }

    void aRefusalHoldsInAWorkQueueUntilANewerPodComes()
    {
        WaitingCluster cluster;
        cluster.addJob("job", {2, "cpu: 1"});
        const auto addDone = [&](int index, Duration age) {
            cluster.put("Pod", u"a/done-%1"_s.arg(index), "status: {phase: Succeeded}",
                        u"creationTimestamp: '%1', "_s.arg(toRfc3339(systemNow() - age)) +
                            ownedBy("batch/v1", "Job", "a/job"));
        };
        for (int index = 0; index < 3; ++index)
            addDone(index, 20min);
        cluster.addEvent("job", "FailedCreate", "exceeded quota", 5min);
        VERIFY_CONTAINS(cluster.message(), "The last attempt to create one of its pods was refused.");
        addDone(3, 1min);
        QVERIFY(!cluster.verdict().contains("pod-creation-refused"));
    }

    void aRefusalThatIsOlderThanAPodHasPassed()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.addJob("job", {4, "cpu: 1"});
        cluster.put("Pod", "a/last", podSpec("cpu: 1", "nodeName: n1") + ", status: {phase: Running}",
                    u"creationTimestamp: '%1', "_s.arg(toRfc3339(systemNow() - 1min)) +
                        ownedBy("batch/v1", "Job", "a/job"));
        cluster.addEvent("job", "FailedCreate", "exceeded quota", 6min);
        QCOMPARE(cluster.verdict(), "running");

        // A job that has not started cannot have lost its other pods by their success.
        cluster.put("Pod", "a/last", podSpec("cpu: 1") + ", status: {phase: Pending}",
                    u"creationTimestamp: '%1', "_s.arg(toRfc3339(systemNow() - 1min)) +
                        ownedBy("batch/v1", "Job", "a/job"));
        QCOMPARE(cluster.verdict(), "pending scheduling: pod-creation-refused, other");
    }

    void aPodWhoseNodeIsLostOrGoneSaysSo()
    {
        WaitingCluster cluster;
        cluster.put("Node", "lost",
                    "status: {conditions: [{type: Ready, status: Unknown, lastTransitionTime: "
                    "'2026-03-01T00:00:00Z'}]}");
        cluster.addJob("job", {1, "cpu: 1"});
        cluster.addPods("job", {1, "cpu: 1", "nodeName: lost"}, "phase: Running");
        QCOMPARE(cluster.message(), "Its pod job-0 is on the node lost, which is not ready.");
        QCOMPARE(toRfc3339(*cluster.job().waiting->since), "2026-03-01T00:00:00Z");
        cluster.addPods("job", {1, "cpu: 1", "nodeName: gone"}, "phase: Pending");
        QCOMPARE(cluster.message(), "Its pod job-0 is bound to the node gone, which does not exist.");
    }

    void aSentenceShowsWhatDiffers()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.addJob("job", {1, "cpu: 1"});
        cluster.addPods("job", {1, "memory: 549755814888"}, "phase: Pending");
        VERIFY_CONTAINS(cluster.message(), "has 549,755,813,888 bytes of memory");
        cluster.addPods("job", {1, "cpu: 1", "nodeSelector: {pool: gpus}"}, "phase: Pending");
        VERIFY_CONTAINS(cluster.message(), "Its nodeSelector is pool=gpus.");
    }

    void aClusterWithoutNodesBlamesNoSelector()
    {
        WaitingCluster cluster;
        cluster.addJob("job", {1, "cpu: 1"});
        cluster.addPods("job", {1, "cpu: 1"}, "phase: Pending");
        QCOMPARE(cluster.message(), "The cluster has no nodes at present.");
    }

    void aNodeIsPromisedOnlyByTheLatestAndARecentEvent()
    {
        WaitingCluster cluster;
        addUnplaced(cluster, {1, "GPU: 1"});
        const auto isPromised = [&] { return cluster.verdict().contains("node-provisioning"); };
        cluster.addEvent("job-0", "TriggeredScaleUp", "up", 40min);
        QVERIFY(!isPromised());
        cluster.addEvent("job-0", "TriggeredScaleUp", "up", 6min);
        QVERIFY(isPromised());
        cluster.addEvent("job-0", "NotTriggerScaleUp", "in backoff", 1min);
        QVERIFY(!isPromised());
    }

    void aPodOnANodeSaysWhyItIsNotAtWork_data()
    {
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("event");
        QTest::addColumn<QString>("verdict");
        const auto waits = [](const char *reason) {
            return u"containerStatuses: [{name: main, state: {waiting: {reason: %1}}}]"_s.arg(reason);
        };
        const auto row = [](const QString &status, const char *event, const char *verdict) {
            QTest::addRow("%s %s", qPrintable(status), event) << status << event << verdict;
        };
        row(waits("ImagePullBackOff"), "", "pending startup: image-pull");
        row(waits("InvalidImageName"), "FailedMount", "pending startup: image-pull");
        row(waits("CreateContainerConfigError"), "", "pending startup: container-config");
        row(waits("ContainerCreating"), "", "pending startup: initializing");
        row(waits("ContainerCreating"), "FailedMount", "pending startup: volume-mount");
        row(waits("ContainerCreating"), "FailedCreatePodSandBox", "pending startup: other");
        row(waits("ContainerCreating"), "FailedPrepareDynamicResources", "pending startup: other");
        row(waits("ContainerCreating") + ", conditions: [{type: PodReadyToStartContainers, status: 'True'}]",
            "FailedMount", "pending startup: initializing");
        row(waits("PodInitializing") + ", initContainerStatuses: [{name: fetch, state: {running: {}}}]",
            "FailedMount", "pending startup: initializing");
        row(waits("PodInitializing") +
                ", initContainerStatuses: [{name: fetch, state: {waiting: {reason: CrashLoopBackOff}}}]",
            "", "restarting startup: crash-loop");
        row("phase: Running, " + waits("CrashLoopBackOff"), "", "restarting startup: crash-loop");
        row("phase: Running, containerStatuses: [{name: main, restartCount: 3, state: {terminated: "
            "{exitCode: 1}}}]",
            "", "restarting startup: crash-loop");
        row("phase: Running, containerStatuses: [{name: main, restartCount: 3, state: {running: {}}}]", "",
            "running");
    }

    void aPodOnANodeSaysWhyItIsNotAtWork()
    {
        QFETCH(QString, status);
        QFETCH(QString, event);
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.addJob("job", {1, "cpu: 1"});
        cluster.addPods("job", {1, "cpu: 1", "nodeName: n1, restartPolicy: OnFailure"}, status);
        cluster.addEvent("job-0", "'" + event + "'", "it failed");
        QTEST(cluster.verdict(), "verdict");
    }

    void theChecklistSetsAskedBesideAvailable()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.addClusterQueue("main", "[{h100: {GPU: 20}}]", "{h100: {GPU: 9}}");
        cluster.addQueued("job", {{1, "GPU: 12"}});
        QStringList lines;
        for (const StageCheck &check : checklistOf(cluster.job()))
            lines.append(QStringList(QStringList{labelOf(check.standing)} + check.notes).join(": "));
        QCOMPARE(lines, (QStringList{"Passed", "Waits here: 12 GPUs requested, 11 available", "Not reached",
                                     "Will wait here: 12 GPUs requested, 8 at most", "Not reached"}));

        cluster.addQueued("small", {{1, "GPU: 1"}});
        QCOMPARE(checklistOf(cluster.job("small")).at(1).notes, QStringList{"Not admitted yet"});
    }

    void freeGpusAreThoseThatAPodCouldGet()
    {
        WaitingCluster cluster;
        cluster.addNode("real", "GPU: 8, amd.com/gpu: 2");
        cluster.occupy("real", "GPU: 3, amd.com/gpu: 4");
        cluster.addNode("virtual", "GPU: 100", {}, "type: virtual-kubelet");
        cluster.addNode("leaving", "GPU: 8",
                        "taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]");
        cluster.put("Node", "pressed",
                    "status: {allocatable: {GPU: 8}, conditions: [{type: DiskPressure, status: 'True'}]}");
        cluster.put("Node", "lost",
                    "status: {allocatable: {GPU: 8}, conditions: [{type: Ready, status: Unknown}]}");
        cluster.addNode("amd", "amd.com/gpu: 8");
        cluster.addClusterQueue("main", "[{any: {GPU: 8}}]");
        const AnalysisPtr analysis = cluster.analyse();
        QCOMPARE(analysis->nodeTotals.freeGpus, 5 + 8);
        QCOMPARE(analysis->nodeTotals.gpu.allocatable, 42);
        QCOMPARE(analysis->flavors.at(0).physical, 32);
        QCOMPARE(analysis->flavors.at(0).free, 5);
    }

    void partsOfCardsAreNoWholeGpus_data()
    {
        QTest::addColumn<QString>("offer");
        QTest::addColumn<QString>("metadata");
        QTest::addColumn<double>("share");
        QTest::newRow("AMD by label")
            << "amd.com/gpu: 64" << "labels: {amd.com/compute-memory-partition: cpx_nps4}" << 0.125;
        QTest::newRow("AMD by name") << "amd.com/dpx_nps2: 16" << "" << 0.5;
        QTest::newRow("AMD unpartitioned")
            << "amd.com/gpu: 8" << "labels: {amd.com/compute-memory-partition: spx_nps1}" << 1.0;
        QTest::newRow("Intel") << "gpu.intel.com/i915: 20" << "labels: {gpu.intel.com/device.count: '2'}"
                               << 0.1;
        QTest::newRow("HAMi") << "GPU: 10" << "annotations: {hami.io/node-nvidia-register: 'a,5,1:b,5,1:'}"
                              << 0.2;
        QTest::newRow("HAMi in JSON")
            << "GPU: 10" << "annotations: {hami.io/node-nvidia-register: '[{\"id\":\"a\"}]'}" << 0.1;
    }

    void partsOfCardsAreNoWholeGpus()
    {
        QFETCH(QString, offer);
        QFETCH(QString, metadata);
        QFETCH(double, share);
        WaitingCluster cluster;
        cluster.put("Node", "n1", "status: {allocatable: {" + offer + "}}", metadata);
        cluster.occupy("n1", offer.section(':', 0, 0) + ": 1");
        const AnalysisPtr analysis = cluster.analyse();
        QCOMPARE(analysis->nodes.rows.at(0).cards.resources.at(0).kind,
                 share < 1 ? DeviceKind::Shared : DeviceKind::Whole);
        QCOMPARE(analysis->nodeTotals.freeGpus, share < 1 ? 0 : 7);
        const Snapshot &snapshot = cluster.snapshot();
        QCOMPARE(cardsOf(**snapshot.pods.records().begin(), snapshot).value_or(-1), share);
    }
};

QTEST_GUILESS_MAIN(TestPodWaits)
#include "tst_podwaits.moc"
