#include "models/history/database.h"
#include "models/metrics/dcgmseries.h"
#include "models/metrics/metricnature.h"
#include "tests/fixtures/followed.h"
#include "tests/fixtures/testing.h"
#include "widgets/charts/figures/timefigure.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr Timestamp noon(20'000 * 24h + 12h);

} // namespace

class TestAggregation : public QObject
{
    Q_OBJECT

private slots:
    void onlyAmountsThatAddUpAreSummed_data()
    {
        QTest::addColumn<bool>("isSummed");
        for (const char *name :
             {"batchscope_node_gpu_utilization_percent", "custom:nodes/DCGM_FI_DEV_GPU_TEMP",
              "DCGM_FI_DEV_GPU_UTIL", "DCGM_FI_DEV_SM_CLOCK", "custom:pods/temperature", "custom:pods/score",
              "cache_bytes_ratio", "volcano_queue_share", "workqueue_unfinished_work_seconds",
              "requests_per_second_max"})
            QTest::newRow(name) << false;
        for (const char *name : {"batchscope_jobs", "batchscope_node_cpu_used_cores", "DCGM_FI_DEV_FB_USED",
                                 "DCGM_FI_DEV_POWER_USAGE", "kueue_pending_workloads", "workqueue_depth"})
            QTest::newRow(name) << true;
    }

    void onlyAmountsThatAddUpAreSummed()
    {
        QTEST(aggregationOf({QTest::currentDataTag()}) == Aggregation::Sum, "isSummed");
    }

    void eachAggregationIsDrawnAndNamed_data()
    {
        QTest::addColumn<int>("how");
        QTest::addColumn<QStringList>("totals");
        QTest::addColumn<QString>("subtitle");
        QTest::newRow("default") << -1 << QStringList{"61"} << "Mean of all series, in °C";
        QTest::newRow("maximum") << int(Aggregation::Maximum) << QStringList{"90"} << "Maximum of all series";
        QTest::newRow("minimum") << int(Aggregation::Minimum) << QStringList{"42"} << "Minimum of all series";
        QTest::newRow("sum") << int(Aggregation::Sum) << QStringList{"122"} << "Sum of all series";
        QTest::newRow("none") << int(Aggregation::None) << QStringList{"a 42", "b 80"} << "Each series";
    }

    void eachAggregationIsDrawnAndNamed()
    {
        QFETCH(int, how);
        QFETCH(QString, subtitle);
        const auto level = [](const QString &node, double value, Duration after) {
            return Observation{"DCGM_FI_DEV_GPU_TEMP",
                               {{"node", node}},
                               Observation::Kind::Level,
                               value,
                               {noon + after, noon + after + 5s}};
        };
        const auto database = *HistoryDatabase::open({});
        QVERIFY(database->write({}, {level("a", 42, 0s), level("b", 70, 0s), level("b", 90, 5s)}, {}, noon));
        const SeriesQuery query{.metric = "DCGM_FI_DEV_GPU_TEMP",
                                .aggregation = how < 0 ? std::nullopt : std::optional(Aggregation(how))};
        QTEST(describeTotals(*database->query(query, {noon, noon + 1min}, noon)), "totals");
        VERIFY_CONTAINS(timeChartOf({.query = query})->basis, subtitle);
    }

    void aGpuCountsOnceInASumHoweverManyPodsHeldIt()
    {
        std::vector<Observation> power;
        power.reserve(8);
        for (int i = 0; i < 8; ++i)
            power.push_back({"DCGM_FI_DEV_POWER_USAGE",
                             {{"node", "n"}, {"gpu", QString::number(i / 4)}, {"pod", QString::number(i)}},
                             Observation::Kind::Level,
                             300,
                             {noon + i % 4 * 3s, noon + i % 4 * 3s + 3s}});
        const auto database = *HistoryDatabase::open({});
        QVERIFY(database->write({}, power, {}, noon));
        QCOMPARE(describeTotals(*database->query({"DCGM_FI_DEV_POWER_USAGE"}, {noon, noon + 1h}, noon)),
                 QStringList{"600"});
    }

