#include "models/history/database.h"
#include "models/history/failurereport.h"
#include "models/history/historyplace.h"
#include "models/history/recorded.h"
#include "models/support/limits.h"
#include "tests/fixtures/failingjobs.h"
#include "tests/fixtures/followed.h"
#include "tests/fixtures/serving.h"

#include <QDir>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr auto secretLog = "token=hunter2secret\nCUDA out of memory, with key=hunter2secret\n";

QJsonValue explained(const QString &name = "a/job")
{
    return runBatchscope({"explain", name, "-o", "json"}).json()["job"];
}

FailurePtr failureAt(Timestamp end, const std::function<void(Failure &)> &change = {})
{
    Failure failure{.job = "job",
                    .namespaceName = "a",
                    .name = "job",
                    .cause = FailureCause::Application,
                    .pod = "p",
                    .at = end,
                    .attempt = {end - 1h, end}};
    if (change)
        change(failure);
    return std::make_shared<const Failure>(failure);
}

UsageRows rowsWith(const OutcomeRows::Diagnosis &diagnosis)
{
    UsageRows rows{.jobs = {{.uid = diagnosis.failure->job, .ended = systemNow()}}};
    rows.seenAt = systemNow();
    rows.outcomes = {.failures = {diagnosis}, .keepsLogText = true};
    return rows;
}

} // namespace

class TestFailureHistory : public QObject
{
    Q_OBJECT

    std::optional<FakeServer> m_server;

private slots:
    void init()
    {
        resetHome();
        writeFile(".kube/config", kubeconfig(m_server.emplace().cluster()));
        m_server->api().put(nodesResource(), gpuNode("n0"));
        serveLogs(*m_server, {{"*", {200, secretLog}}});
    }

    void theDiagnosisOutlivesTheJobAndLogTextIsKeptOnlyOnRequest_data()
    {
        QTest::addColumn<bool>("keepsLogTails");
        QTest::newRow("by default") << false;
        QTest::newRow("on request") << true;
    }

    void theDiagnosisOutlivesTheJobAndLogTextIsKeptOnlyOnRequest()
    {
        QFETCH(const bool, keepsLogTails);
        QVERIFY(Settings().changeContext(
            "test", [&](ContextSettings &settings) { settings.keepsLogTails = keepsLogTails; }));
        ObjectApi &api = m_server->api();
        {
            const Serving serving({}, "umask 022");
            api.put(podsResource(), podOf("a/job", "p", {exited(1, "Error", 10, 60, "said hunter2secret")}));
            api.put(jobsResource(), jobThatIs("Failed", "a/job"));
            EVENTUALLY(serving.valueOf("batchscope_recent_failures",
                                       {{"cause", "gpu-out-of-memory"}, {"blame", "job"}}) == 1);
            for (const char *format : {"table", "json", "csv"})
                QVERIFY(!runBatchscope({"report", "-o", format}).out.contains("hunter2"));
            QVERIFY(!download(serving.url()).contains("hunter2"));
            api.remove(podsResource(), "a", "p");
            EVENTUALLY(explained()["failure"]["cause"] == "gpu-out-of-memory");
            QCOMPARE(
                rowWith(runBatchscope({"report", "-o", "json"}).cluster()["jobs"], "job")["failure"]["pod"],
                "p");
            api.remove(jobsResource(), "a", "job");
            EVENTUALLY(serving.valueOf("batchscope_jobs_deleted_total") == 1);
            QCOMPARE(serving.valueOf("batchscope_recent_failures"), 1.0);

            const QFileInfoList files = QDir(historyFolder()).entryInfoList({"*.sqlite*"});
            QVERIFY(files.size() >= 3);
            for (const QFileInfo &file : files)
                QVERIFY2(!file.permission(QFile::ReadGroup) && !file.permission(QFile::ReadOther),
                         qPrintable(file.fileName()));
        }
        const QJsonValue job = explained();
        QCOMPARE(job["state"], "failed");
        QCOMPARE(job["fromHistory"], true);
        QCOMPARE(job["failure"]["node"], "n0");
        QCOMPARE(job["failure"]["logTail"], keepsLogTails ? QJsonValue(secretLog) : QJsonValue());
        QCOMPARE(ourFilesContaining("hunter2secret").isEmpty(), !keepsLogTails);
        VERIFY_CONTAINS(runBatchscope({"explain", "a/job"}).out.simplified(),
                        "It no longer exists, so this is from history. It asked for 8 GPUs. Why it failed: "
                        "Out of GPU memory");
        VERIFY_CONTAINS(runBatchscope({"explain", "rayjobs/a/job"}).err, "There is no job");

        QCOMPARE(runBatchscope({"export", "failures-by-cause", "--file", pathInHome("failures.csv")}).status,
                 0);
        VERIFY_CONTAINS(contentOf("failures.csv"), "Out of GPU memory,1,1,0,0,6.66");
    }

