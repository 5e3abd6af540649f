#include "models/admission/advice.h"
#include "models/admission/quotawording.h"
#include "tests/fixtures/waitingcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

class KaiCluster : public WaitingCluster
{
public:
    KaiCluster()
    {
        addNode("n1");
        addNode("n2");
    }

    /// It has no bound on CPU and memory.
    void addQueue(const QString &name, const QString &gpu = "quota: -1, limit: -1",
                  const QString &parent = {}, const QString &status = {})
    {
        put("KaiQueue", name,
            u"spec: {parentQueue: '%1', resources: {gpu: {%2}, cpu: %3, memory: %3}}, status: {%4}"_s.arg(
                parent, gpu, "{quota: -1, limit: -1}", status));
    }

    void addGroup(const QString &name, const QString &spec, const QString &reason = {}, Duration age = 1min)
    {
        put("KaiPodGroup", "a/" + name,
            u"spec: {%1}, status: {schedulingConditions: [{reasons: [%2]}]}"_s.arg(spec, reason),
            u"creationTimestamp: '%1'"_s.arg(toRfc3339(systemNow() - age)));
    }

    /// It waits unless it is given a node.
    void addMember(const QString &name, const QString &group, int gpus, const QString &node = {},
                   const QString &metadata = ownedBy("batch/v1", "Job", "a/job"))
    {
        put("Pod", "a/" + name,
            podSpec(u"GPU: %1"_s.arg(gpus), "schedulerName: kai-scheduler, nodeName: '" + node + '\'') +
                ", status: {" +
                (node.isEmpty() ? unschedulable("Unable to schedule pod") : "phase: Running") + '}',
            "annotations: {pod-group-name: " + group + "}, " + metadata);
    }

    void addWaiting(const QString &name, const QString &spec, int gpus, const QString &reason,
                    Duration age = 1min)
    {
        addJob(name, {1, u"GPU: %1"_s.arg(gpus)});
        addGroup(name, spec, reason, age);
        addMember(name + "-0", name, gpus, {}, ownedBy("batch/v1", "Job", "a/" + name));
    }

    QueueRow queue(const QString &name) const
    {
        const AnalysisPtr analysis = analyse();
        return *std::ranges::find(analysis->queues.rows, name,
                                  [](const QueueRow &one) { return one.id.name; });
    }
};

QString refusal(const QString &reason, const QString &queue = {}, int gpus = 0)
{
    return u"{reason: %1, message: refused, details: {queueDetails: {name: '%2', podGroupRequestedResources: {GPU: %3}}}}"_s
        .arg(reason, queue)
        .arg(gpus);
}

void addCoscheduled(WaitingCluster &cluster, const QString &job, int pods, int gpus, const QString &more = {})
{
    const Pods set{pods, u"GPU: %1"_s.arg(gpus), more};
    cluster.addJob(job, set);
    for (int i = 0; i < pods; ++i)
        cluster.put("Pod", u"a/%1-%2"_s.arg(job).arg(i),
                    set.spec() + ", status: {" + unschedulable("optimistic rejection in PostFilter") + '}',
                    ownedBy("batch/v1", "Job", "a/" + job) +
                        ", labels: {scheduling.x-k8s.io/pod-group: ring}");
}

} // namespace

class TestGangs : public QObject
{
    Q_OBJECT

private slots:
    void kaisQuotasHaveUnitsOfTheirOwn()
    {
        KaiCluster cluster;
        cluster.put("KaiQueue", "q",
                    "spec: {resources: {gpu: {quota: 2.5, limit: 8}, cpu: {quota: -1, limit: 1500}, memory: "
                    "{limit: 64000}}}, status: {allocated: {GPU: 2750m, cpu: 1}}");
        const QueueRow queue = cluster.queue("q");
        QCOMPARE(describeUse(queue.quotas[0]), "2.75 in use, quota 2.5, limit 8, 0.25 borrowed");
        QCOMPARE(describeUse(queue.quotas[1]), "1 in use, unlimited quota, limit 1.5");
        QCOMPARE(queue.quotas[2].nominal, Quantity());
        QCOMPARE(queue.quotas[2].ceiling, Quantity::parse("64G"));
    }

