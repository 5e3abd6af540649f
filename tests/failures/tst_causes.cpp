#include "models/analysis/jobdetail.h"
#include "models/failures/attempts.h"
#include "models/failures/failurewording.h"
#include "models/nodes/gpureadings.h"
#include "tests/fixtures/builtcluster.h"
#include "tests/fixtures/failingjobs.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr auto lostPeer = "RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer";

/// One job "a/job" on the nodes n0 and n1.
class FailingJob : public BuiltCluster
{
public:
    explicit FailingJob(const QString &condition = "Failed", const QString &reason = "BackoffLimitExceeded")
    {
        add("Node", gpuNode("n0"));
        add("Node", gpuNode("n1"));
        add("Job", jobThatIs(condition, "a/job", reason));
    }

    void addPod(const QString &name, const PodFacts &facts = {}, const QString &log = {})
    {
        add("Pod", podOf("a/job", name, facts));
        m_logs.insert(name, log);
    }

    void evict(const QString &reason, const QString &message = {})
    {
        add("Workload",
            object("a/workload",
                   u"spec: {active: %1}, status: {conditions: [%2]}"_s.arg(
                       reason.startsWith("Deactivated") ? "false" : "true",
                       conditionAt("Evicted", reason, 11, "status: 'True', message: '" + message + '\'')),
                   ownedBy("batch/v1", "Job", "a/job")));
    }

    /// Reads the logs that the analysis wants, and returns their number.
    int readLogs()
    {
        int count = 0;
        for (AnalysisPtr analysis = analyse(); !analysis->wantedLogs.empty(); analysis = analyse()) {
            const FailedRun &run = analysis->wantedLogs.front();
            const std::optional<LogClue> clue = LogPatterns::builtIn().find(m_logs.value(run.source.pod));
            snapshot().logs.byContainer.insert(
                run.containerKey(),
                {run.pod, run.finished, true, clue ? std::make_shared<const LogClue>(*clue) : nullptr});
            ++count;
        }
        return count;
    }

    JobRow row() const
    {
        const AnalysisPtr analysis = analyse();
        return *std::ranges::find(analysis->jobs.rows, "job",
                                  [](const JobRow &one) { return one.record->name; });
    }

    /// "cause blame pod", or "none".
    QString verdict() const
    {
        const FailurePtr failure = row().failure;
        return failure ? QStringList{keyOf(failure->cause), keyOf(failure->blame), failure->pod}
                             .join(' ')
                             .trimmed()
                       : "none";
    }

    std::vector<Attempt> attempts()
    {
        const JobIndex jobs(snapshot());
        return FailureFinder(snapshot(), jobs, systemNow()).allOf(*jobs.ownerOf("a/job"), nullptr, 10);
    }

    /// As the recorder does.
    void remember() { snapshot().memory.failures.insert("a/job", row().failure); }

private:
    QMap<QString, QString> m_logs;
};

QString deleted(double minutes)
{
    return u"deletionTimestamp: %1, deletionGracePeriodSeconds: 60"_s.arg(minutesAgo(minutes - 1));
}

} // namespace

