#include "models/simulation/fatewording.h"
#include "tests/fixtures/playedcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Two nodes of 8 GPUs, with quota for twice that. Each has 2 GPUs free.
class TightCluster : public PlayedCluster
{
public:
    TightCluster()
    {
        addGpuNodes(2);
        addQueue({.flavors = {{.nominal = 32}}});
        addRunning({"left", "main", 1, 6});
        addRunning({"right", "main", 1, 6});
    }

    QString afterFile(const QByteArray &content)
    {
        const Result<SubmitJobs> jobs = SubmitJobs::read(writeFile("jobs.yaml", content));
        return jobs ? after({*jobs}) : jobs.error().message;
    }
};

QByteArray jobNamed(const char *name)
{
    return u"apiVersion: batch/v1\nkind: Job\nmetadata: {name: %1, namespace: a}\nspec: {template: {%2}}\n"_s
        .arg(name, podSpec("nvidia.com/gpu: 2"))
        .toUtf8();
}

SubmitJobs gangOf(const QString &name, int pods, int gpus, const QString &more = {})
{
    return {
        name + ".yaml",
        {yaml(
            u"{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: %1, namespace: a}, spec: {queue: batch, schedulerName: volcano, %2 tasks: [{replicas: %3, template: {%4}}]}}"_s
                .arg(name, more)
                .arg(pods)
                .arg(podSpec(u"nvidia.com/gpu: %1"_s.arg(gpus))))}};
}

} // namespace

class TestChanges : public QObject
{
    Q_OBJECT

private slots:
    void quotaIsNoPromiseOfNodes()
    {
        TightCluster cluster;
        QCOMPARE(cluster.after({manifestOf({{"new", "main", 2, 2}})}), "new starts in h100");
        QCOMPARE(cluster.after({manifestOf({{"new", "main", 1, 4}})}), "new lacks nodes in h100");
        QCOMPARE(cluster.after({manifestOf({{"new", "main", 3, 2}})}), "new starts in part in h100");
        VERIFY_CONTAINS(
            describeDetail(cluster.play({manifestOf({{"new", "main", 3, 2}})})->jobs.all().front()),
            "but 1 pod is left waiting.");
        QCOMPARE(cluster.after({manifestOf({{"new", "main", 2, 8}}), AddNodes{2, "node-0"}}),
                 "new starts in h100");
        QCOMPARE(cluster.after({manifestOf({{"new", "main", 1, 8}}), FinishJob{TightCluster::named("left")}}),
                 "new starts in h100");
    }

    void aDrainDisplacesAndSaysWhetherThereIsRoom()
    {
        TightCluster cluster;
        const auto displaced = [&](const WhatIfChanges &changes) {
            const JobFate fate = cluster.play(changes)->jobs.all().front();
            return std::tuple(fate.record->name, fate.isDisplaced, fate.isPlaced);
        };
        QCOMPARE(displaced({DrainNode{"node-0"}}), std::tuple(u"left"_s, true, std::optional(false)));
        QCOMPARE(summarise(*cluster.play({DrainNode{"node-0"}})), "1 job is displaced and finds no room.");
        QCOMPARE(displaced({DrainNode{"node-0"}, AddNodes{1, "node-0"}}),
                 std::tuple(u"left"_s, true, std::optional(true)));
        VERIFY_CONTAINS(cluster.play({DrainNode{"node-0"}})->assumptions.join(' '), "disruption budget");
    }

    void unknownNodesAreNeitherRoomNorNone()
    {
        TightCluster cluster;
        cluster.withhold(sources::nodes);
        const Result<WhatIfOutcome> outcome = cluster.play({manifestOf({{"new", "main", 1, 4}})});
        QVERIFY(outcome->jobs.all().front().isAdmitted);
        QCOMPARE(outcome->jobs.all().front().isPlaced, std::nullopt);
        VERIFY_CONTAINS(outcome->assumptions.join(' '), "it is not known whether pods find a node");
    }

    void aVolcanoGangStartsWholeAndWithinItsQueue()
    {
        TightCluster cluster;
        cluster.put("Queue", "batch", "spec: {capability: {GPU: 3}}, status: {state: Open}");
        const SetQuota more = gpuQuota("volcano/batch", 16, "");
        QCOMPARE(cluster.after({gangOf("gang", 2, 2)}), "");
        QCOMPARE(cluster.after({gangOf("gang", 2, 2), more}), "gang starts");
        // The gang that cannot start whole takes no room from the one after it.
        VERIFY_CONTAINS(cluster.after({more, gangOf("wide", 3, 2), gangOf("then", 2, 2)}), "then starts");
        QVERIFY(!cluster.after({more, gangOf("wide", 3, 2)}).contains("starts"));
    }