    void aJobThatIsDeletedAsItFailsIsStillDiagnosed()
    {
        ObjectApi &api = m_server->api();
        api.put(jobsResource(), jobThatIs({}, "a/job"));
        api.put(podsResource(), podOf("a/job", "p", {runningFor(60)}));
        MonitorOptions options = quickOptions();
        options.pacing.recordEvery = 3s;
        const Followed followed(m_server->context(), options);
        EVENTUALLY(followed->isSettled());
        api.put(podsResource(), podOf("a/job", "p", {exited(137, "OOMKilled")}));
        api.remove(podsResource(), "a", "p");
        EVENTUALLY(!followed->failures.empty());
        api.put(jobsResource(), jobThatIs("Failed", "a/job"));
        api.remove(jobsResource(), "a", "job");
        EVENTUALLY(explained()["fromHistory"] == true && explained()["state"] == "failed");
        QCOMPARE(explained()["failure"]["cause"], "out-of-memory");
    }

    void aBriefPreemptionIsRecorded()
    {
        ObjectApi &api = m_server->api();
        const Resource workloads{"kueue.x-k8s.io", "workloads", "v1beta2"};
        const auto putWorkload = [&](const QString &condition) {
            api.put(workloads, object("a/workload", "status: {conditions: [" + condition + "]}",
                                      ownedBy("batch/v1", "Job", "a/job")));
        };
        api.put(jobsResource(), jobThatIs({}, "a/job"));
        putWorkload(conditionAt("Admitted", "Admitted", 60));
        const Followed followed(m_server->context());
        EVENTUALLY(followed->isSettled());
        putWorkload(conditionAt("Evicted", "Preempted", 2));
        putWorkload(conditionAt("Admitted", "Admitted", 1));
        EVENTUALLY(explained()["failure"]["cause"] == "preempted");
    }

    void whatAJobUsedOutlivesIt()
    {
        ObjectApi &api = m_server->api();
        api.put(nodeMetricsResource(), nodeSample("n0", "1", "1Gi"));
        api.put({"metrics.k8s.io", "pods", "v1beta1"},
                object("a/p", "containers: [{usage: {cpu: 1, memory: 16Gi}}]"));
        api.put(jobsResource(), jobThatIs({}, "a/job"));
        api.put(podsResource(), podOf("a/job", "p", {runningFor(60)}));
        const Followed followed(m_server->context());
        EVENTUALLY(explained()["use"]["cpu"]["mean"] == 1);
        api.put(jobsResource(), jobThatIs("Complete", "a/job", {}, 0));
        api.remove(jobsResource(), "a", "job");
        EVENTUALLY(explained()["fromHistory"] == true && explained()["state"] == "succeeded");
        QCOMPARE(explained()["use"]["memory"]["highestPercent"], 25);
        QCOMPARE(explained()["use"]["gpu"], QJsonValue());
    }