class TestCauses : public QObject
{
    Q_OBJECT

private slots:
    void eachCauseOfOnePod_data()
    {
        QTest::addColumn<PodFacts>("pod");
        QTest::addColumn<QString>("log");
        QTest::addColumn<QString>("verdict");
        const auto add = [](const char *name, const PodFacts &pod, const QString &log,
                            const QString &verdict) { QTest::newRow(name) << pod << log << verdict; };
        const auto ofPod = [](const QString &status) {
            return PodFacts{.state = exited(137), .status = status};
        };
        add("no such tag", {waitingWith("ImagePullBackOff", "train:2: not found")}, {}, "image job");
        add("bad name", {waitingWith("InvalidImageName")}, {}, "image job");
        add("registry down", {waitingWith("ErrImagePull", "i/o timeout")}, {}, "image unknown");
        add("other processor", {}, "exec /app: exec format error", "image job");
        add("pod's deadline", ofPod("reason: DeadlineExceeded"), {}, "deadline job");
        add("scheduler", {.status = disruptedBy("PreemptionByScheduler")}, "CUDA out of memory",
            "preempted cluster");
        add("kubelet preempts", ofPod("reason: Preempting"), {}, "preempted cluster");
        add("collected", ofPod(disruptedBy("DeletionByPodGC")), {}, "node-lost cluster");
        add("shut down", ofPod("reason: Terminated, " + disruptedBy("TerminationByKubelet")), {},
            "node-lost cluster");
        add("tainted off a node that is gone",
            {.node = "gone", .status = disruptedBy("DeletionByTaintManager")}, {}, "node-lost cluster");
        add("tainted off a sound node", ofPod(disruptedBy("DeletionByTaintManager")), {}, "evicted cluster");
        add("drained", ofPod(disruptedBy("EvictionByEvictionAPI")), {}, "evicted cluster");
        add("node short",
            ofPod("reason: Evicted, message: 'The node was low on resource: ephemeral-storage. Container "
                  "main was using 2Gi, which exceeds its request of 0.'"),
            {}, "evicted cluster");
        add("own storage",
            ofPod("reason: Evicted, message: 'Pod ephemeral local storage usage exceeds the total limit of "
                  "containers 20Gi.'"),
            {}, "evicted job");
        add("own emptyDir",
            ofPod("reason: Evicted, message: 'Usage of EmptyDir volume shm exceeds the limit 1Gi.'"), {},
            "evicted job");
        add("limit", {exited(137, "OOMKilled")}, {}, "out-of-memory job");
        add("a child was killed", {exited(1, "OOMKilled")}, lostPeer, "out-of-memory job");
        add("no limit", {.state = exited(137, "OOMKilled"), .limits = "cpu: 1"}, {}, "out-of-memory unknown");
        add("no healthy device",
            {.state = {},
             .status =
                 "reason: UnexpectedAdmissionError, message: 'Allocate failed: no healthy devices present'"},
            {}, "gpu-fault cluster");
        add("driver", {exited(128, "StartError", 10, 10, "nvidia-container-cli: initialization error: nvml")},
            {}, "gpu-fault cluster");
        for (const char *text : {"uncorrectable ECC error", "uncorrectable NVLink error", "GPU is lost"})
            add(text, {}, QString(text) + "\nncclRemoteError\nCUDA out of memory", "gpu-fault cluster");
        for (const char *text :
             {"CUDA out of memory", "HIP out of memory", "CUDA error: out of memory",
              "CUDA_ERROR_OUT_OF_MEMORY", "RESOURCE_EXHAUSTED: Out of memory", "OOM when allocating tensor"})
            add(text, {}, text, "gpu-out-of-memory job");
        add("termination message", {exited(1, "Error", 10, 60, "CUDA out of memory")}, {},
            "gpu-out-of-memory job");
        add("no command", {exited(127)}, {}, "configuration job");
        add("not executable", {exited(126)}, {}, "configuration job");
        add("cannot start", {exited(128, "StartError")}, {}, "configuration job");
        add("no secret", {waitingWith("CreateContainerConfigError")}, {}, "configuration job");
        add("shared memory", {}, "Bus error, caused by insufficient shared memory (shm)",
            "configuration job");
        for (const char *text :
             {"collective operation timeout", "ncclRemoteError", "ncclSystemError", "DistNetworkError",
              "RendezvousTimeoutError", lostPeer, "Read error: Connection reset by peer"})
            add(text, {exited(134)}, text, "communication unknown");
        add("a store hung up", {}, "ConnectionResetError: [Errno 104] Connection reset by peer",
            "application job");
        for (const char *text : {"device-side assert", "illegal memory access"})
            add(text, {}, QString(text) + "\nncclSystemError", "application job");
        for (const char *text :
             {"curl: (56) Recv failure: Connection reset by peer",
              "OperationalError: could not receive data from server: Connection reset by peer"})
            add(text, {}, text, "application job");
        for (const char *text :
             {"NCCL communicator was aborted on rank 0", "DistStoreError: Timed out after 901 seconds",
              "NCCL error in: ProcessGroupNCCL.cpp:1970, unhandled system error"})
            add(text, {}, text, "communication unknown");
        add("no fabric manager", {}, "Error 802: system not yet initialized", "gpu-fault cluster");
        add("bug or GPU", {}, "CUDA error: unspecified launch failure", "application unknown");
        add("recovered", {},
            "CUDA out of memory, trying 256\n" + QString("step\n").repeated(50) +
                "Traceback (most recent call last):\nKeyError",
            "application job");
        add("bug", {exited(2)}, "KeyError", "application job");
        add("killed", {exited(137)}, "step 5", "unknown unknown");
        add("terminated", {exited(143)}, {}, "unknown unknown");
        add("lost track", {exited(137, "ContainerStatusUnknown")}, {}, "unknown unknown");
        add("init container",
            {.state = waitingWith("PodInitializing"),
             .status = "initContainerStatuses: [{name: fetch, state: {" + exited(137, "OOMKilled") + "}}]",
             .spec = "initContainers: [{name: fetch, resources: {limits: {memory: 1Gi}}}]",
             .phase = "Failed"},
            {}, "out-of-memory job");
    }

