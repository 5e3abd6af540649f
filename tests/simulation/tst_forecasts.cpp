#include "models/simulation/forecasting.h"
#include "models/simulation/forecastwording.h"
#include "models/simulation/remedies.h"
#include "tests/fixtures/playedcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

const Timestamp now = std::chrono::floor<std::chrono::seconds>(systemNow());

/// One node and one queue of 8 GPUs.
class SmallCluster : public PlayedCluster
{
public:
    explicit SmallCluster(int nodes = 1)
    {
        addGpuNodes(nodes);
        addQueue({});
    }

    void remember(const QString &stem, const QList<int> &minutes)
    {
        for (const int length : minutes)
            past.runs.push_back(
                {{"jobs.batch", "a", stem + u"-%1"_s.arg(past.runs.size()), "main"}, 1min * length});
    }

    /// A blank one if there is none.
    Forecast forecastOf(const QString &job)
    {
        const auto made =
            forecast(JobIndex(snapshot()), Experience::of(past), now).starts.value("a/" + job.toUtf8());
        return made ? *made : Forecast();
    }

    QStringList remediesFor(const QString &job, const std::vector<Uid> &idle = {})
    {
        QStringList sentences;
        for (const Remedy &remedy : findRemedies(snapshot(), "a/" + job.toUtf8(), idle, now))
            sentences.append(after(remedy.changes).contains(job) ? remedy.description : "It does not help.");
        return sentences;
    }

    Recollection past;
};

ScoredForecast scored(int latest, std::optional<int> started, int watched = 1000)
{
    const Timestamp made = now - 24h;
    return {.queue = "main",
            .madeAt = made,
            .spread = {made, made + 1min * latest / 2, made + 1min * latest},
            .unwidenedLatest = made + 1min * latest,
            .startedAt = started ? std::optional(made + 1min * *started) : std::nullopt,
            .watchedUntil = made + 1min * watched};
}

} // namespace

class TestForecasts : public QObject
{
    Q_OBJECT

private slots:
    void withNoBasisThereIsNoForecast()
    {
        SmallCluster cluster;
        cluster.addRunning({"holder", "main", 8}, now - 1h);
        cluster.addWaiting({"next"});
        cluster.remember("holder", {70, 80});
        QVERIFY(forecast(JobIndex(cluster.snapshot()), Experience::of(cluster.past), now).starts.isEmpty());
    }

    void declaredLimitsChainThroughTheLine()
    {
        SmallCluster cluster;
        cluster.addRunning({.name = "holder", .pods = 8, .jobSpec = "activeDeadlineSeconds: 7200"},
                           now - 30min);
        cluster.addWaiting({.name = "next", .pods = 8, .jobSpec = "activeDeadlineSeconds: 3600"});
        cluster.addWaiting({"endless", "main", 8});
        cluster.addWaiting({"last", "main", 8});
        const Forecast next = cluster.forecastOf("next");
        QCOMPARE(next.likely, now + 90min);
        QCOMPARE(next.earliest, std::nullopt);
        QCOMPARE(describe(next, now),
                 "If the jobs before it run to their time limits, it starts in 90 min. Expect it in 91 min "
                 "at the latest. It probably gets in after the end of a/holder.");
        QCOMPARE(cluster.forecastOf("endless").likely, now + 150min);
        QCOMPARE(cluster.forecastOf("endless").after.at(0).name, "a/next");
        QCOMPARE(cluster.forecastOf("last").likely, std::nullopt);
    }

    void historyCountsOnlyTheRunsThatGotAsFar()
    {
        const auto waitAfter = [](Duration elapsed) {
            SmallCluster cluster;
            cluster.remember("train", {10, 10, 10, 10, 10, 10, 10, 300, 300, 300});
            cluster.remember("other", {5000, 5000, 5000});
            cluster.addRunning({"train-77", "main", 8}, now - elapsed);
            cluster.addWaiting({"next"});
            return cluster.forecastOf("next").likely.value_or(now) - now;
        };
        QCOMPARE(waitAfter(4min), 6min);
        QCOMPARE(waitAfter(60min), 240min);
    }

    void oneOutlierIsNotDrawnMoreOftenThanItHappened()
    {
        const std::vector<Duration> runs{10min, 10min, 10min, 10min, 10min, 10min, 10min, 10min, 1000min};
        constexpr int draws = 1000;
        int longOnes = 0;
        for (int draw = 0; draw < draws; ++draw)
            longOnes += RunLengths{runs}.at((draw + 0.5) / draws) >= 1000min ? 1 : 0;
        QCOMPARE(longOnes, draws / 10);
    }

