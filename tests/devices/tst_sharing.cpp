#include "models/nodes/nodedetail.h"
#include "tests/fixtures/waitingcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

const QString byKai = "schedulerName: kai-scheduler";

} // namespace

class TestSharing : public QObject
{
    Q_OBJECT

private slots:
    void cardsStandBesideTheSchedulersUnits_data()
    {
        for (const char *column : {"offers", "ofNode", "limits", "ofPod", "node", "job"})
            QTest::addColumn<QString>(column);
        QTest::newRow("time-slicing") << "GPU: 8" << "labels: {nvidia.com/gpu.replicas: '4'}" << "GPU: 3"
                                      << "" << "3/8 units, 0.75/2 cards, 0 free" << "asks 3, holds 3 as 0.75";
        QTest::newRow("renamed on some cards")
            << "GPU: 2, GPU.shared: 8" << "labels: {nvidia.com/gpu.replicas: '4', nvidia.com/gpu.count: '4'}"
            << "GPU.shared: 1" << "" << "0/2 units, 0.25/4 cards, 2 free" << "asks 0, holds 0 as 0.25";
        QTest::newRow("MIG, mixed") << "GPU: 2, nvidia.com/mig-3g.40gb: 4"
                                    << "labels: {nvidia.com/gpu.count: '4', nvidia.com/gpu.replicas: '0'}"
                                    << "GPU: 1, nvidia.com/mig-3g.40gb: 2" << ""
                                    << "1/2 units, 1.86/4 cards, 1 free" << "asks 1, holds 1 as 1.86";
        QTest::newRow("MIG with replicas")
            << "nvidia.com/mig-1g.5gb: 14"
            << "labels: {nvidia.com/gpu.count: '1', nvidia.com/mig-1g.5gb.replicas: '2'}"
            << "nvidia.com/mig-1g.5gb: 7" << "" << "0/0 units, 0.5/1 cards, 0 free"
            << "asks 0, holds 0 as 0.5";
        QTest::newRow("MIG, single")
            << "GPU: 4" << "labels: {nvidia.com/gpu.count: '4', nvidia.com/gpu.product: A100-MIG-3g.40gb}"
            << "GPU: 1" << "" << "1/4 units, 0.43/? cards, 0 free" << "asks 1, holds 1 as 0.43";
        QTest::newRow("HAMi")
            << "GPU: 20"
            << R"(annotations: {hami.io/node-nvidia-register: '[{"id": "a", "devmem": 40}, {"id": "b", "devmem": 80}]'})"
            << "GPU: 2" << "annotations: {hami.io/vgpu-devices-allocated: 'a,NVIDIA,10,0:;b,NVIDIA,40,0:;'}"
            << "2/20 units, 0.75/2 cards, 0 free" << "asks 2, holds 2 as 0.75";
        QTest::newRow("HAMi, corrupt")
            << "GPU: 10" << R"(annotations: {hami.io/node-nvidia-register: '[{"id": "a", "devmem": 40}]'})"
            << "GPU: 1" << "annotations: {hami.io/vgpu-devices-allocated: 'a,NVIDIA,many,0:;'}"
            << "1/10 units, ?/1 cards, 0 free" << "asks 1, holds 1 as ?";
        QTest::newRow("Volcano")
            << "volcano.sh/vgpu-number: 20"
            << "annotations: {volcano.sh/node-vgpu-register: 'a,10,40,A100,true:b,10,40,A100,true:'}"
            << "volcano.sh/vgpu-number: 1" << "annotations: {volcano.sh/vgpu-ids-new: 'b,NVIDIA,30,0:'}"
            << "0/0 units, 0.75/2 cards, 0 free" << "asks 0, holds 0 as 0.75";
        QTest::newRow("AMD by label")
            << "amd.com/gpu: 16" << "labels: {amd.com/compute-memory-partition: cpx_nps4}" << "amd.com/gpu: 2"
            << "" << "2/16 units, 0.25/2 cards, 0 free" << "asks 2, holds 2 as 0.25";
        QTest::newRow("AMD by name") << "amd.com/spx_nps1: 2, amd.com/qpx_nps4: 4" << ""
                                     << "amd.com/qpx_nps4: 1" << "" << "0/2 units, 0.25/3 cards, 2 free"
                                     << "asks 0, holds 0 as 0.25";
        QTest::newRow("Intel") << "gpu.intel.com/i915: 10, gpu.intel.com/i915_monitoring: 1"
                               << "labels: {gpu.intel.com/device-id.0380-56c0.count: '2'}"
                               << "gpu.intel.com/i915: 1" << "" << "1/10 units, 0.2/2 cards, 0 free"
                               << "asks 1, holds 1 as 0.2";
        QTest::newRow("KAI by memory") << "GPU: 4" << "labels: {nvidia.com/gpu.memory: '8000'}" << ""
                                       << "annotations: {gpu-memory: '2000', gpu-fraction-num-devices: '2'}"
                                       << "0/4 units, 0.5/4 cards, 4 free" << "asks 0, holds 0 as 0.5";
        QTest::newRow("KAI on an unlabelled node")
            << "GPU: 4" << "" << "" << "annotations: {gpu-memory: '2000'}" << "0/4 units, ?/4 cards, 4 free"
            << "asks 0, holds 0 as ?";
    }

