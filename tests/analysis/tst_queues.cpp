#include "models/admission/wording.h"
#include "models/analysis/analyser.h"
#include "models/items/csv.h"
#include "tests/fixtures/builtcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr auto queueLabel = "labels: {kueue.x-k8s.io/queue-name: main}";

QString gpuPod(int gpus, const QString &more = {})
{
    return podSpec(u"nvidia.com/gpu: %1"_s.arg(gpus), more);
}

QString quota(int gpus, const QString &more = {})
{
    return u"namespaceSelector: {}, resourceGroups: [{flavors: [{name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: %1, %2}]}]}]"_s
        .arg(QString::number(gpus), more);
}

/// Two nodes of 8 GPUs, and a queue of 12 that may borrow 4 from another.
class QueuedCluster : public BuiltCluster
{
public:
    QueuedCluster()
    {
        for (const char *node : {"n1", "n2"})
            add("Node", object(node, "status: {allocatable: {cpu: 64, memory: 1Ti, nvidia.com/gpu: 8}, "
                                     "conditions: [{type: Ready, status: 'True'}]}"));
        add("ClusterQueue",
            object("team", "spec: {cohortName: all, " + quota(12, "borrowingLimit: 4") + '}'));
        add("ClusterQueue", object("other", "spec: {cohort: all, " + quota(20) + '}'));
        add("Cohort", object("all", "spec: {parentName: company}"));
        add("LocalQueue", object("a/main", "spec: {clusterQueue: team}"));
    }

    void addQueued(const QString &name, int pods, int gpus, const QString &spec = "queueName: main",
                   const QString &status = {})
    {
        const QString pod = "template: {" + gpuPod(gpus) + '}';
        add("Job",
            object(name, u"spec: {suspend: true, parallelism: %1, %2}"_s.arg(pods).arg(pod), queueLabel));
        add("Workload",
            object(name + "-workload",
                   u"spec: {podSets: [{count: %1, %2}], %3}, status: {%4}"_s.arg(pods).arg(pod, spec, status),
                   ownedBy("batch/v1", "Job", name)));
    }

    void addReleased(int gpus, const QString &placement, const QString &status = {})
    {
        add("Job", object("a/job", "spec: {template: {" + gpuPod(gpus) + "}}", queueLabel));
        add("Pod", object("a/pod", gpuPod(gpus, placement) + ", status: {phase: Pending, " + status + '}',
                          ownedBy("batch/v1", "Job", "a/job")));
    }

    /// The only job's state, its stage, and each finding.
    QString verdict() const
    {
        const AnalysisPtr analysis = analyse();
        const JobRow &job = analysis->jobs.rows[0];
        QStringList words{keyOf(job.state)};
        if (job.waiting)
            words.append(keyOf(job.waiting->stage));
        for (const Finding &finding : analysis->findings.rows)
            words.append(keyOf(finding.kind));
        return words.join(' ');
    }

    QString sentence() const
    {
        const auto waiting = analyse()->jobs.rows[0].waiting;
        return waiting ? describe(*waiting) : QString();
    }
};

} // namespace

class TestQueues : public QObject
{
    Q_OBJECT

private slots:
    void aQueuedJobSaysWhatBlocksIt_data()
    {
        QTest::addColumn<int>("pods");
        QTest::addColumn<int>("gpus");
        QTest::addColumn<QString>("spec");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("with borrowing") << 2 << 8 << "queueName: main" << "queued quota";
        QTest::newRow("past the borrowing limit")
            << 17 << 1 << "queueName: main" << "queued configuration exceeds-quota";
        QTest::newRow("one huge pod") << 1 << 12 << "queueName: main" << "queued quota fits-no-node";
        QTest::newRow("a typo") << 1 << 1 << "queueName: mian" << "queued configuration unknown-queue";
    }

    void aQueuedJobSaysWhatBlocksIt()
    {
        QFETCH(int, pods);
        QFETCH(int, gpus);
        QFETCH(QString, spec);
        QueuedCluster cluster;
        cluster.addQueued("a/job", pods, gpus, spec);
        QTEST(cluster.verdict(), "verdict");
    }

    void aQueueThatCannotBeReadIsNotCalledMissing()
    {
        QueuedCluster cluster;
        cluster.withhold(kueue::info.localQueueSource);
        cluster.addQueued("a/job", 1, 1, "queueName: hidden");
        QCOMPARE(cluster.verdict(), "queued quota");
        QCOMPARE(cluster.analyse()->findings.coverage, Coverage::Some);
    }

    void anAdmissionCheckNamesItselfAndTheAutoscaler()
    {
        QueuedCluster cluster;
        cluster.addQueued("a/job", 1, 8, "queueName: main",
                          "conditions: [{type: QuotaReserved, status: 'True'}], "
                          "admissionChecks: [{name: provision, state: Pending}]");
        QVERIFY(cluster.sentence().contains("provision is Pending"));
        QVERIFY(!cluster.sentence().contains("may be coming"));
        cluster.add("ProvisioningRequest",
                    object("a/more", conditions({"Accepted"}),
                           ownedBy("kueue.x-k8s.io/v1beta2", "Workload", "a/job-workload")));
        QVERIFY(cluster.sentence().contains("a node may be coming"));
        cluster.add("ProvisioningRequest",
                    object("a/more", conditions({"Failed"}),
                           ownedBy("kueue.x-k8s.io/v1beta2", "Workload", "a/job-workload")));
        QVERIFY(!cluster.sentence().contains("a node may be coming"));
    }

