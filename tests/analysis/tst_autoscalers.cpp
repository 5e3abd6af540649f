#include "tests/fixtures/waitingcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Its job's one pod waits for a node with GPUs.
class ScaledCluster : public WaitingCluster
{
public:
    ScaledCluster()
    {
        addNode("cpu", "pods: 110");
        addJob("job", {1, "GPU: 8"});
        addPods("job", {1, "GPU: 8"}, unschedulable("0/1 nodes are available: 1 Insufficient GPU."));
    }

    bool isNodeComing() const
    {
        const bool hasReason = verdict().endsWith(", node-provisioning");
        if (hasReason != message().contains("may be coming"))
            abandon("The reason and the message disagree: " + message());
        return hasReason;
    }

    void addStatus(const QString &scaleUp, Duration age)
    {
        put("ConfigMap", "status",
            u"data: {status: \"nodeGroups: [{name: h100, scaleUp: {%1, lastProbeTime: '%2'}}]\"}"_s.arg(
                scaleUp, toRfc3339(systemNow() - age)));
    }
};

const char *const scaleUp = "pod triggered scale-up: [{h100 0->1 (max: 4)}]";

QString withConditions(const QString &list)
{
    return "status: {conditions: [" + list + "]}";
}

} // namespace

class TestAutoscalers : public QObject
{
    Q_OBJECT

private slots:
    void theNewestEventOfThisVeryPodDecides()
    {
        ScaledCluster cluster;
        cluster.put(
            "EventList", "events",
            u"items: [{involvedObject: {namespace: a, name: job-0, uid: earlier}, reason: TriggeredScaleUp, lastTimestamp: '%1'}]"_s
                .arg(toRfc3339(systemNow())));
        QVERIFY(!cluster.isNodeComing());
        cluster.addEvent("job-0", "TriggeredScaleUp", scaleUp, 6min);
        QVERIFY(cluster.isNodeComing());
        VERIFY_CONTAINS(cluster.message(), "its node group h100 for a node 6 min ago");
        cluster.addEvent("job-0", "FailedScheduling", "by kube-scheduler", 2min);
        QVERIFY(cluster.isNodeComing());
        cluster.addEvent("job-0", "NotTriggerScaleUp", "max node group size reached", 3min);
        QVERIFY(!cluster.isNodeComing());
        VERIFY_CONTAINS(cluster.message(), "The Cluster Autoscaler says: max node group size reached");
    }

    void aLaterStatusOverridesTheEvent()
    {
        ScaledCluster cluster;
        cluster.addEvent("job-0", "TriggeredScaleUp", scaleUp, 40min);
        cluster.addStatus("status: InProgress", 50min);
        QVERIFY(!cluster.isNodeComing());
        cluster.addStatus("status: InProgress", 0min);
        QVERIFY(cluster.isNodeComing());
        cluster.addEvent("job-0", "TriggeredScaleUp", scaleUp, 4min);
        cluster.addStatus("status: Backoff, backoffInfo: {errorMessage: no capacity}", 0min);
        QVERIFY(!cluster.isNodeComing());
        VERIFY_CONTAINS(cluster.message(), "says: no capacity");
        cluster.put("ConfigMap", "status",
                    "data: {status: 'Cluster-autoscaler status at noon: ScaleUp: Backoff'}");
        QVERIFY(cluster.isNodeComing());
    }

    void karpentersNodeComesWhileItsClaimIsUnderWay()
    {
        ScaledCluster cluster;
        cluster.addEvent("job-0", "Nominated", "Pod should schedule on: nodeclaim/x7, node/old");
        QVERIFY(!cluster.isNodeComing());
        VERIFY_CONTAINS(cluster.message(), "no longer exists");
        cluster.withhold(sources::nodeClaims);
        QVERIFY(!cluster.message().contains("No node is coming"));
        cluster.put("NodeClaim", "x7",
                    withConditions("{type: Launched, status: Unknown, reason: AwaitingReconciliation}"));
        QVERIFY(cluster.isNodeComing());
        cluster.put(
            "NodeClaim", "x7",
            withConditions("{type: Launched, status: Unknown, reason: LaunchFailed, message: over quota}"));
        QVERIFY(!cluster.isNodeComing());
        VERIFY_CONTAINS(cluster.message(), "Karpenter says: over quota");
        cluster.put("NodeClaim", "x7", conditions({"Launched"}), "deletionTimestamp: '2026-01-01T00:00:00Z'");
        QVERIFY(!cluster.isNodeComing());
        cluster.put("NodeClaim", "x7", conditions({"Launched", "Registered", "Initialized"}));
        QVERIFY(!cluster.isNodeComing());
    }

    void karpentersRefusalComesWithItsPoolsLimit()
    {
        ScaledCluster cluster;
        cluster.put("NodePool", "big", "spec: {limits: {GPU: 12}}, status: {resources: {GPU: 8}}");
        cluster.put("EventList", "events",
                    "items: [{involvedObject: {uid: a/job-0}, reason: FailedScheduling, source: {component: "
                    "karpenter}, message: 'all available instance types exceed limits for nodepool "
                    "(NodePool=big)'}]");
        QVERIFY(!cluster.isNodeComing());
        VERIFY_CONTAINS(cluster.message(), "The NodePool big has 8 of at most 12 GPUs.");
    }

    void aProvisioningRequestBringsNodesUntilItEnds_data()
    {
        QTest::addColumn<QString>("fields");
        QTest::addColumn<bool>("isComing");
        const QString provisioned =
            "{type: Accepted, status: 'True'}, {type: Provisioned, status: 'False', reason: %1}";
        QTest::newRow("untouched") << "" << false;
        QTest::newRow("accepted") << conditions({"Accepted"}) << true;
        QTest::newRow("provisioning") << withConditions(provisioned.arg("CapacityIsProvisioned")) << true;
        QTest::newRow("no capacity") << withConditions(provisioned.arg("CapacityIsNotFound")) << false;
        QTest::newRow("has room") << withConditions(provisioned.arg("CapacityIsFound")) << false;
        QTest::newRow("only checks")
            << conditions({"Accepted"}) +
                   ", spec: {provisioningClassName: check-capacity.autoscaling.x-k8s.io}"
            << false;
        for (const char *end : {"Failed", "BookingExpired", "CapacityRevoked"})
            QTest::newRow(end) << conditions({"Accepted", end}) << false;
    }

    void aProvisioningRequestBringsNodesUntilItEnds()
    {
        QFETCH(QString, fields);
        ScaledCluster cluster;
        cluster.put("ProvisioningRequest", "a/more", fields);
        cluster.put("Pod", "a/job-0", podSpec("GPU: 8"),
                    ownedBy("batch/v1", "Job", "a/job") +
                        ", annotations: {autoscaling.x-k8s.io/consume-provisioning-request: more}");
        QTEST(cluster.isNodeComing(), "isComing");
    }
};

BATCHSCOPE_TEST_MAIN(TestAutoscalers)
#include "tst_autoscalers.moc"