    void onlyARevisionReplacesADiagnosis()
    {
        const std::unique_ptr<HistoryDatabase> database = *HistoryDatabase::open({});
        const Timestamp now = floorTo(systemNow(), 1s);
        const auto write = [&](const OutcomeRows::Diagnosis &diagnosis) {
            return database->write({}, {}, {}, now, rowsWith(diagnosis)).has_value();
        };
        const FailurePtr first = failureAt(now - 2h, [](Failure &one) {
            one.exitCode = 3;
            one.gpuHours = 2.5;
            one.logLine = "line";
        });
        QVERIFY(write({first, false, "tail"}));
        QVERIFY(write({failureAt(now - 2h + 1min, [](Failure &one) { one.pod = "victim"; })}));
        QVERIFY(*database->jobs({"job"})->at(0).failure == *first);
        QVERIFY(write({failureAt(now - 2h, [](Failure &one) { one.cause = FailureCause::GpuFault; }), true}));
        QCOMPARE(database->jobs({"job"})->at(0).failure->cause, FailureCause::GpuFault);
        QCOMPARE(database->jobs({"job"})->at(0).logTail, "tail");
        QVERIFY(write({failureAt(now)}));
        QCOMPARE(database->failures({now - 24h, now})->failures.size(), 2U);
        QCOMPARE(database->recall(false, now).failures.value("job")->at, now);
    }

    void filesAreMergedAndLogTailsGoFirstForTheSize()
    {
        const Timestamp now = floorTo(systemNow(), 1s);
        {
            const std::unique_ptr<HistoryDatabase> other = *HistoryDatabase::open(pathInHome("other.sqlite"));
            for (int hours = 0; hours < 80; hours += 2)
                QVERIFY(other->write(
                    {}, {}, {}, now,
                    rowsWith({failureAt(now - 1h * hours), false, QString(limits::logTailBytes, 'x')})));
        }
        const std::unique_ptr<HistoryDatabase> database = *HistoryDatabase::open(pathInHome("ours.sqlite"));
        QVERIFY(database->write({}, {}, {}, now, rowsWith({failureAt(now - 2h)})));
        QVERIFY(database->merge(pathInHome("other.sqlite"), now));
        QVERIFY(database->prune({now, 71h, limits::mebibyte}, now));
        QCOMPARE(database->failures({now - 100h, now})->failures.size(), 36U);
        QVERIFY(database->jobs({"job"})->at(0).logTail);
        QVERIFY(QFileInfo(pathInHome("ours.sqlite")).size() <= limits::mebibyte);
    }

    void anAttemptInTwoFilesOfOneClusterCountsOnce()
    {
        const Timestamp now = floorTo(systemNow(), 1s);
        const HistoryPlace place{.path = historyFolder() + "/cluster-one.sqlite", .clusterId = "one"};
        QVERIFY(QDir().mkpath(historyFolder()));
        for (const QString &path :
             {place.path, QString(historyFolder() + '/' + QString(24, 'a') + ".sqlite")}) {
            UsageRows rows = rowsWith({failureAt(now - 1h)});
            rows.clusterId = place.clusterId;
            QVERIFY((*HistoryDatabase::open(path))->write({}, {}, {}, now, rows));
        }
        QCOMPARE(place.files().size(), 2);
        QCOMPARE(recordedFailures(place, {now - 24h, now})->failures.size(), 1U);
    }

    void aCrashLoopGivesWayToTheSizeLimit()
    {
        const Timestamp now = floorTo(systemNow(), 1s);
        UsageRows rows = rowsWith({failureAt(now - 400h)});
        for (int i = 2500; i >= 0; --i)
            rows.outcomes.failures.push_back({failureAt(now - 5min * i, [](Failure &one) {
                one.attempt.from = one.attempt.to - 1min;
                one.detail = QString(400, 'x');
            })});
        const std::unique_ptr<HistoryDatabase> database = *HistoryDatabase::open(pathInHome("loop.sqlite"));
        QVERIFY(database->write({}, {}, {}, now, rows));
        QVERIFY(database->prune({now, 720h, limits::mebibyte}, now));
        QVERIFY(QFileInfo(pathInHome("loop.sqlite")).size() <= limits::mebibyte);
        QCOMPARE(database->jobs({"job"})->at(0).failure->time(), now);
    }

