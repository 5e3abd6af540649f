#include "models/history/database.h"
#include "models/history/usagetracker.h"
#include "tests/fixtures/builtcluster.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/followed.h"
#include "tests/fixtures/serving.h"
#include "tests/fixtures/usagereading.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

QString ago(Duration age)
{
    return '\'' + toRfc3339(systemNow() - age) + '\'';
}

QString createdAgo(Duration age)
{
    return "creationTimestamp: " + ago(age);
}

QStringList totals(Followed &followed, const QString &objects, const QString &event,
                   const QStringList &groupBy = {"resource"})
{
    return describeTotals(followed.query(increaseOf(metric::counting(objects, event), groupBy)));
}

double medianOf(Followed &followed, const QString &metric)
{
    const SeriesSet set = followed.query({metric, SeriesQuery::Mode::Quantile, 0.5});
    return set.series.empty() ? -1 : set.series.front().overall;
}

/// Has the server offer the metrics "pinned" and "other". The options scrape both, and pin the first.
MonitorOptions scrapePinnedAndOther(FakeServer &server)
{
    server.api().put(podsResource(),
                     object("a/gateway", "status: {phase: Running}", "labels: {app: gateway}"));
    server.setFault([](const SeenRequest &request) {
        return request.path.endsWith(":9090/proxy/metrics")
                   ? std::optional(Answer{200, "pinned 3\nother 4\n"})
                   : std::nullopt;
    });
    MonitorOptions options = quickOptions();
    options.settings = {.scrapeTargets = {"app=gateway 9090"}, .boards = {{"Mine", {{.query = {"pinned"}}}}}};
    return options;
}

} // namespace