    void eachCauseOfOnePod()
    {
        QFETCH(const PodFacts, pod);
        QFETCH(const QString, log);
        FailingJob job;
        job.addPod("p", pod, log);
        job.readLogs();
        QTEST(job.verdict().chopped(2), "verdict");
        VERIFY_CONTAINS(describe(*job.row().failure), "pod p on " + pod.node);
    }

    void nobodyIsBlamedForAnExitCodeUntilTheLogIsRead()
    {
        FailingJob job;
        job.addPod("p");
        QCOMPARE(job.verdict(), "application unknown p");
        VERIFY_CONTAINS(describe(*job.row().failure), "Its log was not read.");
        QCOMPARE(job.readLogs(), 1);
        QCOMPARE(job.verdict(), "application job p");
    }

    void eachEvictionOfAWorkload()
    {
        for (const auto &[reason, verdict] :
             {std::pair("Preempted", "preempted cluster"),
              {"NodeFailures", "node-lost cluster"},
              {"DeactivatedDueToMaximumExecutionTimeExceeded", "deadline job"},
              {"PodsReadyTimeout", "evicted unknown"},
              {"ClusterQueueStopped", "evicted cluster"},
              {"Deactivated", "none"}}) {
            FailingJob job("Suspended");
            job.evict(reason);
            QCOMPARE(job.verdict(), verdict);
            // How the program took the signal changes nothing.
            job.addPod("p", {}, "CUDA out of memory");
            QCOMPARE(job.readLogs(), 0);
            QCOMPARE(job.verdict(), job.row().failure ? QString(verdict) + " p" : "none");
        }
    }

    void thePreemptorIsNamed()
    {
        FailingJob queued("Suspended");
        queued.add("Job", jobThatIs({}, "b/urgent"));
        queued.evict("Preempted", "Preempted to accommodate a workload (UID: w, JobUID: b/urgent) due to "
                                  "prioritization in the ClusterQueue");
        QCOMPARE(queued.row().failure->preemptor, "b/urgent");

        FailingJob scheduled;
        scheduled.add("Job", jobThatIs({}, "b/urgent"));
        scheduled.add("Pod", podOf("b/urgent", "urgent-0", {runningFor(5)}));
        scheduled.addPod("p", {.status = disruptedBy("PreemptionByScheduler")});
        QVERIFY(scheduled.analyse()->namespacesNeedingEvents.contains("a"));
        JsonParser parser;
        const QByteArray events = toBytes(yaml("{items: [{reason: Preempted, message: Preempted by pod "
                                               "b/urgent-0 on node n0, involvedObject: {uid: a/p}}]}"));
        scheduled.snapshot().events.add(*parser.parse(viewOf(events)));
        VERIFY_CONTAINS(describe(*scheduled.row().failure), "to make room for b/urgent.");
    }

