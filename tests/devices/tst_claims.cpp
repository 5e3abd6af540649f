#include "models/history/usagetracker.h"
#include "models/kubeconfig/kubeconfig.h"
#include "models/monitor/monitoroptions.h"
#include "models/monitor/recorder.h"
#include "models/nodes/gpureadings.h"
#include "models/nodes/nodedetail.h"
#include "models/support/format.h"
#include "tests/fixtures/draobjects.h"
#include "tests/fixtures/recordedcluster.h"
#include "tests/fixtures/waitingcluster.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

const char *const cannotAllocate =
    "0/1 nodes are available: 1 cannot allocate all claims. still not schedulable";

/// It has the classes "gpu" and "mig".
class DraCluster : public WaitingCluster
{
public:
    DraCluster()
    {
        put("DeviceClass", "gpu", nvidiaClass("gpu"));
        put("DeviceClass", "mig", nvidiaClass("mig"));
    }

    void addDraNode(const QString &name, const QStringList &devices, const QString &driver = "gpu.nvidia.com")
    {
        addNode(name, "pods: 110");
        put("ResourceSlice", name, sliceOf(name, devices, driver));
    }

    /// A job whose pods each get a claim from a template of the job's name.
    void addClaimingJob(const QString &name, int pods, const QString &spec)
    {
        put("ResourceClaimTemplate", "a/" + name, "spec: {" + spec + '}');
        addJob(name, {pods, "cpu: 1", fromTemplate(name)});
        m_specs[name] = spec;
    }

    void run(const QString &job, int index, const QString &node, const QString &allocation)
    {
        const QString claim = u"%1-%2"_s.arg(job).arg(index);
        put("ResourceClaim", "a/" + claim, m_specs[job] + ", " + allocation);
        addPods(
            job, {1, "cpu: 1", fromTemplate(job) + ", nodeName: " + node},
            u"phase: Running, startTime: '%1', resourceClaimStatuses: [{name: c, resourceClaimName: %2}]"_s
                .arg(toRfc3339(systemNow() - 1h), claim),
            index);
    }

    void addWaiting(const QString &spec, const QString &message = cannotAllocate)
    {
        addClaimingJob("job", 1, spec);
        addPods("job", {1, "cpu: 1", fromTemplate("job")}, unschedulable(message));
    }

    QStringList rowsOn(size_t node = 0) const
    {
        const AnalysisPtr analysis = analyse();
        QStringList rows;
        for (const DeviceCount &one : analysis->nodes.rows[node].cards.resources)
            rows.append(one.describe());
        return rows;
    }

    std::optional<qint64> heldByJobs() const { return analyse()->frameworks.rows.front().gpusHeld; }

    static QString fromTemplate(const QString &name)
    {
        return "resourceClaims: [{name: c, resourceClaimTemplateName: " + name + "}]";
    }

private:
    QHash<QString, QString> m_specs;
};

QString selecting(const QString &expression)
{
    return "selectors: [{cel: {expression: \"" + expression + "\"}}]";
}

} // namespace

