#include "models/history/recorded.h"
#include "models/kubeconfig/kubeconfig.h"
#include "models/monitor/monitoroptions.h"
#include "models/monitor/recorder.h"
#include "tests/fixtures/playedcluster.h"

using namespace batchscope;
using namespace batchscope::test;

class TestScores : public QObject
{
    Q_OBJECT

private slots:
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
            Recorder recorder(cluster.snapshot(), options, owner, clock, {});
            recorder.noteCluster();
            for (; now < begin + end; now += 10min) {
                cluster.snapshot().forecasts =
                    std::make_shared<const Forecasts>(forecast(cluster.snapshot(), {}, now));
                recorder.record(true, false);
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
};

BATCHSCOPE_TEST_MAIN(TestScores)
#include "tst_scores.moc"