    void withoutPodsOnlyTheJobSpeaks()
    {
        QCOMPARE(FailingJob("Failed", "DeadlineExceeded").verdict(), "deadline job");
        QCOMPARE(FailingJob("FailureTarget", "DeadlineExceeded").verdict(), "deadline job");
        QCOMPARE(FailingJob("Failed", "PodFailurePolicy").verdict(), "unknown unknown");
        const auto ofKind = [](const QString &kind, const QString &status) {
            BuiltCluster cluster;
            cluster.add(kind, object("a/job", "status: {" + status + '}'));
            return keyOf(cluster.analyse()->jobs.rows[0].failure->cause);
        };
        QCOMPARE(ofKind("RayJob", "jobDeploymentStatus: Failed, reason: DeadlineExceeded"), "deadline");
        QCOMPARE(ofKind("RayJob", "jobDeploymentStatus: ValidationFailed, reason: ValidationFailed"),
                 "configuration");
        QCOMPARE(ofKind("RayJob", "jobDeploymentStatus: Failed, reason: AppFailed, message: 'last available "
                                  "logs: CUDA out of memory'"),
                 "gpu-out-of-memory");
        QCOMPARE(ofKind("PyTorchJob", "conditions: [{type: Failed, status: 'True', message: it was active "
                                      "longer than specified deadline}]"),
                 "deadline");

        BuiltCluster set;
        set.add("JobSet", object("a/set", conditions({"Failed"})));
        set.add("Job", object("a/child",
                              "status: {conditions: [" + conditionAt("Failed", "DeadlineExceeded", 9) + "]}",
                              ownedBy("jobset.x-k8s.io/v1alpha2", "JobSet", "a/set")));
        QCOMPARE(set.analyse()->jobs.rows[0].failure->cause, FailureCause::Deadline);
    }

    void aDeadlineExplainsOnlyWhatEndedAfterIt()
    {
        FailingJob job("FailureTarget", "DeadlineExceeded");
        job.addPod("stopped", {exited(1, "Error", 8.9)});
        QCOMPARE(job.verdict(), "deadline job stopped");
        job.addPod("hungry", {exited(137, "OOMKilled", 20)});
        QCOMPARE(job.verdict(), "out-of-memory job hungry");

        FailingJob pulling("FailureTarget", "DeadlineExceeded");
        pulling.addPod("p", {waitingWith("ImagePullBackOff", "not found")});
        QCOMPARE(pulling.verdict(), "image job p");
    }

    void theCulpritIsFoundAmongItsVictimsInAnyOrder()
    {
        QRandomGenerator random(20);
        for (int round = 0; round < 60; ++round) {
            FailingJob job;
            const int pods = 2 + random.bounded(7);
            const int culprit = random.bounded(pods);
            for (int rank = 0; rank < pods; ++rank) {
                const int code = rank == culprit ? 1 : std::array{1, 137, 143}.at(size_t(random.bounded(3)));
                job.addPod(u"rank-%1"_s.arg(rank), {exited(code, "Error", 10 + random.bounded(3))},
                           rank == culprit ? "GPU is lost"
                           : code == 1     ? lostPeer
                                           : "");
            }
            QVERIFY(job.readLogs() <= pods);
            QCOMPARE(job.verdict(), u"gpu-fault cluster rank-%1"_s.arg(culprit));
            QCOMPARE(job.row().failure->otherPods, pods - 1);
        }
    }

    void manyVictimsCostEightLogsAndBlameNobody()
    {
        FailingJob job;
        for (int rank = 10; rank < 74; ++rank)
            job.addPod(u"rank-%1"_s.arg(rank), {}, "collective operation timeout");
        QCOMPARE(job.readLogs(), 8);
        QCOMPARE(job.verdict(), "communication unknown rank-10");
        VERIFY_CONTAINS(
            describe(*job.row().failure),
            "63 other pods failed in the same attempt. The cause may be in the 56 logs that were not read.");
        QCOMPARE(qRound(*job.row().failure->gpuHours), qRound(64 * 8 * 50 / 60.0));
    }