    void theQueueThatBlocksMayBeAnAncestor()
    {
        KaiCluster cluster;
        cluster.addQueue("top", "quota: 10, limit: 10", {}, "allocated: {GPU: 7500m}");
        cluster.addQueue("q", "quota: -1, limit: -1", "top");
        cluster.addWaiting("job", "queue: q", 4, refusal("OverLimit", "top", 4));
        QCOMPARE(cluster.verdict(), "queued quota: insufficient-quota GPU 4/2.5");
        VERIFY_CONTAINS(cluster.message(), "the queue top has 2.5 GPUs available");
        QCOMPARE(cluster.job().queue, "q");
        const AnalysisPtr analysis = cluster.analyse();
        QCOMPARE(analysis->cohorts.front().path(), "top");
        QCOMPARE(analysis->cohorts.front().sum.pending, 1);
        QCOMPARE(describeUse(analysis->cohorts.front().sum.quotas.at(0)), "7.5 in use, quota and limit 10");
        QCOMPARE(analysis->cohorts.front().sum.gpus(&Quota::used), 7.5);

        cluster.addQueue("top", "quota: 2, limit: 3");
        QCOMPARE(cluster.verdict(), "queued configuration: exceeds-quota GPU 4/3");
        const Waiting waiting = *cluster.job().waiting;
        VERIFY_CONTAINS(adviceFor(waiting.reasons.at(0), waiting), "raise the limit of the queue top");
    }

    void aJobThatIsNotPreemptibleMayNotBorrow()
    {
        KaiCluster cluster;
        cluster.addQueue("q", "quota: 4, limit: 16", {},
                         "allocated: {GPU: 8}, allocatedNonPreemptible: {GPU: 3}");
        cluster.addWaiting("job", "queue: q", 2, refusal("NonPreemptibleOverQuota", "q", 2));
        QCOMPARE(cluster.verdict(), "queued quota: insufficient-quota GPU 2/1");
        cluster.addWaiting("job", "queue: q", 6, refusal("NonPreemptibleOverQuota", "q", 6));
        QCOMPARE(cluster.verdict(), "queued configuration: exceeds-quota GPU 6/4");
        VERIFY_CONTAINS(cluster.message(), "not preemptible");
    }

    void onlyALeafWithAllItsAncestorsRunsJobs()
    {
        KaiCluster cluster;
        cluster.addWaiting("job", "queue: q", 1, refusal("QueueDoesNotExist"));
        QCOMPARE(cluster.verdict(), "queued configuration: unknown-queue");
        cluster.addQueue("q", {}, "top");
        QCOMPARE(cluster.verdict(), "queued configuration: queue-misconfigured");
        VERIFY_CONTAINS(cluster.message(), "below the queue \"top\"");
        cluster.addQueue("top");
        QCOMPARE(cluster.verdict(), "pending scheduling: other");
        cluster.addQueue("leaf", {}, "q");
        VERIFY_CONTAINS(cluster.message(), "has other queues below it");
    }

    void withQuotaTheNodesTell()
    {
        KaiCluster cluster;
        cluster.addQueue("q");
        cluster.occupy("n1", "GPU: 5");
        cluster.occupy("n2", "GPU: 5");
        cluster.addWaiting("job", "queue: q", 4, refusal("PodSchedulingErrors"));
        QCOMPARE(cluster.verdict(), "pending scheduling: insufficient-resource GPU 4/3");
        cluster.addWaiting("job", "queue: q", 4, refusal("PreemptionDelayNotElapsed"));
        QCOMPARE(cluster.verdict(), "pending scheduling: other");
        cluster.addWaiting("job", "queue: q, minMember: 2", 1, refusal("PodSchedulingErrors"));
        QCOMPARE(cluster.verdict(), "pending scheduling: gang-incomplete");
    }

    void aJobCountsOnceWhateverItsGroupsSay()
    {
        KaiCluster cluster;
        cluster.addQueue("q", "quota: 4, limit: 4", {}, "allocated: {GPU: 4}");
        cluster.addJob("job", {2, "GPU: 4"});
        for (const char *group : {"one", "two"}) {
            cluster.addGroup(group, "queue: q", refusal("OverLimit", "q", 4));
            cluster.addMember(group, group, 4);
        }
        QCOMPARE(cluster.queue("q").pending, 1);
        cluster.addMember("one", "one", 4, "n1");
        QCOMPARE(cluster.verdict(), "running quota: insufficient-quota GPU 4/0");
        cluster.addMember("two", "two", 4, "n2");
        QCOMPARE(cluster.verdict(), "running");
        QCOMPARE(cluster.queue("q").admitted, 1);
        QVERIFY(cluster.job().findings.empty());
    }