    void freeGpusOnSeveralNodesAreFragmented()
    {
        QueuedCluster cluster;
        cluster.addReleased(6, {});
        QCOMPARE(cluster.verdict(), "pending scheduling");
        for (const QString node : {"n1", "n2"})
            cluster.add("Pod",
                        object("b/" + node, gpuPod(4, "nodeName: " + node) + ", status: {phase: Running}"));
        QCOMPARE(cluster.verdict(), "pending scheduling fragmented-gpus");
        QVERIFY(
            cluster.sentence().contains("has 4 GPUs free. All the nodes that it may use have 8 GPUs free"));
    }

    void aSelectorThatMatchesNothingFitsNoNode()
    {
        QueuedCluster cluster;
        cluster.addReleased(1, "nodeSelector: {pool: gone}");
        QCOMPARE(cluster.verdict(), "pending scheduling fits-no-node");
    }

    void aFailingImagePullIsNamed()
    {
        QueuedCluster cluster;
        cluster.addReleased(
            1, "nodeName: n1",
            "containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff}}}]");
        QVERIFY(cluster.sentence().contains("on n1 cannot pull an image (ImagePullBackOff)"));
    }

    void onlyUnfinishedGpuJobsBypassTheQueue()
    {
        QueuedCluster cluster;
        cluster.add("Job", object("a/cpu", "spec: {template: {" + podSpec("cpu: 1") + "}}"));
        cluster.add("Job",
                    object("a/done", "spec: {template: {" + gpuPod(8) + "}}, " + conditions({"Complete"})));
        QVERIFY(cluster.analyse()->findings.rows.empty());
        cluster.add("Job", object("a/few", "spec: {template: {" + gpuPod(1) + "}}"));
        cluster.add("Job", object("a/many", "spec: {template: {" + gpuPod(8) + "}}"));
        const AnalysisPtr analysis = cluster.analyse();
        QCOMPARE(analysis->findings.rows.size(), size_t(2));
        QCOMPARE(analysis->findings.rows[0].id(), "bypasses-queue a/many");
    }

    void aDisabledIntegrationLeavesItsJobSuspended()
    {
        QueuedCluster cluster;
        cluster.add("TFJob", object("a/job", "spec: {runPolicy: {suspend: true}}", queueLabel));
        QCOMPARE(cluster.verdict(), "suspended configuration integration-disabled");
    }

    void aSnoozedFindingComesBack()
    {
        QueuedCluster cluster;
        cluster.addQueued("a/job", 1, 1, "queueName: mian");
        const Timestamp now = systemNow();
        const auto shownAt = [&](Timestamp time) {
            const Analysis analysis = analysisFromScratch(
                cluster.snapshot(), {.snoozed = {{"unknown-queue a/job", now + 1h}}}, time);
            return std::ranges::any_of(analysis.attention,
                                       [](const AttentionItem &item) { return !item.findings.isEmpty(); });
        };
        QVERIFY(!shownAt(now));
        QVERIFY(shownAt(now + 2h));
    }

    void queuesListTheirCohortsAndWaitersByPriority()
    {
        QueuedCluster cluster;
        cluster.addQueued("a/early", 1, 1);
        cluster.addQueued("a/urgent", 1, 1, "queueName: main, priority: 100");
        const AnalysisPtr analysis = cluster.analyse();
        QCOMPARE(analysis->queues.rows.size(), size_t(2));
        for (const QueueRow &queue : analysis->queues.rows)
            QCOMPARE(queue.above, (QStringList{"all", "company"}));
        QCOMPARE(analysis->queueMembers.list().at(0).uid, "a/urgent");
        QCOMPARE(analysis->queueMembers.list().at(1).position, 2);
    }

    void aFlavorSetsQuotaBesideItsNodes()
    {
        QueuedCluster cluster;
        cluster.add("ResourceFlavor", object("h100"));
        cluster.add("Pod", object("b/pod", gpuPod(3, "nodeName: n1") + ", status: {phase: Running}"));
        const FlavorRow flavor = cluster.analyse()->flavors.at(0);
        QCOMPARE(flavor.quota, 32);
        QCOMPARE(flavor.physical, 16);
        QCOMPARE(flavor.free, 13);
        QCOMPARE(flavor.largestPod, 8);
        cluster.withhold(sources::pods);
        QVERIFY(!cluster.analyse()->flavors.at(0).free);
    }