    void aLostNodeFailedBeforeItsPodsWereMarked()
    {
        FailingJob job;
        job.add("Node", gpuNode("n1", conditionAt("Ready", "NodeStatusUnknown", 14.5, "status: Unknown")));
        job.addPod("peer", {exited(1, "Error", 15)});
        job.addPod(
            "lost",
            {.state = runningFor(60), .node = "n1", .status = disruptedBy("DeletionByTaintManager", 9.5)});
        QCOMPARE(job.verdict(), "node-lost cluster lost");
        QVERIFY(!job.row().failure->exitCode);
    }

    void onlyTheLastAttemptCounts()
    {
        FailingJob job;
        job.addPod("first", {exited(137, "OOMKilled", 40)});
        job.addPod("retry", {exited(2, "Error", 10, 39)});
        QCOMPARE(job.verdict(), "application unknown retry");
        QCOMPARE(job.row().failure->otherPods, 0);
    }

    void anEarlierFailureIsNotWhyTheJobEnded()
    {
        FailingJob restarted;
        restarted.addPod("p", {runningFor(49), exited(137, "OOMKilled", 50), 1});
        QCOMPARE(restarted.verdict(), "unknown unknown");

        // The retry that passed the limit has been deleted. An Indexed Job goes on without the pod instead.
        for (const auto &[reason, verdict] : {std::pair("BackoffLimitExceeded", "unknown unknown"),
                                              {"FailedIndexes", "out-of-memory job p"}}) {
            FailingJob retried("Failed", reason);
            retried.addPod("p", {exited(137, "OOMKilled", 50)});
            QCOMPARE(retried.verdict(), verdict);
        }

        FailingJob preempted("");
        preempted.addPod(
            "p", {.state = exited(1, "Error", 50), .status = disruptedBy("PreemptionByScheduler", 50)});
        preempted.remember();
        preempted.snapshot().pods.discard({});
        QCOMPARE(preempted.verdict(), "preempted cluster p");
        preempted.add("Job", jobThatIs("Failed", "a/job"));
        QCOMPARE(preempted.verdict(), "unknown unknown");
    }

    void aDrainedPodFailedBeforeItsGracePeriodEnded()
    {
        FailingJob job;
        job.addPod("drained",
                   {.state = exited(137, "Error", 10), .status = disruptedBy("EvictionByEvictionAPI", 10.5)});
        job.addPod("peer", {exited(1, "Error", 10.4)}, "KeyError");
        job.readLogs();
        QCOMPARE(job.verdict(), "evicted cluster drained");
    }

    void aFailureThatTheJobGotOverIsSetAside()
    {
        FailingJob job;
        job.addPod("index-0", {exited(137, "OOMKilled", 55)});
        job.addPod("index-1", {exited(42)}, "KeyError");
        QCOMPARE(job.verdict(), "out-of-memory job index-0");
        job.addPod("index-0-again", {exited(0, "Completed", 30, 54)});
        job.readLogs();
        QCOMPARE(job.verdict(), "application job index-1");
    }

    void aLauncherSpeaksForOtherNodes()
    {
        FailingJob job;
        job.addPod("launcher", {.limits = "cpu: 1"}, "[1,9]<stderr>: uncorrectable ECC error");
        job.readLogs();
        QCOMPARE(job.verdict(), "gpu-fault cluster launcher");
        const FailurePtr failure = job.row().failure;
        QCOMPARE(failure->node, "");
        QVERIFY(failure->isNodeCleared && !failure->gpuHours);
    }

    void aBugThatFollowsItsJobClearsTheLastNode()
    {
        for (const QString &firstNode : QStringList{"n0", "n1"}) {
            FailingJob job;
            job.addPod("first", {.state = exited(1, "Error", 30), .node = firstNode});
            job.addPod("retry", {exited(1, "Error", 10, 29)});
            QCOMPARE(job.row().failure->isNodeCleared, firstNode == "n1");
        }
    }