    void kaiOrdersByPriorityAndThenByAge()
    {
        KaiCluster cluster;
        cluster.addQueue("q", "quota: 1, limit: 1", {}, "allocated: {GPU: 1}");
        cluster.put("PriorityClass", "low", "value: 10");
        cluster.put("PriorityClass", "build", "value: 100");
        const QList<std::pair<QString, QString>> oldestFirst{
            {"fourth", "low"}, {"second", "gone"}, {"third", "gone"}, {"first", "build"}};
        for (Duration age = 9min; const auto &[name, priority] : oldestFirst)
            cluster.addWaiting(name, "queue: q, priorityClassName: " + priority, 1,
                               refusal("OverLimit", "q", 1), age -= 1min);
        for (qint64 position = 1; const char *name : {"first", "second", "third", "fourth"})
            QCOMPARE(cluster.job(name).waiting->position, position++);
    }

    void kaisLabelMakesAJobOfAPodOrADeployment()
    {
        KaiCluster cluster;
        cluster.withhold(kueue::info.entrySource, SourceState::Absent);
        cluster.addQueue("q");
        const QString label = "labels: {kai.scheduler/queue: q}";
        cluster.addGroup("bare", "queue: q");
        cluster.addMember("bare", "bare", 1, "n1", label);
        cluster.put("Deployment", "a/server", {}, label);
        cluster.put("Deployment", "a/other");
        QCOMPARE(cluster.analyse()->jobs.rows.size(), 2);
        QCOMPARE(cluster.gpusOf("bare"), "asks 1, holds 1 as 1");
        QCOMPARE(cluster.job("server").queue, "q");
        cluster.withhold(kai::info.entrySource, SourceState::Absent);
        QCOMPARE(cluster.analyse()->jobs.rows.size(), 0);
    }

    void withoutItsPodGroupAJobStillBypassesNothing()
    {
        KaiCluster cluster;
        cluster.withhold(kai::info.entrySource);
        cluster.addJob("job", {1, "GPU: 1"});
        cluster.addMember("job-0", "unread", 1);
        QVERIFY(cluster.job().findings.empty());
        QCOMPARE(cluster.job().waiting->unread, QStringList{kai::info.entrySource});
    }

    void aCoscheduledGangMaySpanJobs()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.addNode("n2");
        addCoscheduled(cluster, "job", 2, 8);
        VERIFY_CONTAINS(cluster.message(), "the PodGroup \"ring\", which does not exist");
        cluster.put("CoscheduledPodGroup", "a/ring", "spec: {minMember: 3}");
        addCoscheduled(cluster, "peer", 1, 8, "schedulingGates: [{name: later}]");
        QCOMPARE(cluster.verdict(), "pending scheduling: gang-incomplete");
        VERIFY_CONTAINS(cluster.message(), "needs 3 pods before any is placed, and has only 2");
        QCOMPARE(cluster.verdict("peer"), "pending scheduling: scheduling-gated");
        addCoscheduled(cluster, "peer", 1, 8);
        VERIFY_CONTAINS(cluster.message("peer"), "room for 3 pods at once");
        QCOMPARE(cluster.job().queue, QString());
        QCOMPARE(cluster.job().findings.at(0).kind, FindingKind::BypassesQueue);

        cluster.occupy("n1", "GPU: 1");
        cluster.occupy("n2", "GPU: 1");
        QCOMPARE(cluster.verdict(), "pending scheduling: insufficient-resource GPU 8/7");
    }

    void aPodGroupThatCannotBeReadIsNotCalledMissing()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.withhold(coscheduling::info.entrySource);
        addCoscheduled(cluster, "job", 2, 1);
        QCOMPARE(cluster.verdict(), "pending scheduling: other");
        QCOMPARE(cluster.job().waiting->unread, QStringList{coscheduling::info.entrySource});
    }
};

BATCHSCOPE_TEST_MAIN(TestGangs)
#include "tst_gangs.moc"
