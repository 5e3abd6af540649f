#include "models/history/recorded.h"
#include "models/kubeconfig/kubeconfig.h"
#include "models/monitor/monitoroptions.h"
#include "models/monitor/recorder.h"
#include "tests/fixtures/playedcluster.h"
#include "tests/fixtures/recordedcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr Timestamp noon(20'000 * 24h + 12h);

JobRun runOf(const QString &name, std::optional<Timestamp> started = {}, std::optional<Timestamp> ended = {})
{
    return {.uid = name.toUtf8(),
            .resource = "jobs.batch",
            .namespaceName = "a",
            .name = name,
            .queue = "main",
            .created = noon - 48h,
            .started = started,
            .ended = ended,
            .isOver = ended.has_value()};
}

/// Its job still waits.
void writeForecast(const QString &path, const QString &job, Timestamp made)
{
    const UsageRows rows{
        .jobs = {runOf(job)},
        .spans = {{RecordedSpan::objects, 1, {noon - 48h, noon}}},
        .forecasts = {
            {.job = job.toUtf8(), .queue = "main", .madeAt = made, .spread = {.latest = made + 1h}}}};
    if (!(*HistoryDatabase::open(path))->write({}, {}, {}, noon, rows))
        abandon("The forecast was not written.");
}

/// Each as its job and its age in hours.
QStringList forecastsIn(const QString &path)
{
    QStringList lines;
    for (const ScoredForecast &one : (*HistoryDatabase::open(path, true))->recollect(noon).forecasts)
        lines.append(u"%1 %2"_s.arg(QString(one.job)).arg((noon - one.madeAt) / 1h));
    lines.sort();
    return lines;
}

} // namespace

class TestScores : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void aJobIsHeldToItsFirstForecastAcrossARestart()
    {
        const QString config = writeFile("config", kubeconfig("server: 'https://127.0.0.1:1'"));
        const HistoryOwner owner =
            HistoryOwner::of("test", config, loadKubeconfig({{config}}).contexts.at(0).cluster);
        const Timestamp begin = std::chrono::floor<std::chrono::minutes>(systemNow()) - 5h;
        Timestamp now = begin;
        const MonitorOptions options{
            .history = HistoryUse::Record, .pacing = {.recordEvery = 10min}, .clock = [&now] { return now; }};
        PlayedCluster cluster;
        cluster.addGpuNodes(1);
        cluster.addQueue({});
        cluster.addRunning({.name = "holder", .pods = 8, .jobSpec = "activeDeadlineSeconds: 3600"}, begin);
        const GpuJob early{.name = "early", .pods = 8, .jobSpec = "activeDeadlineSeconds: 1800"};
        cluster.addWaiting(early);
        cluster.addWaiting({"late"});
        const auto recordUntil = [&](Duration end) {
            const ServerClock clock(options.clock);
            Recorder recorder(cluster.snapshot(), cluster.jobs(), options, owner, clock, {});
            recorder.noteCluster();
            for (; now < begin + end; now += 10min) {
                cluster.snapshot().forecasts =
                    std::make_shared<const Forecasts>(forecast(JobIndex(cluster.snapshot()), {}, now));
                recordNow(recorder, cluster, now);
            }
        };
        recordUntil(40min);
        cluster.remove("holder");
        // It starts 20 minutes early, and then runs far longer than it had declared.
        cluster.addRunning({.name = "early", .pods = 8, .jobSpec = "activeDeadlineSeconds: 9000"}, now);
        recordUntil(120min);

        const QJsonValue score =
            runBatchscope({"usage", "-o", "json", "--kubeconfig", config, "--since", "6h"})
                .json()["forecasts"];
        QCOMPARE(score, yaml("{scored: 2, startedByLatestPercent: 50, medianErrorSeconds: 1200}"));
        VERIFY_CONTAINS(runBatchscope({"usage", "--kubeconfig", config, "--since", "6h"}).out,
                        "Of 2 jobs whose start was forecast, 50% started by the latest time given.");
        QCOMPARE(runBatchscope({"usage", "-o", "json", "--kubeconfig", config, "--since", "4h"})
                     .json()["forecasts"],
                 yaml("{scored: 0, startedByLatestPercent: null, medianErrorSeconds: null}"));
    }

    void mergingKeepsTheEarlierForecastAndPruningDropsOldOnes()
    {
        const QString ours = writeFile("ours.sqlite", {});
        const QString theirs = writeFile("theirs.sqlite", {});
        writeForecast(ours, "one", noon - 30h);
        writeForecast(theirs, "one", noon - 2h);
        writeForecast(ours, "two", noon - 3h);
        writeForecast(theirs, "two", noon - 4h);
        writeForecast(theirs, "three", noon - 5h);
        QVERIFY((*HistoryDatabase::open(ours))->merge(theirs, noon));
        QCOMPARE(forecastsIn(ours), (QStringList{"one 30", "three 5", "two 4"}));
        QVERIFY((*HistoryDatabase::open(ours))->prune({noon, 24h}, noon));
        QCOMPARE(forecastsIn(ours), (QStringList{"three 5", "two 4"}));
    }

    void onlyRunsWhoseEndWasSeenTellARunTime()
    {
        const UsageRows rows{
            .jobs = {runOf("whole", noon - 9h, noon - 7h), runOf("lost-sight-of", noon - 9h, noon - 5h),
                     runOf("running", noon - 1h), runOf("too-old", noon - 40 * 24h, noon - 39 * 24h)},
            .spans = {{RecordedSpan::objects, 1, {noon - 10h, noon - 5h}}}};
        const auto database = *HistoryDatabase::open(writeFile("runs.sqlite", {}));
        QVERIFY(database->write({}, {}, {}, noon, rows));
        const std::vector<PastRun> runs = database->recollect(noon).runs;
        QCOMPARE(runs.size(), 1);
        QCOMPARE(runs.front().name + ' ' + runs.front().queue, "whole main");
        QCOMPARE(runs.front().length, 2h);
    }

    void aFileWithoutForecastsGivesItsRunsAndIsUpgraded()
    {
        const QString path = writeFile("five.sqlite", {});
        QVERIFY((*HistoryDatabase::open(path))
                    ->write({}, {}, {}, noon, {.jobs = {runOf("whole", noon - 9h, noon - 7h)}}));
        turnIntoVersion6(path);
        for (const char *statement : {"DROP TABLE forecasts", "PRAGMA user_version = 5"})
            Sqlite(path).run(statement);
        QCOMPARE((*HistoryDatabase::open(path, true))->recollect(noon).runs.size(), 1);
        QCOMPARE(Sqlite(path).number("PRAGMA user_version"), 5);
        writeForecast(path, "next", noon - 1h);
        QCOMPARE(forecastsIn(path), QStringList{"next 1"});
    }
};

BATCHSCOPE_TEST_MAIN(TestScores)
#include "tst_scores.moc"