    void kaiServesTheHigherPriorityUpToTheLimit()
    {
        TightCluster cluster;
        cluster.put("KaiQueue", "q",
                    "spec: {resources: {gpu: {quota: 0, limit: 1}, cpu: {quota: -1, limit: -1}, memory: "
                    "{quota: -1, limit: -1}}}");
        for (const auto &[name, priority] : {std::pair(u"first"_s, 10), {u"second"_s, 20}}) {
            cluster.put("PriorityClass", name, u"value: %1"_s.arg(priority));
            cluster.addJob(name, {1, "GPU: 2"});
            cluster.put("KaiPodGroup", "a/" + name + "-group",
                        "spec: {queue: q, minMember: 1, priorityClassName: " + name + '}');
            cluster.put("Pod", "a/" + name + "-0",
                        podSpec("GPU: 2", "schedulerName: kai-scheduler") + ", status: {" +
                            unschedulable("over limit") + '}',
                        "annotations: {pod-group-name: " + name + "-group}, " +
                            ownedBy("batch/v1", "Job", "a/" + name));
        }
        QCOMPARE(cluster.after({}), "");
        QCOMPARE(cluster.after({gpuQuota("q", 2, "")}), "second starts");
        QCOMPARE(cluster.after({gpuQuota("q", 4, "")}), "first starts, second starts");
        VERIFY_CONTAINS(cluster.play({gpuQuota("q", 4, "")})->assumptions.join(' '),
                        "The upper limit of q for nvidia.com/gpu rises");
    }

    void thePlainSchedulerGoesByPriority()
    {
        TightCluster cluster;
        for (const auto &[name, priority] : {std::pair(u"first"_s, 0), {u"second"_s, 5}}) {
            cluster.addJob(name, {1, "GPU: 8"});
            cluster.addPods(name, {1, "GPU: 8", u"priority: %1"_s.arg(priority)},
                            unschedulable("0/2 nodes are available: 2 Insufficient nvidia.com/gpu."));
        }
        QCOMPARE(cluster.after({FinishJob{TightCluster::named("left")}}), "second starts");
    }

    void roomThatTheSchedulerHasRefusedIsNotPromised()
    {
        TightCluster cluster;
        cluster.addJob("picky", {1, "GPU: 1"});
        cluster.addPods(
            "picky", {1, "GPU: 1"},
            unschedulable("0/2 nodes are available: 2 node(s) had volume node affinity conflict."));
        const WhatIfChanges changes{FinishJob{TightCluster::named("left")}};
        QCOMPARE(cluster.after(changes), "");
        VERIFY_CONTAINS(cluster.play(changes)->assumptions.join(' '), "leaves them without a node: a/picky");
    }

    void whatIsUnknownIsNamed()
    {
        TightCluster cluster;
        VERIFY_CONTAINS(cluster.after({gpuQuota("mian", 1)}), "There is no queue mian.");
        VERIFY_CONTAINS(cluster.after({gpuQuota("main", 1, "b200")}), "main has no flavor b200.");
        VERIFY_CONTAINS(cluster.after({*SetQuota::parse("main:h100:cpu=1")}), "main has no quota for cpu.");
        VERIFY_CONTAINS(cluster.after({DrainNode{"node-7"}}), "There is no node node-7.");
        VERIFY_CONTAINS(cluster.after({AddNodes{1, "node-7"}}), "There is no node node-7.");
        VERIFY_CONTAINS(cluster.after({SetPriority{TightCluster::named("gone"), 1}}),
                        "a/gone has ended, or no longer exists");
        VERIFY_CONTAINS(errorOf(SetQuota::parse("main:h100:cpu=+2")), "the whole new quota");
        VERIFY_CONTAINS(cluster.after({manifestOf({{"left"}})}),
                        "Job left: a job of that name exists already");
        VERIFY_CONTAINS(errorOf(SetQuota::parse("main:h100:cpu=-1")), "not \"-1\"");
        VERIFY_CONTAINS(errorOf(AddNodes::parse("10001:node-0")), "from 1 to 10,000");
    }