    void theRangeHoldsTheLikelyTime()
    {
        SmallCluster cluster;
        cluster.remember("train", {20, 30, 40, 50, 60, 70, 80, 90, 100});
        cluster.addRunning({"train-77", "main", 8}, now);
        cluster.addWaiting({"next"});
        const Forecast next = cluster.forecastOf("next");
        QVERIFY(next.earliest && next.earliest <= now + 40min);
        QVERIFY(next.likely >= now + 50min && next.likely <= now + 80min);
        QVERIFY(next.latest >= now + 100min);
        VERIFY_CONTAINS(describeBasis(next), "similar jobs in history");
    }

    void aJobThatCanNeverStartHasNoForecast()
    {
        SmallCluster cluster;
        cluster.addRunning({.name = "holder", .pods = 8, .jobSpec = "activeDeadlineSeconds: 7200"}, now);
        cluster.addWaiting({"above-quota", "main", 9});
        QVERIFY(forecast(JobIndex(cluster.snapshot()), {}, now).starts.isEmpty());
    }

    void aJobInheritsTheBasisOfThoseBeforeIt()
    {
        SmallCluster cluster;
        cluster.remember("train", {60, 60, 60, 60});
        cluster.addRunning({"train-77", "main", 8}, now);
        cluster.addWaiting({.name = "next", .pods = 8, .jobSpec = "activeDeadlineSeconds: 600"});
        cluster.addWaiting({"last", "main", 8});
        const Forecast last = cluster.forecastOf("last");
        QCOMPARE(last.likely, now + 70min);
        VERIFY_CONTAINS(describeBasis(last), "similar jobs in history, within their declared limits");
    }

    void aRoleThatHidesRivalsGetsNoRange()
    {
        SmallCluster cluster;
        cluster.addRunning({.name = "holder", .pods = 8, .jobSpec = "activeDeadlineSeconds: 3600"}, now);
        cluster.addWaiting({"next"});
        cluster.narrow(kueue::info.entrySource, {"a"});
        const Forecast next = cluster.forecastOf("next");
        QCOMPARE(next.likely, now + 1h);
        QCOMPARE(next.latest, std::nullopt);
        VERIFY_CONTAINS(describeBasis(next), "your role cannot read");
        VERIFY_CONTAINS(cluster.remediesFor("next").join(' '), "your role cannot read");
    }

    void theEndOfABackOffIsAStart()
    {
        SmallCluster cluster;
        cluster.addQueued("resting", {{1, "GPU: 1"}},
                          u"requeueState: {count: 1, requeueAt: '%1'}"_s.arg(toRfc3339(now + 20min)));
        QCOMPARE(cluster.forecastOf("resting").likely, now + 20min);
        VERIFY_CONTAINS(describeBasis(cluster.forecastOf("resting")), "the end of a back-off");
    }

    void aBadScoreWidensTheRange()
    {
        SmallCluster cluster;
        cluster.addRunning({.name = "holder", .pods = 8, .jobSpec = "activeDeadlineSeconds: 3540"}, now);
        cluster.addWaiting({"next"});
        cluster.past.forecasts.assign(30, scored(10, 5));
        QCOMPARE(cluster.forecastOf("next").latest, now + 1h);
        cluster.past.forecasts.assign(30, scored(10, 30));
        QCOMPARE(cluster.forecastOf("next").latest, now + 3h);
        QCOMPARE(cluster.forecastOf("next").likely, now + 59min);
        VERIFY_CONTAINS(describeBasis(cluster.forecastOf("next")), "The range is widened");
    }

    void aJobThatStillWaitsCountsOnceItIsLate()
    {
        const ForecastScore score =
            ForecastScore::of({scored(10, 4), scored(10, 7), scored(10, 20), scored(10, std::nullopt, 11),
                               scored(10, std::nullopt, 9)});
        QCOMPARE(score.scored, 4);
        QCOMPARE(score.heldPercent, 50);
        QCOMPARE(score.medianError, 2min);
        QCOMPARE(ForecastScore::of({}).heldPercent, std::nullopt);
    }

    void runsOfOneJobShareAStem()
    {
        QCOMPARE(stemOf("llama-finetune-28471920-x7k2p"), stemOf("llama-finetune-bcdfg"));
        QVERIFY(stemOf("gpt2-eval") != stemOf("t5-eval"));
        QVERIFY(stemOf("llama-train") != stemOf("llama-tune"));
    }