    void aVolcanoQueueCapsItsJobs()
    {
        QueuedCluster cluster;
        cluster.add("Volcano Job", object("a/job", "spec: {queue: small}"));
        cluster.add("PodGroup", object("a/group", "spec: {queue: small, minResources: {nvidia.com/gpu: 8}}",
                                       ownedBy("batch.volcano.sh/v1alpha1", "Job", "a/job")));
        QCOMPARE(cluster.verdict(), "queued configuration unknown-queue");
        cluster.add("Queue", object("small", "spec: {capability: {nvidia.com/gpu: 4}}"));
        QCOMPARE(cluster.verdict(), "queued configuration exceeds-quota");
        cluster.add("Queue", object("small", "spec: {capability: {nvidia.com/gpu: 8}}"));
        QCOMPARE(cluster.verdict(), "queued quota");
    }

    void theTrainingOperatorRunsTheSchemesItIsGiven()
    {
        QueuedCluster cluster;
        cluster.add("Pod",
                    object("kubeflow/operator",
                           "spec: {containers: [{args: [--enable-scheme=tfjob]}]}, status: {phase: Running}",
                           "labels: {control-plane: kubeflow-training-operator}"));
        QStringList run;
        const AnalysisPtr analysis = cluster.analyse();
        for (const IntegrationRow &row : analysis->integrations.rows) {
            if (row.runByOperator == true)
                run.append(row.name);
        }
        QCOMPARE(run, QStringList{"kubeflow.org/tfjob"});
    }

    void everyKindIsPendingQueuedOrUnknown()
    {
        for (const Framework &framework : Catalogue::builtIn().frameworks()) {
            if (framework.isMadeOfPods())
                continue;
            const auto stateWith = [&](const QString &fields, bool hasWorkload) {
                BuiltCluster cluster;
                cluster.add(framework.name, object("a/job", fields, queueLabel));
                if (hasWorkload)
                    cluster.add("Workload", object("a/workload", {}, ownedBy("any/v1", "Any", "a/job")));
                return framework.name + ' ' + keyOf(cluster.analyse()->jobs.rows[0].state);
            };
            QCOMPARE(stateWith({}, false), framework.name + " pending");
            QCOMPARE(stateWith({}, true), framework.name + " queued");
            QCOMPARE(stateWith("status: oops", false), framework.name + " unknown");
        }
    }

    void aQueuedPodIsAJobInItsOwnPhase()
    {
        for (const QString phase : {"Pending", "Running", "Succeeded", "Failed"}) {
            BuiltCluster cluster;
            cluster.add("Pod", object("a/pod", gpuPod(1) + ", status: {phase: " + phase + '}', queueLabel));
            QCOMPARE(keyOf(cluster.analyse()->jobs.rows[0].state), phase.toLower());
        }
    }

    void aPodGroupIsOneJob()
    {
        QueuedCluster cluster;
        for (const char *name : {"a/p1", "a/p2"}) {
            cluster.add("Pod",
                        object(name, gpuPod(2, "nodeName: n1") + ", status: {phase: Running}",
                               "labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/managed: 'true', "
                               "kueue.x-k8s.io/pod-group-name: group}"));
        }
        const AnalysisPtr analysis = cluster.analyse();
        QCOMPARE(analysis->jobs.rows.size(), size_t(1));
        QCOMPARE(analysis->jobs.rows[0].record->name, "group");
        QCOMPARE(analysis->jobs.rows[0].gpusHeld, 4);
    }

    void aDeploymentIsAJobOnlyInAQueue()
    {
        QueuedCluster cluster;
        cluster.add("Deployment", object("a/web", "status: {readyReplicas: 1}"));
        QVERIFY(cluster.analyse()->jobs.rows.empty());
        cluster.add("Deployment", object("a/serving", "status: {readyReplicas: 1}", queueLabel));
        QCOMPARE(cluster.verdict(), "running integration-disabled");
    }

    void aKindOfOnesOwnIsAddedOrItsMistakeLocated()
    {
        const QTemporaryDir folder;
        const auto added = [&](const QByteArray &key) {
            QFile file(folder.filePath("frameworks.yaml"));
            if (!file.open(QFile::WriteOnly))
                return file.errorString();
            file.write(
                "version: 1\nframeworks:\n  - name: Sweep\n    group: example.com\n    plural: sweeps\n"
                "    states:\n      - {state: running, " +
                key + ": Ready}\n");
            file.close();
            Catalogue catalogue = Catalogue::builtIn();
            const Result<QStringList> result = catalogue.addFromFile(file.fileName());
            return result ? catalogue.frameworks().back().resourceName : result.error().message;
        };
        QCOMPARE(added("condition"), "sweeps.example.com");
        QVERIFY2(added("conditon").contains("line 7"), qPrintable(added("conditon")));
    }

    void aSheetRunsNoFormulaAndLeavesUnknownEmpty()
    {
        const Sheet sheet{{{u"=1+1"_s, u" @SUM(A1)"_s, u"a,b"_s, -2.5, SortKey()}}};
        const QList<QByteArray> cells = sheet.toCsv().split(',');
        QCOMPARE(cells.at(0), "'=1+1");
        QVERIFY2(cells.at(1).startsWith('\''), cells.at(1).constData());
        QVERIFY(sheet.toCsv().endsWith(",\"a,b\",-2.5,\r\n"));
    }
};

QTEST_GUILESS_MAIN(TestQueues)
#include "tst_queues.moc"