    void aManifestReadsAsPeopleSaveIt()
    {
        TightCluster cluster;
        const QByteArray two = "---\n# Two jobs.\n" + jobNamed("x") +
                               "---\n---\napiVersion: v1\nkind: ConfigMap\n---\n" + jobNamed("z");
        QCOMPARE(cluster.afterFile(two), "x starts, z starts");
        QCOMPARE(cluster.afterFile("\xEF\xBB\xBF" + QByteArray(two).replace('\n', "\r\n")),
                 "x starts, z starts");
        QCOMPARE(cluster.afterFile(toBytes(
                     {{"apiVersion", "v1"}, {"kind", "List"}, {"items", QJsonArray{yaml(jobNamed("x"))}}})),
                 "x starts");
        VERIFY_CONTAINS(cluster.afterFile(""), "jobs.yaml cannot be read: it has no objects");
        VERIFY_CONTAINS(cluster.afterFile("a: [\n"), "jobs.yaml cannot be read");
        VERIFY_CONTAINS(cluster.afterFile("replicas: 3"), "lacks an apiVersion or a kind");
        VERIFY_CONTAINS(cluster.afterFile("apiVersion: v1\nkind: Service"), "but only Service");
    }

    void whatTheServerWouldRefuseIsRefused()
    {
        TightCluster cluster;
        VERIFY_CONTAINS(cluster.afterFile(jobNamed("My_Job")), "Job My_Job: a name has only lower-case");
        VERIFY_CONTAINS(cluster.afterFile(jobNamed("x").replace("gpu: 2", "gpu: 500m")),
                        "its request of nvidia.com/gpu is no whole number");
        VERIFY_CONTAINS(cluster.after({manifestOf({{"x", "main", -2}})}), "it asks for no pods");
    }

    void whatDecidesBesideTheModelIsNamed_data()
    {
        QTest::addColumn<QString>("field");
        QTest::addColumn<QString>("phrase");
        QTest::newRow("gate") << "schedulingGates: [{name: example.com/wait}]" << "gate example.com/wait";
        QTest::newRow("node") << "nodeName: node-0" << "name the node node-0";
        QTest::newRow("scheduler") << "schedulerName: volcanoo" << "name the scheduler volcanoo";
    }

    void whatDecidesBesideTheModelIsNamed()
    {
        QFETCH(QString, field);
        QFETCH(QString, phrase);
        TightCluster cluster;
        const SubmitJobs jobs{"x.yaml",
                              {yaml(jobNamed("x").replace("containers:", field.toUtf8() + ", containers:"))}};
        QCOMPARE(cluster.after({jobs}), "x is let in");
        VERIFY_CONTAINS(cluster.play({jobs})->assumptions.join(' '), phrase);
    }

    void aJobThatRequestsNothingIsPointedOut()
    {
        TightCluster cluster;
        const auto assumptionsWith = [&](const QByteArray &job) {
            return cluster.play({SubmitJobs{"x.yaml", {yaml(job)}}})->assumptions.join(' ');
        };
        VERIFY_CONTAINS(assumptionsWith(jobNamed("x").replace("resources:", "resource:")),
                        "a/x requests no resources");
        QVERIFY(!assumptionsWith(jobNamed("x")).contains("requests no resources"));
    }

    void aManifestMayDefineItsOwnPriorityClass()
    {
        PlayedCluster cluster;
        cluster.addGpuNodes(1);
        cluster.addQueue({.spec = "preemption: {withinClusterQueue: LowerPriority}"});
        cluster.addJobPriority("other", 1);
        cluster.addRunning({"old", "main", 8});
        SubmitJobs jobs = manifestOf({{"new"}}, "kueue.x-k8s.io/priority-class: urgent");
        VERIFY_CONTAINS(cluster.after({jobs}), "there is no WorkloadPriorityClass urgent");
        jobs.objects.push_back(yaml("{kind: WorkloadPriorityClass, metadata: {name: urgent}, value: 9}"));
        QCOMPARE(cluster.after({jobs}), "new starts in h100, old is preempted");
    }

    void aDrainNamesThePodsThatNothingMakesAgain()
    {
        TightCluster cluster;
        cluster.put("Pod", "a/notebook",
                    podSpec("GPU: 1", "nodeName: node-0") + ", status: {phase: Running}");
        VERIFY_CONTAINS(cluster.play({DrainNode{"node-0"}})->assumptions.first(),
                        "make them again: a/notebook.");
        QVERIFY(!cluster.play({DrainNode{"node-1"}})->assumptions.join(' ').contains("for good"));
    }

    void anEndThatHasComeCountsAsMade()
    {
        TightCluster cluster;
        const Result<WhatIfOutcome> outcome = cluster.play({FinishJob{TightCluster::named("gone")}});
        QCOMPARE(outcome->assumptions.first(), "The job a/gone has ended already.");
        QCOMPARE(outcome->commands, QStringList());
    }

    void aQuietAnswerSaysWhatItCouldNotRead()
    {
        TightCluster cluster;
        cluster.withhold(kueue::info.entrySource);
        VERIFY_CONTAINS(summarise(*cluster.play({})),
                        "That leaves out the jobs and queues that cannot be read.");
    }