    void aFailureCostsTheSameInAnyPeriod()
    {
        const Timestamp now = floorTo(systemNow(), 1s);
        const auto stopsAll = [](Failure &one) { one.stoppedAllPods = true; };
        UsageRows rows = rowsWith({failureAt(now - 2h, stopsAll)});
        rows.jobs[0].started = now - 12h;
        rows.outcomes.failures.push_back({failureAt(now, [](Failure &one) {
            one.stoppedAllPods = true;
            one.cause = FailureCause::Deadline;
        })});
        rows.holds = {{.pod = "first", .job = "job", .gpus = 8, .start = now - 12h, .end = now - 2h},
                      {.pod = "second", .job = "job", .gpus = 8, .start = now - 2h, .end = now - 100min},
                      {.pod = "third", .job = "job", .gpus = 8, .start = now - 100min, .end = now}};
        const std::unique_ptr<HistoryDatabase> database = *HistoryDatabase::open(pathInHome("costs.sqlite"));
        QVERIFY(database->write({}, {}, {}, now, rows));
        for (const auto &[length, rowCount] : {std::pair(10min, 1U), {90min, 1U}, {1440min, 2U}}) {
            const TimeRange range{now - length, now};
            const FailureReport report = FailureReport::of({}, database->failures(range), range, {});
            QCOMPARE(report.rows.size(), rowCount);
            QCOMPARE(report.rows.front().lostGpuHours.value_or(0), 16.0);
        }
    }

    void lostHoursCountEachHourOnce()
    {
        const Timestamp now = floorTo(systemNow(), 1s);
        // A retry of one pod, a preemption, and the end. Another pod ran beside the first until the
        // preemption.
        const PastFailures past{{failureAt(now - 8h, [](Failure &one) { one.gpuHours = 16; }),
                                 failureAt(now - 5h,
                                           [](Failure &one) {
                                               one.cause = FailureCause::Preempted;
                                               one.preemptor = "b/urgent";
                                               one.stoppedAllPods = true;
                                           }),
                                 failureAt(now - 1h,
                                           [](Failure &one) {
                                               one.gpuHours = 8;
                                               one.stoppedAllPods = true;
                                           }),
                                 failureAt(now - 1h,
                                           [](Failure &one) {
                                               one.job = "unseen";
                                               one.cause = FailureCause::Unknown;
                                           })},
                                {{.job = "job", .gpus = 8, .start = now - 10h, .end = now - 8h},
                                 {.job = "job", .gpus = 8, .start = now - 8h, .end = now - 5h},
                                 {.job = "job", .gpus = 4, .start = now - 10h, .end = now - 5h},
                                 {.job = "job", .gpus = 12, .start = now - 2h, .end = now - 1h}},
                                {{now - 12h, now}}};
        const FailureReport report = FailureReport::of({}, past, {now - 24h, now}, {});
        QStringList groups;
        for (const FailureGrouping by : {FailureGrouping::Cause, FailureGrouping::Preemptor}) {
            for (const FailureGroup &group : report.groups.at(size_t(by)))
                groups.append(u"%1: %2 %3%4"_s.arg(group.name)
                                  .arg(group.allJobs())
                                  .arg(group.allLostGpuHours())
                                  .arg(group.lacksHours ? "?" : ""));
        }
        QCOMPARE(groups, (QStringList{"Application error: 1 28", "Preempted: 1 44", "Unknown cause: 1 0?",
                                      "a by b: 1 44"}));
        QCOMPARE(report.total, "2 jobs had a failure · at least 72 GPU-hours lost");
        QCOMPARE(report.describeCoverage(), "50% of the period recorded");
    }
};

BATCHSCOPE_TEST_MAIN(TestFailureHistory)
#include "tst_failurehistory.moc"