    void countsAreWholeAndKeepTheirTotal()
    {
        QRandomGenerator random(5);
        for (int round = 0; round < 20; ++round) {
            const auto database = *HistoryDatabase::open({});
            std::vector<Observation> rises;
            double total = 0;
            for (Timestamp at = noon + 1ms * random.bounded(15'000); at < noon + 14min; at += 17s) {
                rises.push_back({metric::reportedByOperators("failed"),
                                 {},
                                 Observation::Kind::Increase,
                                 double(random.bounded(3)),
                                 {at, at + 17s}});
                total += rises.back().value;
            }
            QVERIFY(database->write({}, rises, {}, noon + 15min));
            const Series series = database
                                      ->query(increaseOf(metric::reportedByOperators("failed")),
                                              {noon, noon + 15min}, noon + 15min)
                                      ->series.at(0);
            QCOMPARE(series.overall, total);
            QVERIFY(std::ranges::all_of(series.values, [](double value) {
                return std::isnan(value) || (value >= 0 && value == std::round(value));
            }));
        }
    }

    void aCountEndsWhereItsRangeDoes()
    {
        const auto database = *HistoryDatabase::open({});
        std::vector<ObjectEvent> events;
        for (const int minute : {10, 40, 130, 170})
            events.push_back(
                {QByteArray::number(minute), "jobs", "failed", 0, noon + 1min * minute, "jobs.batch", "a"});
        // By then only hourly rows are left.
        const Timestamp now = noon + 10 * 24h;
        QVERIFY(database->write(events, {}, {}, now));
        const TimeRange range{noon + 30min, noon + 150min};
        QCOMPARE(describeTotals(*database->query(increaseOf("batchscope_jobs_failed_total"), range, now)),
                 QStringList{"2"});
        QCOMPARE(database->events({"jobs", "failed", "jobs.batch", "a", range})->size(), 2);
    }

    void timesAreNoFinerThanKubernetesSeconds()
    {
        const auto shown = [](Duration waited) {
            const auto database = *HistoryDatabase::open({});
            (void)database->write(
                {{.uid = "a", .objects = "jobs", .event = "started", .at = noon, .waited = waited}}, {}, {},
                noon);
            const TimeChart chart = *timeChartOf({.chart = "time-to-start"});
            return formatAmount(
                database->query(chart.query, {noon - 1min, noon + 1min}, noon)->series.at(0).overall,
                chart.unit);
        };
        QCOMPARE((QStringList{shown(0s), shown(1s), shown(2s), shown(3s)}),
                 (QStringList{"under 1 s", "1 s", "2 s", "3 s"}));
    }

    void dcgmIsObservedOnlyWhenWantedAndWithoutItsBlanks()
    {
        const auto pageWith = [](int energy) {
            return *Exposition::parse(
                "DCGM_FI_DEV_GPU_TEMP{gpu=\"0\",namespace=\"a\",pod=\"p\"} "
                "70\nDCGM_FI_DEV_GPU_TEMP{gpu=\"1\"} 2147483634\nDCGM_FI_DEV_SM_CLOCK{gpu=\"0\"} 1400\n"
                "# TYPE DCGM_ENERGY counter\nDCGM_ENERGY{gpu=\"0\"} " +
                QByteArray::number(energy) + '\n');
        };
        DcgmSeries series;
        const QSet<QString> wanted{"DCGM_FI_DEV_GPU_TEMP", "DCGM_ENERGY"};
        const std::vector<Observation> first = series.advance("n1", pageWith(100), wanted, noon);
        QCOMPARE(series.index().size(), 3);
        QCOMPARE(first.size(), 1);
        QCOMPARE(first[0].labels, (Labels{{"node", "n1"},
                                          {"gpu", "0"},
                                          {"namespace", "a"},
                                          {"pod", "p"},
                                          {"scraped_from", "dcgm-exporter"}}));
        QCOMPARE(series.advance("n1", pageWith(130), wanted, noon + 30s).at(0).value, 30);
    }
};

BATCHSCOPE_TEST_MAIN(TestAggregation)
#include "tst_aggregation.moc"