    void aJobsDetailNamesTheTroubleOfItsNode()
    {
        FailingJob job;
        job.addPod("p");
        QCOMPARE(detailOf(job.snapshot(), JobIndex(job.snapshot()), "a/job", systemNow()).nodeWarning, "");
        job.add("Node", gpuNode("n0", conditionAt("KernelDeadlock", "Hung", 500)));
        VERIFY_CONTAINS(detailOf(job.snapshot(), JobIndex(job.snapshot()), "a/job", systemNow()).nodeWarning,
                        "Its node n0 is faulty now. Its condition KernelDeadlock");
    }

    void failuresThatOverlapWithoutEndMoveOn()
    {
        FailingJob job("");
        job.addPod("a", {exited(137, "OOMKilled", 50, 60)});
        job.addPod("b", {exited(127, "Error", 40, 55)});
        QCOMPARE(job.verdict(), "out-of-memory job a");
        job.remember();
        const FailurePtr first = job.row().failure;
        job.addPod("c", {exited(2, "Error", 30, 45)});
        QCOMPARE(job.verdict(), "configuration job b");
        QVERIFY(!job.row().failure->isSameAttemptAs(*first));

        const std::vector<Attempt> attempts = job.attempts();
        QCOMPARE(attempts.size(), 2U);
        QVERIFY(attempts[1].failure->isSameAttemptAs(*first));
        QCOMPARE(attempts[1].failure->otherPods, 0);
    }

    void aSuspensionIsNoFailureOfAJobThatFailsLater()
    {
        FailingJob job;
        job.addPod("stopped", {.state = exited(143, "Error", 14), .metadata = deleted(14.1)});
        job.addPod("p", {exited(137, "OOMKilled", 10, 12)});
        QCOMPARE(job.attempts().size(), 1U);
    }

    void aRuntimeDoesNotGetToQuoteAVariable()
    {
        FailingJob job;
        job.addPod("p", {exited(128, "StartError", 10, 10,
                                "runc create failed: invalid environment variable KEY=hunter2")});
        VERIFY_CONTAINS(describe(*job.row().failure), "runc create failed: invalid environment variable\"");
    }

    void theDiagnosisOutlivesItsPodsAndItsLogs()
    {
        FailingJob job;
        job.addPod("victim", {exited(1, "Error", 11)}, lostPeer);
        job.addPod("culprit", {}, "uncorrectable ECC error");
        job.remember();
        job.readLogs();
        job.snapshot().pods.remove("a/culprit");
        QCOMPARE(job.verdict(), "gpu-fault cluster culprit");

        // After a restart, only the victim is there, and its log is unread.
        job.remember();
        job.snapshot().pods.discard({});
        job.snapshot().logs = {};
        FailingJob later;
        later.snapshot().memory = job.snapshot().memory;
        later.addPod("victim", {exited(1, "Error", 11)});
        QCOMPARE(later.readLogs(), 0);
        QCOMPARE(later.verdict(), "gpu-fault cluster culprit");
        QCOMPARE(later.row().failure->otherPods, 1);
    }

    void aGpuFaultIsBlamedOnlyIfItWasSeenToComeThen()
    {
        const auto verdictAfter = [](const std::vector<std::pair<double, Duration>> &xidsAndAges) {
            FailingJob job;
            job.addPod("p", {exited(1, "Error", 3)});
            job.readLogs();
            for (const auto &[xid, age] : xidsAndAges) {
                GpuSamples readings;
                readings.add("n0", "DCGM_FI_DEV_GPU_UTIL", {{"gpu", "0"}}, 0, systemNow() - age);
                readings.add("n0", "DCGM_FI_DEV_XID_ERRORS", {{"gpu", "0"}}, xid, systemNow() - age);
                takeGpuReadings(job.snapshot(), JobIndex(job.snapshot()), readings.take());
            }
            return job.verdict();
        };
        QCOMPARE(verdictAfter({{0, 3min}, {79, 2min}, {79, 0s}}), "gpu-fault cluster p");
        QCOMPARE(verdictAfter({{79, 3min}, {79, 0s}}), "application job p");
        QCOMPARE(verdictAfter({{0, 3min}, {31, 2min}}), "application job p");
        QCOMPARE(verdictAfter({{0, 13min}, {79, 12min}, {79, 8min}, {79, 4min}, {79, 0s}}),
                 "application job p");
    }