    void cardsStandBesideTheSchedulersUnits()
    {
        QFETCH(QString, offers);
        QFETCH(QString, ofNode);
        QFETCH(QString, limits);
        QFETCH(QString, ofPod);
        WaitingCluster cluster;
        cluster.put("Node", "n1", "status: {allocatable: {" + offers + "}}", ofNode);
        cluster.addJob("job", {1, limits});
        cluster.put("Pod", "a/job-0",
                    podSpec(limits, byKai + ", nodeName: n1") + ", status: {phase: Running}",
                    ownedBy("batch/v1", "Job", "a/job") + ", " + ofPod);
        QTEST(cluster.gpusOn("n1"), "node");
        QTEST(cluster.gpusOf(), "job");
    }

    void anUnhealthyCardIsStillACard()
    {
        WaitingCluster cluster;
        cluster.put("Node", "n1", "status: {capacity: {GPU: 8}, allocatable: {GPU: 7}}");
        QCOMPARE(cluster.gpusOn("n1"), "0/7 units, 0/8 cards, 7 free");
        cluster.addNode("closed", "GPU: 8", "unschedulable: true");
        QCOMPARE(cluster.gpusOn("closed"), "0/8 units, 0/8 cards, 0 free");
    }

    void theExporterCountsTheCardsBehindSlicesOfOneName()
    {
        WaitingCluster cluster;
        cluster.addNode("n1", "GPU: 3", {}, "nvidia.com/gpu.product: A100-MIG-3g.40gb");
        cluster.snapshot().gpuReadings.insert(
            "n1", std::make_shared<const NodeGpus>(NodeGpus{{{.uuid = "a"}, {.uuid = "a"}, {.uuid = "b"}}}));
        QCOMPARE(cluster.gpusOn("n1"), "0/3 units, 0/2 cards, 0 free");
    }

    void aReservationPodTakesItsCardAndHoldsNothing()
    {
        WaitingCluster cluster;
        cluster.addNode("n1", "GPU: 4");
        const QString group = "labels: {runai-gpu-group: one}";
        cluster.put("Pod", "kai-resource-reservation/one",
                    podSpec("GPU: 1", "nodeName: n1") + ", status: {phase: Running}", group);
        const QString quarter = "annotations: {gpu-fraction: '0.25'}";
        cluster.put(
            "Job", "a/job",
            u"spec: {parallelism: 3, template: {metadata: {%1}, %2}}"_s.arg(quarter, podSpec({}, byKai)));
        for (const char *name : {"a/job-0", "a/job-1", "a/job-2"})
            cluster.put("Pod", name, podSpec({}, byKai + ", nodeName: n1") + ", status: {phase: Running}",
                        QStringList{ownedBy("batch/v1", "Job", "a/job"), group, quarter}.join(", "));
        QCOMPARE(cluster.gpusOn("n1"), "1/4 units, 0.75/4 cards, 3 free");
        QCOMPARE(cluster.gpusOf(), "asks 0, holds 0 as 0.75");
        QCOMPARE(cluster.job().requests.value_or(ResourceList()).gpus().millis(), 750);
        const NodeDetail detail = detailOfNode(cluster.snapshot(), JobIndex(cluster.snapshot()), "n1", {});
        QCOMPARE(detail.cards.size(), 1);
        QCOMPARE(detail.cards[0].tenants.size(), 3);
    }

    void aFractionNeedsRoomOnOneCard()
    {
        WaitingCluster cluster;
        cluster.addNode("n1", "GPU: 1");
        const QString group = "labels: {runai-gpu-group: one}";
        const QString half = "annotations: {gpu-fraction: '0.5'}";
        cluster.put("Pod", "kai-resource-reservation/one",
                    podSpec("GPU: 1", "nodeName: n1") + ", status: {phase: Running}", group);
        cluster.put("Pod", "a/tenant", podSpec({}, byKai + ", nodeName: n1") + ", status: {phase: Running}",
                    group + ", annotations: {gpu-fraction: '0.75'}");
        cluster.addJob("job", {});
        cluster.put("Pod", "a/job-0",
                    podSpec({}, byKai) + ", status: {" + unschedulable("Unable to schedule pod") + '}',
                    ownedBy("batch/v1", "Job", "a/job") + ", " + half);
        QCOMPARE(cluster.verdict(), "pending scheduling: insufficient-resource GPU 0.5/0.25");
    }

    void kubeSchedulerGivesNoFraction()
    {
        WaitingCluster cluster;
        cluster.addNode("n1", "GPU: 1");
        cluster.put("Pod", "a/pod",
                    podSpec({}, "schedulerName: default-scheduler, nodeName: n1") +
                        ", status: {phase: Running}",
                    "annotations: {gpu-fraction: '0.5'}");
        QCOMPARE(cluster.gpusOn("n1"), "0/1 units, 0/1 cards, 1 free");
    }
};

BATCHSCOPE_TEST_MAIN(TestSharing)
#include "tst_sharing.moc"