class TestClaims : public QObject
{
    Q_OBJECT

private slots:
    void eachPodHasItsOwnClaimAndEachNodeItsOwnCards()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(4));
        cluster.addDraNode("n2", cards(4));
        cluster.addClaimingJob("job", 3, asking("count: 2"));
        cluster.run("job", 0, "n1", allocated("n1", {"gpu-0", "gpu-1"}));
        cluster.run("job", 1, "n2", allocated("n2", {"gpu-0", "gpu-1"}));
        QCOMPARE(cluster.gpusOf(), "asks 6, holds 4 as 4");
        QCOMPARE(cluster.job().requests.value_or(ResourceList())[ResourceName(u"gpu"_s)],
                 Quantity::fromUnits(6));
        QCOMPARE(cluster.gpusOn("n2"), "2/4 units, 2/4 cards, 2 free");
        QCOMPARE(cluster.analyse()->nodeTotals.freeGpus, 4.0);

        // A claim takes its devices before its pod has a node.
        cluster.put("ResourceClaim", "a/early", asking() + ", " + allocated("n2", {"gpu-3"}));
        QCOMPARE(cluster.gpusOn("n2"), "3/4 units, 3/4 cards, 1 free");
    }

    void onlyAWholePoolOfTheLastGenerationCounts()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(8));
        cluster.addClaimingJob("job", 1, asking());
        cluster.run("job", 0, "n1", allocated("n1", {"gpu-7"}));
        cluster.put("ResourceSlice", "new", sliceOf("n1", cards(3), "gpu.nvidia.com", 2, 2));
        QCOMPARE(cluster.gpusOn("n1"), "1/3 units, 1/? cards, 3 free, partial");
        cluster.put("ResourceSlice", "rest", sliceOf("n1", {card(3)}, "gpu.nvidia.com", 2, 2));
        QCOMPARE(cluster.gpusOn("n1"), "1/4 units, 1/4 cards, 4 free");
        QCOMPARE(cluster.gpusOf(), "asks 1, holds 1 as 1");
    }

    void aSharedClaimCountsOnce()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(8));
        cluster.put("ResourceClaim", "a/shared",
                    asking("count: 2") + ", " + allocated("n1", {"gpu-0", "gpu-1"}));
        const QString use = "nodeName: n1, resourceClaims: [{name: c, resourceClaimName: shared}]";
        for (const auto &[name, pods] : {std::pair("job", 3), {"other", 1}}) {
            cluster.addJob(name, {pods, {}, use});
            cluster.addPods(name, {pods, {}, use}, "phase: Running");
        }
        QCOMPARE(cluster.gpusOf(), "asks 2, holds 2 as 1.5");
        QCOMPARE(cluster.gpusOf("other"), "asks 2, holds 2 as 0.5");
        QCOMPARE(cluster.heldByJobs(), 2);
        QCOMPARE(cluster.gpusOn("n1"), "2/8 units, 2/8 cards, 6 free");
        const NodeDetail detail = detailOfNode(cluster.snapshot(), JobIndex(cluster.snapshot()), "n1", {});
        QCOMPARE(detail.cards.size(), 8);
        QCOMPARE(detail.cards[1].tenants.size(), 4);
        QCOMPARE(detail.cards[1].tenants[0].share, 0.25);
    }

    void aDeviceThatAllowsSeveralClaimsIsSplitByMemory()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", {card(0, "allowMultipleAllocations: true"), card(1)});
        for (const char *name : {"job", "other"}) {
            cluster.addClaimingJob(name, 1, asking());
            cluster.run(name, 0, "n1",
                        allocated("n1", {"gpu-0"}, "request: r, consumedCapacity: {memory: 20Gi}"));
        }
        QCOMPARE(cluster.gpusOf(), "asks 1, holds 1 as 0.25");
        QCOMPARE(cluster.gpusOn("n1"), "1/2 units, 0.5/2 cards, 1 free");
        QCOMPARE(cluster.heldByJobs(), 1);
    }

    void otherDevicesAndAdminAccessAreNoGpus()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(2));
        cluster.put("ResourceSlice", "nics", sliceOf("n1", {"{name: gpu-0}"}, "dra.net"));
        cluster.put("DeviceClass", "gpu.nvidia.com", classSelecting("device.driver == 'dra.net'"));
        cluster.addClaimingJob("job", 1, asking("deviceClassName: gpu.nvidia.com"));
        cluster.run("job", 0, "n1", allocated("n1", {"gpu-0"}, "request: r", "dra.net"));
        cluster.addClaimingJob("probe", 1, asking("allocationMode: All, adminAccess: true"));
        cluster.run("probe", 0, "n1", allocated("n1", {"gpu-0", "gpu-1"}, "request: r, adminAccess: true"));
        QCOMPARE(cluster.gpusOf(), "asks 0, holds 0 as 0");
        QCOMPARE(cluster.gpusOf("probe"), "asks 0, holds 0 as 0");
        QCOMPARE(cluster.gpusOn("n1"), "0/2 units, 0/2 cards, 2 free");
    }

    void someSizesAreKnownOnlyOnceAllocated()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(4));
        const QString either =
            "spec: {devices: {requests: [{name: r, firstAvailable: [{name: a, deviceClassName: gpu, count: "
            "%1}, {name: b, deviceClassName: gpu, count: 2}]}]}}";
        cluster.addClaimingJob("same", 3, either.arg(2));
        QCOMPARE(cluster.job("same").gpusAsked, 6);
        cluster.addClaimingJob("job", 2, either.arg(8));
        cluster.run("job", 0, "n1", allocated("n1", {"gpu-0", "gpu-1"}, "request: r/b"));
        QCOMPARE(cluster.gpusOf(), "asks ?, holds 2 as 2");
        VERIFY_CONTAINS(cluster.job().problem(), "only once its claims are allocated");
        cluster.run("job", 1, "n1", allocated("n1", {"gpu-2", "gpu-3"}, "request: r/b"));
        QCOMPARE(cluster.gpusOf(), "asks 4, holds 4 as 4");
    }

    void aClassSelectsWholeGpusOnlyByItsTerms_data()
    {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<int>("gpus");
        const QString driver = "device.driver == 'gpu.nvidia.com'";
        const QString type = "device.attributes['gpu.nvidia.com'].type == ";
        QTest::newRow("double quotes")
            << R"(device.driver==\"gpu.nvidia.com\" && device.attributes[\"gpu.nvidia.com\"].type == \"gpu\")"
            << 1;
        QTest::newRow("parentheses") << u"((%1) && (%2'gpu'))"_s.arg(driver, type) << 1;
        QTest::newRow("narrowed") << u"%1 && %2'gpu' && (a || b)"_s.arg(driver, type) << 1;
        QTest::newRow("partitions") << u"%1 && %2'mig'"_s.arg(driver, type) << 0;
        QTest::newRow("a driver with partitions") << driver << -1;
        QTest::newRow("a driver without") << "device.driver == 'gpu.amd.com'" << 1;
        QTest::newRow("or") << u"%1 && %2'gpu' || true"_s.arg(driver, type) << -1;
        QTest::newRow("a choice") << u"a ? b : %1 && %2'gpu'"_s.arg(driver, type) << -1;
        QTest::newRow("negated") << u"!(%1 && %2'gpu')"_s.arg(driver, type) << -1;
        QTest::newRow("no driver") << type + "'gpu'" << -1;
    }

    void aClassSelectsWholeGpusOnlyByItsTerms()
    {
        QFETCH(QString, expression);
        QFETCH(int, gpus);
        DraCluster cluster;
        cluster.addDraNode("n1", {migDevice(0, "1g.10gb", 0)});
        cluster.put("DeviceClass", "gpu", classSelecting(expression));
        cluster.addClaimingJob("job", 1, asking());
        QCOMPARE(cluster.job().gpusAsked.value_or(-1), gpus);
    }

    void aCardCountsOnceHoweverItIsPublished()
    {
        DraCluster cluster;
        const QString draws = "consumesCounters: [{counterSet: c}]";
        const QString twin = "{name: vfio-1, attributes: {type: {string: vfio}, "
                             "resource.kubernetes.io/pciBusID: {string: '0000:11:00.0'}}}";
        cluster.addDraNode("n1",
                           {card(0, draws), migDevice(0, "3g.40gb", 0, draws),
                            migDevice(0, "3g.40gb", 4, draws), card(1), twin, migDevice(2, "1g.10gb", 0)});
        QCOMPARE(cluster.gpusOn("n1"), "0/2 units, 0/3 cards, 2 free");
        cluster.addClaimingJob("job", 1, asking("deviceClassName: mig"));
        cluster.run("job", 0, "n1", allocated("n1", {"mig-0-4"}));
        cluster.put("ResourceClaim", "a/vm", asking() + ", " + allocated("n1", {"vfio-1"}));
        QCOMPARE(cluster.gpusOf(), "asks 0, holds 0 as 0.43");
        QCOMPARE(cluster.gpusOn("n1"), "1/2 units, 1.43/3 cards, 0 free");
        QCOMPARE(cluster.rowsOn(), (QStringList{"gpu.nvidia.com: 1 of 2",
                                                "gpu.nvidia.com/3g.40gb, MIG slices: 1 of " + unknownMark(),
                                                "gpu.nvidia.com/1g.10gb, MIG slices: 0 of 1"}));
    }

    void amdAndIntelHaveTheirOwnPartitions()
    {
        DraCluster cluster;
        const QString part = "{name: p%1, attributes: {type: {string: amdgpu-partition}, partitionProfile: "
                             "{string: dpx_nps1}, parentPciAddr: {string: b}}}";
        cluster.addDraNode("amd",
                           {"{name: whole, attributes: {type: {string: amdgpu}, pciAddr: {string: a}}}",
                            part.arg(0), part.arg(1)},
                           "gpu.amd.com");
        cluster.put("ResourceClaim", "a/half",
                    asking() + ", " + allocated("amd", {"p1"}, "request: r", "gpu.amd.com"));
        QCOMPARE(cluster.gpusOn("amd"), "0/1 units, 0.5/2 cards, 1 free");
        cluster.addDraNode("intel",
                           {"{name: a}", "{name: b, attributes: {type: {string: gpu}}}",
                            "{name: c, attributes: {type: {string: vf}}}"},
                           "gpu.intel.com");
        QCOMPARE(cluster.gpusOn("intel"), "0/2 units, 0/2 cards, 2 free");
    }

    void taintedCardsAreNotFree()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(2) << card(2, "taints: [{effect: None}]")
                                          << card(3, "taints: [{effect: NoExecute}]"));
        cluster.addWaiting(asking("count: 4"));
        QCOMPARE(cluster.verdict(), "pending scheduling: unallocated-claim gpu 4/3");
        const QString rule = "spec: {deviceSelector: {pool: %1, device: gpu-0}, taint: {effect: NoSchedule}}";
        cluster.put("DeviceTaintRule", "here", rule.arg("n1"));
        cluster.put("DeviceTaintRule", "elsewhere", rule.arg("n2").replace("gpu-0", "gpu-1"));
        QCOMPARE(cluster.gpusOn("n1"), "0/4 units, 0/4 cards, 2 free");
        QCOMPARE(cluster.analyse()->nodeTotals.unavailableGpus, 2.0);
        VERIFY_CONTAINS(cluster.message(), "a taint keeps claims off 2");
        cluster.withhold(sources::deviceTaintRules);
        QVERIFY(cluster.gpusOn("n1").endsWith("partial"));
    }

    void anAllocatedClaimTiesItsPodToOneNode()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(2));
        cluster.addDraNode("n2", cards(2));
        cluster.occupy("n1", "cpu: 60");
        cluster.put("ResourceClaim", "a/shared", asking() + ", " + allocated("n1", {"gpu-0"}));
        const Pods pods{1, "cpu: 8", "resourceClaims: [{name: c, resourceClaimName: shared}]"};
        cluster.addJob("job", pods);
        cluster.addPods(
            "job", pods,
            unschedulable(
                "0/2 nodes are available: 1 Insufficient cpu, 1 resourceclaim not available on the node."));
        VERIFY_CONTAINS(cluster.verdict(), "insufficient-resource cpu 8/4");
    }

    void aWaitingClaimNamesItsClassAndWhatIsFree()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(4));
        cluster.addDraNode("n2", cards(4));
        cluster.addClaimingJob("holder", 2, asking("count: 2"));
        cluster.run("holder", 0, "n1", allocated("n1", {"gpu-0", "gpu-1"}));
        cluster.run("holder", 1, "n2", allocated("n2", {"gpu-0", "gpu-1"}));
        cluster.addWaiting(asking("count: 3"));
        QCOMPARE(cluster.verdict(), "pending scheduling: unallocated-claim gpu 3/2");
        QCOMPARE(cluster.findings(), QStringList{"fragmented-gpus"});
        QVERIFY(cluster.obstacles().contains("a/holder: Holds 2 GPUs of the class gpu on n1"));

        cluster.addWaiting(
            asking("count: 2, " + selecting("device.attributes['gpu.nvidia.com'].index == 3")));
        QCOMPARE(cluster.verdict(), "pending scheduling: unallocated-claim gpu 2/1");
        QCOMPARE(cluster.findings(), QStringList{"fits-no-node"});

        cluster.addWaiting(asking("count: 9, " + selecting("device.attributes['gpu.nvidia.com'].index > 2")));
        QCOMPARE(cluster.verdict(), "pending scheduling: unallocated-claim gpu 9/-1");
        QCOMPARE(cluster.findings(), QStringList());
        VERIFY_CONTAINS(cluster.message(), "CEL");
    }

    void aMissingTemplateOrClassIsNamed()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(4));
        cluster.addWaiting(asking("deviceClassName: gone"));
        VERIFY_CONTAINS(cluster.message(), "the DeviceClass gone, which does not exist");
        cluster.snapshot().dra.templates.remove("a/job");
        cluster.addPods("job", {1, "cpu: 1", DraCluster::fromTemplate("job")}, "phase: Pending");
        QCOMPARE(cluster.verdict(), "pending scheduling: unallocated-claim");
        VERIFY_CONTAINS(cluster.message(), "the ResourceClaimTemplate job, which does not exist");
        cluster.withhold(sources::claimTemplates);
        QVERIFY(!cluster.message().contains("does not exist"));
        VERIFY_CONTAINS(cluster.message(), sources::claimTemplates);
    }

    void anOrdinaryRequestAndItsClaimAreTheSameCards()
    {
        DraCluster cluster;
        cluster.put("DeviceClass", "gpu", nvidiaClass("gpu", "extendedResourceName: GPU"));
        cluster.addDraNode("n1", cards(8));
        cluster.addJob("holder", {1, "GPU: 2"});
        cluster.put("ResourceClaim", "a/made",
                    asking("count: 2") + ", " + allocated("n1", {"gpu-0", "gpu-1"}));
        cluster.addPods("holder", {1, "GPU: 2", "nodeName: n1"},
                        "phase: Running, extendedResourceClaimStatus: {resourceClaimName: made, "
                        "requestMappings: [{resourceName: GPU}]}");
        QCOMPARE(cluster.gpusOf("holder"), "asks 2, holds 2 as 2");
        QCOMPARE(cluster.gpusOn("n1"), "2/8 units, 2/8 cards, 6 free");
        cluster.addJob("job", {1, "GPU: 8"});
        cluster.addPods("job", {1, "GPU: 8"}, unschedulable(cannotAllocate));
        QCOMPARE(cluster.verdict(), "pending scheduling: unallocated-claim gpu 8/6");
        cluster.addJob("implicit", {2, "deviceclass.resource.kubernetes.io/gpu: 3"});
        QCOMPARE(cluster.job("implicit").gpusAsked, 6);
    }

    void aPluginAndDraOfferTheSameCards()
    {
        DraCluster cluster;
        cluster.addNode("n1", "GPU: 4");
        cluster.put("ResourceSlice", "n1", sliceOf("n1", cards(4)));
        cluster.occupy("n1", "GPU: 2");
        cluster.put("ResourceClaim", "a/one", asking() + ", " + allocated("n1", {"gpu-0"}));
        QCOMPARE(cluster.gpusOn("n1"), "3/4 units, 3/4 cards, 1 free");
    }

    void withoutTheClaimsTheHoldersAreUnknown()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(4));
        cluster.addClaimingJob("job", 1, asking());
        cluster.run("job", 0, "n1", allocated("n1", {"gpu-0"}));
        cluster.snapshot().dra.claims.discard({});
        cluster.snapshot().dra.templates.discard({});
        cluster.withhold(sources::claims);
        cluster.withhold(sources::claimTemplates);
        QCOMPARE(cluster.gpusOf(), "asks ?, holds ? as ?");
        QCOMPARE(cluster.gpusOn("n1"), "?/4 units, ?/4 cards, ? free, partial");
        QCOMPARE(cluster.analyse()->nodeTotals.freeGpus, std::nullopt);
        cluster.addNode("plain");
        QCOMPARE(cluster.analyse()->nodeTotals.freeGpus, 8.0);
        QVERIFY(cluster.analyse()->nodeTotals.lacksDevices);
    }

    void kueueChargesAClassToItsQuota()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(8));
        cluster.configureKueue("resources: {deviceClassMappings: [{name: cards, deviceClassNames: [gpu]}]}");
        cluster.addClusterQueue("main", "[{any: {cpu: 100, cards: 8}}]", "{any: {cards: 5}}");
        cluster.put("ResourceClaimTemplate", "a/pair", "spec: {" + asking("count: 2") + '}');
        const Pods pods{2, "cpu: 1", DraCluster::fromTemplate("pair")};
        cluster.addQueued("job", {pods});
        QCOMPARE(cluster.verdict(), "queued quota: insufficient-quota cards 4/3");
        QCOMPARE(cluster.job().gpusAsked, 4);
        QCOMPARE(cluster.analyse()->queues.rows.front().gpus(&Quota::used), 5.0);
        QCOMPARE(cluster.analyse()->flavors.front().free, 8);
        cluster.addQueued(
            "job", {pods},
            refused("spec.podSets[0].template.spec.resourceClaims[0].resourceClaimTemplateName: Not found",
                    "Inadmissible"));
        QCOMPARE(cluster.verdict(), "queued configuration: other");
    }

    void anIdleClaimIsFoundByItsUuid()
    {
        DraCluster cluster;
        cluster.addDraNode("n1", cards(2));
        cluster.addClaimingJob("holder", 1, asking());
        cluster.run("holder", 0, "n1", allocated("n1", {"gpu-1"}));
        cluster.addWaiting(asking("count: 2"));
        setIdleThreshold(cluster.snapshot(), 5);
        for (Duration age = 20min; age >= 0min; age -= 4min)
            takeGpuReadings(cluster.snapshot(), JobIndex(cluster.snapshot()),
                            {{"n1",
                              {{{.name = "0", .uuid = "uuid-0", .utilization = 90},
                                {.name = "1", .uuid = "uuid-1", .utilization = 0}},
                               systemNow() - age}}});
        QCOMPARE(cluster.findings("holder"), QStringList{"idle-gpus"});
        QCOMPARE(cluster.job("holder").findings.back().otherJobs, QStringList{"a/job"});
    }

    void aPodThatHasLostItsClaimCountsByItsTemplate()
    {
        DraCluster cluster;
        cluster.addClaimingJob("job", 1, asking("count: 2"));
        cluster.addPods("job", {1, {}, DraCluster::fromTemplate("job") + ", nodeName: n1"},
                        "phase: Succeeded, startTime: '2026-01-01T00:00:00Z', resourceClaimStatuses: [{name: "
                        "c, resourceClaimName: gone}]");
        QCOMPARE(UsageTracker(cluster.snapshot()).take(cluster.takeChanges(), systemNow()).holds.at(0).gpus,
                 2.0);
    }

    /// However pods come and go, they are charged the claim's cards for as long as any of them holds it.
    void theHoursOfASharedClaimAddUp()
    {
        const QString config = writeFile("shared.yaml", kubeconfig("server: 'https://127.0.0.1:1'"));
        const HistoryOwner owner =
            HistoryOwner::of("test", config, loadKubeconfig({{config}}).contexts.at(0).cluster);
        const Timestamp start = floorTo(systemNow(), 1h) - 100h;
        Timestamp now = start;
        const MonitorOptions options{
            .history = HistoryUse::Record, .pacing = {.recordEvery = 1h}, .clock = [&now] { return now; }};
        QRandomGenerator random(21);
        QList<std::pair<QString, Timestamp>> running;
        // The program starts again halfway.
        for (const Timestamp end : {start + 20h, start + 40h}) {
            DraCluster cluster;
            cluster.addDraNode("n1", cards(2));
            cluster.put("ResourceClaim", "a/shared",
                        asking("count: 2") + ", " + allocated("n1", {"gpu-0", "gpu-1"}));
            const auto put = [&cluster](const std::pair<QString, Timestamp> &pod) {
                cluster.put(
                    "Pod", pod.first,
                    podSpec({}, "nodeName: n1, resourceClaims: [{name: c, resourceClaimName: shared}]") +
                        u", status: {phase: Running, startTime: '%1'}"_s.arg(toRfc3339(pod.second)));
            };
            std::ranges::for_each(running, put);
            const ServerClock clock(options.clock);
            Recorder recorder(cluster.snapshot(), cluster.jobs(), options, owner, clock, {});
            recorder.noteCluster();
            for (recordNow(recorder, cluster, now); now < end; recordNow(recorder, cluster, now)) {
                if (running.size() > 1 && random.bounded(2) == 0)
                    cluster.snapshot().pods.remove(
                        running.takeAt(random.bounded(running.size())).first.toUtf8());
                else
                    put(running.emplaceBack("a/pod-" + QString::number(toSeconds(now - start)), now));
                recordNow(recorder, cluster, now);
                now += 1h;
            }
        }
        const QJsonValue usage = runBatchscope({"usage", "-o", "json", "--kubeconfig", config, "--since",
                                                toRfc3339(start), "--until", toRfc3339(now)})
                                     .json();
        QCOMPARE(qRound(10 * usage["total"]["gpuHours"].toDouble()), 10 * 2 * 40);
    }

    void unknownCardsMakeTheRecordPartial()
    {
        DraCluster cluster;
        const auto isWhole = [&cluster] {
            const UsageRows rows = UsageTracker(cluster.snapshot()).take(cluster.takeChanges(), systemNow());
            return std::ranges::find(rows.spans, RecordedSpan::objects, &RecordedSpan::what)->value > 0;
        };
        cluster.addDraNode("n1", cards(2));
        cluster.addClaimingJob("job", 1, asking());
        cluster.run("job", 0, "n1", allocated("n1", {"gpu-0"}));
        QVERIFY(isWhole());
        cluster.snapshot().dra.claims.discard({});
        cluster.snapshot().dra.templates.discard({});
        cluster.withhold(sources::claims);
        cluster.withhold(sources::claimTemplates);
        QVERIFY(!isWhole());
    }
};

BATCHSCOPE_TEST_MAIN(TestClaims)
#include "tst_claims.moc"