    void roomIsMadeBeforeAJobIsSubmitted()
    {
        TightCluster cluster;
        const QStringList lines =
            cluster
                .play({manifestOf({{"new"}}), FinishJob{TightCluster::named("left")}, AddNodes{1, "node-0"}})
                ->commands;
        QCOMPARE(lines, (QStringList{"# Grow the node pool of node-0 by 1.",
                                     "kubectl delete jobs.batch left --namespace=a",
                                     "kubectl create --filename=jobs.yaml --namespace=a"}));
    }

    void aLimitRangeGivesANewJobItsRequests()
    {
        TightCluster cluster;
        cluster.rules().add(SubmissionRules::List::LimitRanges,
                            yaml("{items: [{metadata: {namespace: a}, spec: {limits: [{type: Container, "
                                 "defaultRequest: {cpu: 100}}]}}]}"));
        const JobFate fate =
            cluster.play({*SubmitJobs::read(writeFile("x.yaml", jobNamed("x")))})->jobs.all().front();
        QVERIFY(!fate.isScheduled);
        VERIFY_CONTAINS(describeDetail(fate), "100 cores");
    }

    void aNewJobDoesNotMoveThePositionsOfNow()
    {
        TightCluster cluster;
        cluster.addJobPriority("high", 100);
        cluster.addWaiting({"old", "main", 24});
        const Result<WhatIfOutcome> outcome =
            cluster.play({manifestOf({{"new", "main", 24}}, "kueue.x-k8s.io/priority-class: high")});
        const JobFate &old = outcome->jobs.all().back();
        QCOMPARE(describeBefore(old) + "; " + describeAfter(old), "Queued, position 1; Waits, position 2");
    }

    void aCohortsQuotaIsListedWithoutAUse()
    {
        PlayedCluster cluster;
        cluster.addGpuNodes(2);
        cluster.addQueue({.spec = "cohortName: all"});
        cluster.put("Cohort", "all",
                    "spec: {resourceGroups: [{coveredResources: [GPU], flavors: [{name: h100, resources: "
                    "[{name: GPU, nominalQuota: 0}]}]}]}");
        cluster.addWaiting({"wide", "main", 12});
        QCOMPARE(cluster.after({gpuQuota("all", 4)}), "wide starts in h100");
        const QuotaShift shift = cluster.play({gpuQuota("all", 4)})->quotas.front();
        QVERIFY(shift.isCohort);
        QVERIFY(shift.after == QuotaShift::Level{Quantity::fromUnits(4)});
    }

    void aJobThatBacksOffIsLeftOutAndNamed()
    {
        TightCluster cluster;
        cluster.addQueued("resting", {{1, "GPU: 1"}},
                          u"requeueState: {count: 1, requeueAt: '%1'}"_s.arg(toRfc3339(systemNow() + 1h)));
        QCOMPARE(cluster.after({}), "");
        VERIFY_CONTAINS(cluster.play({})->assumptions.join(' '),
                        "back-off ends, and may then take quota. That concerns a/resting");
    }

    void theCommandsQuoteWhatAShellWouldRead()
    {
        TightCluster cluster;
        WhatIfInput input = cluster.input();
        input.kubectl = {"prod; rm"};
        const QStringList lines =
            playWhatIf(input,
                       {FinishJob{TightCluster::named("left")}, DrainNode{"node-1"}, gpuQuota("main", 4)},
                       systemNow())
                ->commands;
        QCOMPARE(lines.at(0), "kubectl delete jobs.batch left --namespace=a '--context=prod; rm'");
        QCOMPARE(lines.at(1), "kubectl drain node-1 --ignore-daemonsets '--context=prod; rm'");
        VERIFY_CONTAINS(lines.at(2), "/spec/resourceGroups/0/flavors/0/resources/0/nominalQuota");
        input.kubectl.kubeconfig = "/my files/config";
        VERIFY_CONTAINS(playWhatIf(input, {DrainNode{"node-1"}}, systemNow())->commands.at(0),
                        " '--kubeconfig=/my files/config'");
    }

    void aLaterChangeOfTheSameThingReplacesTheEarlier()
    {
        WhatIfChanges changes;
        for (const WhatIfChange &change :
             WhatIfChanges{gpuQuota("main", 1), DrainNode{"n"}, gpuQuota("main", 2), DrainNode{"n"},
                           gpuQuota("main", 3, "a100")})
            addChange(changes, change);
        QCOMPARE(changes, (WhatIfChanges{gpuQuota("main", 2), DrainNode{"n"}, gpuQuota("main", 3, "a100")}));
    }
};

BATCHSCOPE_TEST_MAIN(TestChanges)
#include "tst_changes.moc"