    void theLeastQuotaCountsTheJobsAheadOfIt()
    {
        SmallCluster cluster(3);
        cluster.addRunning({"holder", "main", 7});
        cluster.addWaiting({"ahead", "main", 3});
        cluster.addWaiting({"job", "main", 4});
        QCOMPARE(cluster.remediesFor("job"),
                 QStringList{"It would start now if the quota of main rose by 6 GPUs in h100."});
    }

    void theLeastQuotaMayBeTooLittleForTheJobsAhead()
    {
        SmallCluster cluster(5);
        cluster.addRunning({"holder", "main", 8});
        for (int index = 0; const int pods : {3, 5, 5, 5, 5})
            cluster.addWaiting({u"ahead-%1"_s.arg(index++), "main", pods});
        cluster.addWaiting({"job", "main", 4});
        QCOMPARE(cluster.remediesFor("job"),
                 QStringList{"It would start now if the quota of main rose by 7 GPUs in h100."});
    }

    void theQuotaThatLacksMayBeThatOfAParent()
    {
        SmallCluster cluster;
        const QString spec = "spec: {%1 resources: {gpu: {quota: %2, limit: %2}, cpu: {quota: -1, limit: "
                             "-1}, memory: {quota: -1, limit: -1}}}";
        cluster.put("KaiQueue", "top", spec.arg("", "1"));
        cluster.put("KaiQueue", "q", spec.arg("parentQueue: top,", "8"));
        cluster.addJob("job", {1, "GPU: 4"});
        cluster.put("KaiPodGroup", "a/job-group", "spec: {queue: q, minMember: 1}");
        cluster.put("Pod", "a/job-0",
                    podSpec("GPU: 4", "schedulerName: kai-scheduler") + ", status: {" +
                        unschedulable("over limit") + '}',
                    "annotations: {pod-group-name: job-group}, " + ownedBy("batch/v1", "Job", "a/job"));
        QCOMPARE(cluster.remediesFor("job"),
                 QStringList{
                     "It would start now if the quota of top rose by 3 GPUs, and its upper limit as far."});
    }

    void aStartOfSomePodsIsCalledThat()
    {
        PlayedCluster cluster;
        cluster.addGpuNodes(2);
        cluster.addQueue({.flavors = {{.nominal = 24}}});
        cluster.addRunning({"endless", "main", 1, 8}, now);
        cluster.addRunning({.name = "short", .gpus = 8, .jobSpec = "activeDeadlineSeconds: 6600"}, now);
        cluster.addWaiting({"wide", "main", 2, 8});
        const auto made = forecast(JobIndex(cluster.snapshot()), {}, now).starts.value("a/wide");
        QVERIFY(made);
        VERIFY_CONTAINS(describe(*made, now), "its first pods start in 1.8 h.");
        VERIFY_CONTAINS(describeBasis(*made), "The others would go on waiting.");
    }

    void quotaThatFindsNoNodesSaysSo()
    {
        SmallCluster cluster;
        cluster.addRunning({"holder", "main", 8});
        cluster.addWaiting({"job"});
        VERIFY_CONTAINS(cluster.remediesFor("job").join(' '), "but some of its pods would find no node");
    }

    void aRemedyPromisesNoMoreThanItKnows()
    {
        SmallCluster cluster(2);
        cluster.addRunning({"holder", "main", 8});
        cluster.addWaiting({.name = "job", .pods = 6, .podSetFields = "minCount: 2"});
        QCOMPARE(
            cluster.remediesFor("job"),
            QStringList{
                "It would start now if the quota of main rose by 2 GPUs in h100. It would get only 2 pods."});
        cluster.withhold(sources::nodes);
        VERIFY_CONTAINS(cluster.remediesFor("job").join(' '),
                        "It is not known when its pods would then start.");
    }

    void noIdleJobIsNamedThatCouldStay()
    {
        SmallCluster cluster;
        cluster.addRunning({"busy", "main", 2});
        cluster.addRunning({"one", "main", 1});
        cluster.addRunning({"two", "main", 2});
        cluster.addRunning({"three", "main", 3});
        cluster.addWaiting({"job", "main", 4});
        QCOMPARE(cluster.remediesFor("job", {"a/one", "a/two", "a/three"}).last(),
                 "It would start now if these idle jobs ended: a/three, a/one.");
        QVERIFY(!cluster.remediesFor("job", {"a/one", "a/two"}).join(' ').contains("idle"));
    }
};

BATCHSCOPE_TEST_MAIN(TestForecasts)
#include "tst_forecasts.moc"