class TestRecording : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void aJobsLifeIsCountedOnceAtItsTop()
    {
        FakeServer server;
        ObjectApi &api = server.api();
        const Resource jobSets{"jobset.x-k8s.io", "jobsets", "v1alpha2"};
        const Resource workloads{"kueue.x-k8s.io", "workloads", "v1beta2"};
        const QString created = createdAgo(10min);
        const QString ofSet = created + ", " + ownedBy("jobset.x-k8s.io/v1alpha2", "JobSet", "a/set");
        const QString ofChild = created + ", " + ownedBy("batch/v1", "Job", "a/child");
        const auto condition = [](const QString &type, Duration age) {
            return u"conditions: [{type: %1, status: 'True', reason: Preempted, lastTransitionTime: %2}]"_s
                .arg(type, ago(age));
        };
        api.put(jobSets, object("a/set", {}, created));
        api.put(jobsResource(), object("a/child", {}, ofSet));
        api.put(jobsResource(), object("a/before-the-range", {}, createdAgo(2h)));
        api.put(servicesResource(), object("a/service", {}, ofSet));
        api.put(servicesResource(), object("a/unowned", {}, created));
        api.put(podsResource(),
                object("a/pod", "status: {phase: Running, startTime: " + ago(8min) + '}', ofChild));
        api.put(workloads, object("a/workload", "status: {" + condition("Admitted", 9min) + '}', ofSet));
        const QStringList once{"jobsets.jobset.x-k8s.io 1"};
        {
            Followed followed(server.context());
            EVENTUALLY(totals(followed, "pods", "created") == once &&
                       totals(followed, "services", "created") == once);
            EVENTUALLY(std::abs(medianOf(followed, metric::admissionWait) - 60) < 12);
            QVERIFY(std::abs(medianOf(followed, metric::timeToStart) - 120) < 24);
            api.put(jobSets, object("a/set", "status: {restarts: 2}", created));
            EVENTUALLY(totals(followed, "jobs", "restarted") == QStringList{"jobsets.jobset.x-k8s.io 2"});
        }

        Followed followed(server.context());
        EVENTUALLY(followed->isSettled());
        api.put(workloads, object("a/workload", "status: {" + condition("Evicted", 1min) + '}', ofSet));
        api.put(podsResource(), object("a/pod", "status: {phase: Failed}", ofChild));
        api.put(jobSets, object("a/set", "status: {restarts: 2, " + condition("Failed", 5s) + '}', created));
        // What a job owns goes later, and is still that job's.
        api.remove(jobSets, "a", "set");
        EVENTUALLY(totals(followed, "jobs", "deleted") == once);
        for (const auto &[resource, name] :
             {std::pair(jobsResource(), "child"), {servicesResource(), "service"}, {podsResource(), "pod"}})
            api.remove(resource, "a", name);
        for (const auto &pair : {std::pair("jobs", "deleted"),
                                 {"jobs", "failed"},
                                 {"jobs", "created"},
                                 {"pods", "failed"},
                                 {"pods", "deleted"},
                                 {"pods", "created"},
                                 {"services", "deleted"}})
            QTRY_COMPARE_WITH_TIMEOUT(totals(followed, pair.first, pair.second), once, patienceMs);
        QCOMPARE(totals(followed, "jobs", "restarted"), QStringList{"jobsets.jobset.x-k8s.io 2"});
        QCOMPARE(totals(followed, "jobs", "successful"), QStringList());
        EVENTUALLY(totals(followed, "workloads", "evicted", {"reason"}) == QStringList{"Preempted 1"});
        QVERIFY(std::abs(medianOf(followed, metric::timeToFinish) - 595) < 120);
    }

    void aJobStartsWithItsFirstPodAndNotWithItsStamp()
    {
        FakeServer server;
        const QString created = createdAgo(10min);
        const QString ofJob = created + ", " + ownedBy("batch/v1", "Job", "a/job");
        server.api().put(jobsResource(),
                         object("a/job", "status: {active: 1, startTime: " + ago(9min) + '}', created));
        server.api().put(podsResource(), object("a/pod", "status: {phase: Pending}", ofJob));
        Followed followed(server.context());
        EVENTUALLY(totals(followed, "pods", "created") == QStringList{"jobs.batch 1"});
        QCOMPARE(totals(followed, "jobs", "started"), QStringList());

        server.api().put(podsResource(),
                         object("a/pod", "status: {phase: Running, startTime: " + ago(2min) + '}', ofJob));
        EVENTUALLY(std::abs(medianOf(followed, metric::timeToStart) - 480) < 96);
    }

    void aPodGroupHasEventsAsAnyJobHas()
    {
        FakeServer server;
        ObjectApi &api = server.api();
        api.put({"kueue.x-k8s.io", "workloads", "v1beta2"},
                object("a/workload", {}, ownedBy("v1", "Pod", "a/one")));
        const QString ofGroup =
            createdAgo(10min) +
            ", labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: group}, "
            "annotations: {kueue.x-k8s.io/pod-group-total-count: '2'}";
        const auto putPods = [&](const QString &phase) {
            for (const char *name : {"a/one", "a/two"})
                api.put(podsResource(),
                        object(name, u"status: {phase: %1, startTime: %2}"_s.arg(phase, ago(8min)), ofGroup));
        };
        putPods("Running");
        Followed followed(server.context());
        const QStringList once{"pods 1"};
        EVENTUALLY(totals(followed, "jobs", "created") == once);
        putPods("Succeeded");
        EVENTUALLY(totals(followed, "jobs", "successful") == once);
        api.remove(podsResource(), "a", "one");
        EVENTUALLY(totals(followed, "pods", "deleted") == once);
        QCOMPARE(totals(followed, "jobs", "deleted"), QStringList());
        api.remove(podsResource(), "a", "two");
        EVENTUALLY(totals(followed, "jobs", "deleted") == once);
        for (const char *event : {"created", "successful"})
            QCOMPARE(totals(followed, "jobs", event), once);
        QCOMPARE(totals(followed, "pods", "created"), QStringList{"pods 2"});
    }

    void aFinishedPodGroupKeepsItsRunWhileItsPodsGo()
    {
        BuiltCluster cluster;
        const QString ofGroup =
            "labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: group}, "
            "annotations: {kueue.x-k8s.io/pod-group-total-count: '3'}";
        for (const char *name : {"a/one", "a/two", "a/three"})
            cluster.add("Pod", object(name, "status: {phase: Succeeded}", ofGroup));
        Snapshot &snapshot = cluster.snapshot();
        Changes::replay(snapshot);
        UsageTracker tracker(snapshot);
        QCOMPARE(std::ssize(tracker.take(cluster.takeChanges(), systemNow()).jobs), 1);
        for (const char *name : {"a/one", "a/two", "a/three"}) {
            snapshot.pods.remove(name);
            for (const JobRun &run : tracker.take(cluster.takeChanges(), systemNow()).jobs)
                QVERIFY2(run.isOver, name);
        }
    }

    void aHoldKnowsItsNodeModelAndFlavor()
    {
        BuiltCluster cluster;
        cluster.add("Node", object("n1", {}, "labels: {nvidia.com/gpu.product: NVIDIA-H100, pool: spot}"));
        for (const char *flavor : {"spot", "reserved"})
            cluster.add("ResourceFlavor", object(flavor, u"spec: {nodeLabels: {pool: %1}}"_s.arg(flavor)));
        const QString assignment = "{flavors: {nvidia.com/gpu: %1}, resourceUsage: {nvidia.com/gpu: 1}}";
        const QString ofJob = ownedBy("batch/v1", "Job", "a/job");
        cluster.add("Job", object("a/job"));
        cluster.add("Pod", object("a/pod",
                                  podSpec("nvidia.com/gpu: 1", "nodeName: n1") +
                                      ", status: {phase: Running, startTime: " + ago(1min) + '}',
                                  ofJob));

        Snapshot &snapshot = cluster.snapshot();
        Changes::replay(snapshot);
        UsageTracker tracker(snapshot);
        QCOMPARE(tracker.take(cluster.takeChanges(), systemNow()).holds.at(0).flavor, QString());

        // A long list of Workloads arrives after the pods.
        cluster.add("Workload", object("a/workload",
                                       u"status: {admission: {podSetAssignments: [%1, %2]}}"_s.arg(
                                           assignment.arg("reserved"), assignment.arg("spot")),
                                       ofJob));
        const UsageRows late = tracker.take(cluster.takeChanges(), systemNow());
        for (const UsageRows &rows :
             {late, UsageTracker(snapshot).take(cluster.takeChanges(), systemNow())}) {
            QCOMPARE(std::ssize(rows.holds), 1);
            const GpuHold &hold = rows.holds.front();
            QCOMPARE((QStringList{hold.job, hold.node, hold.gpuModel, hold.flavor}),
                     (QStringList{"a/job", "n1", "NVIDIA-H100", "spot"}));
        }
    }

    void aRunAndAQuotaNameTheirScheduler()
    {
        BuiltCluster cluster;
        cluster.add("ClusterQueue",
                    object("default",
                           "spec: {resourceGroups: [{coveredResources: [nvidia.com/gpu], flavors: [{name: "
                           "h100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}]}]}"));
        cluster.add("Job", object("a/job"));
        cluster.add("Workload", object("a/workload", "status: {admission: {clusterQueue: default}}",
                                       ownedBy("batch/v1", "Job", "a/job")));
        const std::unique_ptr<HistoryDatabase> database =
            *HistoryDatabase::open(pathInHome("history.sqlite"));
        const Timestamp now = systemNow();
        QVERIFY(database->write({}, {}, {}, now,
                                UsageTracker(cluster.snapshot()).take(cluster.takeChanges(), now)));

        const UsageRows rows = *usageRowsIn(*database, {now - 1h, now + 1h});
        QCOMPARE((QStringList{rows.jobs.at(0).queue, rows.jobs.at(0).scheduler}),
                 (QStringList{"default", "Kueue"}));
        QCOMPARE(std::ranges::count(rows.spans, u"quota default Kueue"_s, &RecordedSpan::what), 1);
    }

    void aPodGroupThatRecoversHasNotFailed()
    {
        BuiltCluster cluster;
        const QString ofGroup =
            "labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: group}, "
            "annotations: {kueue.x-k8s.io/pod-group-total-count: '1'}";
        Snapshot &snapshot = cluster.snapshot();
        Changes::replay(snapshot);
        UsageTracker tracker(snapshot);
        const auto runAfter = [&](const QString &pod, const QString &phase) {
            cluster.add("Pod", object(pod, u"status: {phase: %1}"_s.arg(phase), ofGroup));
            return tracker.take(cluster.takeChanges(), systemNow()).jobs.at(0);
        };
        const JobRun first = runAfter("a/first", "Failed");
        QVERIFY(!runAfter("a/replacement", "Running").isOver);
        const JobRun last = runAfter("a/replacement", "Succeeded");
        QCOMPARE(last.uid, first.uid);
        QVERIFY(last.isOver && !last.failed);
    }

    void aRelistAddsOnlyWhatWasMissedAndALostPermissionDeletesNothing()
    {
        FakeServer server;
        for (const char *name : {"a/stays", "a/goes"})
            server.api().put(jobsResource(), object(name, {}, createdAgo(1min)));
        server.setFault([](const SeenRequest &request) {
            return request.isWatch() ? std::optional(Answer{410}) : std::nullopt;
        });
        Followed followed(server.context());
        EVENTUALLY(totals(followed, "jobs", "created") == QStringList{"jobs.batch 2"});
        server.api().remove(jobsResource(), "a", "goes");
        EVENTUALLY(totals(followed, "jobs", "deleted") == QStringList{"jobs.batch 1"});

        server.setFault([](const SeenRequest &request) {
            return request.path.endsWith("/jobs") ? std::optional(Answer{403}) : std::nullopt;
        });
        EVENTUALLY(followed.stateOf("jobs.batch") == SourceState::Forbidden);
        server.setFault({});
        server.api().put(jobsResource(), object("a/later", {}, createdAgo(1s)));
        EVENTUALLY(totals(followed, "jobs", "created") == QStringList{"jobs.batch 3"});
        QCOMPARE(totals(followed, "jobs", "deleted"), QStringList{"jobs.batch 1"});
    }

    void onlyPinnedMetricsOutliveTheProcess()
    {
        FakeServer server;
        MonitorOptions options = scrapePinnedAndOther(server);
        {
            Followed followed(server.context(), options);
            EVENTUALLY(describeTotals(followed.query({"other"})) == QStringList{"4"});
        }
        options.settings.scraping = false;
        const qsizetype before = server.requests().size();
        Followed followed(server.context(), options);
        EVENTUALLY(followed->isSettled() && server.requests().size() > before + 20);
        QCOMPARE(describeTotals(followed.query({"pinned"})), QStringList{"3"});
        QCOMPARE(describeTotals(followed.query({"other"})), QStringList());
        QVERIFY(std::ranges::none_of(server.requests().mid(before), [](const SeenRequest &request) {
            return request.path.contains("proxy");
        }));
    }

    void anUnseenContextKeepsOnlyPinnedMetricsUntilItIsOpened()
    {
        FakeServer server;
        MonitorOptions options = scrapePinnedAndOther(server);
        options.isUnseen = true;
        Followed followed(server.context(), options);
        EVENTUALLY(describeTotals(followed.query({"pinned"})) == QStringList{"3"});
        QCOMPARE(describeTotals(followed.query({"other"})), QStringList());
        followed.monitor().setUnseen(false);
        EVENTUALLY(describeTotals(followed.query({"other"})) == QStringList{"4"});
    }

    void theWindowReadsWhileServeWritesAndTakesOverAfterAKill()
    {
        FakeServer server;
        const Context context = server.context();
        server.api().put(jobsResource(), object("a/first", {}, createdAgo(1min)));
        auto serving = std::make_unique<Serving>(QStringList{"--kubeconfig", context.sourceFile});
        EVENTUALLY(serving->valueOf("batchscope_jobs") == 1);
        server.api().remove(jobsResource(), "a", "first");
        EVENTUALLY(serving->valueOf("batchscope_jobs_deleted_total") == 1);
        QCOMPARE(serving->valueOf("batchscope_jobs_created_total"), 0.0);
        {
            Followed followed(context);
            EVENTUALLY(followed->source("history").detail.startsWith("Another"));
            QCOMPARE(totals(followed, "jobs", "deleted"), QStringList{"jobs.batch 1"});
            serving.reset();
            server.api().put(jobsResource(), object("a/second", {}, createdAgo(1s)));
            EVENTUALLY(followed->source("history").detail.startsWith("Kept") && followed.jobs().size() == 1);
        }
        Followed reader(context, {.history = HistoryUse::Read});
        QCOMPARE(totals(reader, "jobs", "created"), QStringList{"jobs.batch 2"});
    }

    void withAFullDiskTheLiveViewGoesOnAndUnknownHasNoSeries()
    {
        FakeServer server;
        const Serving serving({"--kubeconfig", server.context().sourceFile}, "trap '' XFSZ; ulimit -f 8");
        EVENTUALLY(serving.valueOf("batchscope_source_up", {{"source", "history"}}) == 0);
        VERIFY_CONTAINS(serving.log(), "The live view goes on");
        server.api().put(jobsResource(), object("a/job", {}, createdAgo(0s)));
        EVENTUALLY(serving.valueOf("batchscope_jobs_created_total",
                                   {{"job_namespace", "a"}, {"managed", "false"}}) == 1);

        server.setFault([](const SeenRequest &) { return Answer{503}; });
        EVENTUALLY(serving.valueOf("batchscope_source_up", {{"source", "jobs.batch"}}) == 0);
        QCOMPARE(serving.valueOf("batchscope_jobs"), -1.0);
        VERIFY_CONTAINS(runBatchscope({"serve", "--demo", "--listen", QUrl(serving.url()).authority()}).err,
                        "already in use");
    }
};

BATCHSCOPE_TEST_MAIN(TestRecording)
#include "tst_recording.moc"