    void whatIsNoFailure_data()
    {
        QTest::addColumn<QString>("condition");
        QTest::addColumn<PodFacts>("pod");
        const auto add = [](const char *name, const QString &condition, const PodFacts &pod) {
            QTest::newRow(name) << condition << pod;
        };
        add("running", {}, {runningFor(60)});
        add("still pulling", {}, {waitingWith("ImagePullBackOff", "not found")});
        add("marked and spared", {},
            {.state = runningFor(60), .status = disruptedBy("PreemptionByScheduler")});
        add("unmarked", {},
            {.state = exited(0, "Completed"),
             .status = "conditions: [" +
                       conditionAt("DisruptionTarget", "PreemptionByScheduler", 10, "status: 'False'") +
                       ']'});
        add("sidecar", "Complete",
            {.state = exited(0, "Completed"),
             .status = "initContainerStatuses: [{name: proxy, state: {" + exited(2, "Error", 30) + "}}]",
             .spec = "initContainers: [{name: proxy, restartPolicy: Always}]"});
        add("stopped by success", "Complete", {exited(1, "Error", 8.9)});
        add("killed before success", "Complete", {exited(143, "Error", 12)});
        add("suspended", "Suspended", {exited(1, "Error", 8.9)});
        add("deleted by hand", {}, {.metadata = deleted(10.2)});
    }

    void whatIsNoFailure()
    {
        QFETCH(const QString, condition);
        QFETCH(const PodFacts, pod);
        FailingJob job(condition);
        job.addPod("p", pod);
        QCOMPARE(job.verdict(), "none");
    }

    void aRetryThatSucceededKeepsItsFailedAttempt()
    {
        FailingJob job("Complete");
        job.addPod("first", {exited(137, "OOMKilled", 40)});
        job.addPod("retry", {exited(0, "Completed", 10, 39)});
        QCOMPARE(job.verdict(), "out-of-memory job first");
    }

    void aDeletedVictimIsNoCulprit()
    {
        FailingJob job("");
        job.addPod("culprit", {exited(137, "OOMKilled", 10)});
        job.addPod("victim", {.state = exited(1, "Error", 9.5), .metadata = deleted(9.9)});
        job.snapshot().pods.remove("a/culprit");
        job.snapshot().pods.remove("a/victim");
        QCOMPARE(job.verdict(), "out-of-memory job culprit");
        QCOMPARE(job.row().failure->otherPods, 1);
    }

    void aCrashLoopTakesRecentRestarts()
    {
        const auto standing = [](const PodFacts &pod) {
            FailingJob job("");
            job.addPod("p", pod);
            const JobRow row = job.row();
            const auto loops = std::ranges::count(row.findings, FindingKind::CrashLoop, &Finding::kind);
            return u"%1 %2 %3"_s.arg(keyOf(row.state), QString::number(loops), job.verdict());
        };
        QCOMPARE(standing({waitingWith("CrashLoopBackOff"), exited(1), 1}),
                 "restarting 1 application unknown p");
        QCOMPARE(standing({runningFor(1), exited(1, "Error", 2), 3}), "restarting 1 application unknown p");
        QCOMPARE(standing({runningFor(1), exited(1, "Error", 2), 2}), "running 0 application unknown p");
        QCOMPARE(standing({runningFor(30), exited(1, "Error", 31), 9}), "running 0 application unknown p");
    }
};

BATCHSCOPE_TEST_MAIN(TestCauses)
#include "tst_causes.moc"
