#include "models/history/database.h"
#include "models/support/limits.h"
#include "tests/fixtures/testing.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

const Timestamp noon = floorTo(systemNow(), 24h) - 12h;

} // namespace

class TestPacks : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void packedSamplesChartAsTheyDidBefore_data()
    {
        QTest::addColumn<int>("hours");
        QTest::addColumn<Aggregation>("how");
        QTest::newRow("means by five minutes") << 9 << Aggregation::Mean;
        QTest::newRow("peaks of two days") << 48 << Aggregation::Maximum;
        QTest::newRow("lows by the hour") << 120 << Aggregation::Minimum;
        QTest::newRow("sums by the hour") << 120 << Aggregation::Sum;
    }

    void packedSamplesChartAsTheyDidBefore()
    {
        QFETCH(int, hours);
        QFETCH(Aggregation, how);
        const QString path = writeFile("history.sqlite", {});
        const auto database = *HistoryDatabase::open(path);
        QRandomGenerator random(11);
        std::vector<Observation> observations;
        for (Timestamp at = noon - 120h; at < noon; at += 4min) {
            for (const char *node : {"n0", "n1"}) {
                if (random.bounded(10) > 0 && (at < noon - 8h || at > noon - 7h))
                    observations.push_back({metric::nodeMemory,
                                            {{"node", node}},
                                            Observation::Kind::Level,
                                            1e11 + random.bounded(1e11),
                                            {at, at + 4min},
                                            5min});
            }
        }
        QVERIFY(database->write({}, observations, {}, noon));

        const auto chart = [&] {
            return database
                ->query({.metric = metric::nodeMemory, .aggregation = how}, {noon - hours * 1h, noon}, noon)
                ->series.at(0)
                .values;
        };
        const std::vector<double> before = chart();
        const qint64 rows = Sqlite(path).number("SELECT count(*) FROM samples");
        QVERIFY(database->prune({.surelyReached = noon}, noon));
        QVERIFY(Sqlite(path).number("SELECT count(*) FROM samples") < rows / 8);

        const std::vector<double> after = chart();
        QCOMPARE(after.size(), before.size());
        for (size_t i = 0; i < before.size(); ++i)
            QVERIFY2(std::isnan(before[i]) ? std::isnan(after[i])
                                           : std::abs(after[i] - before[i]) < 0.006 * 1e11,
                     QByteArray::number(qint64(i)));
    }

    void oldEventsGiveWayBeforeAnyChart()
    {
        const QString path = writeFile("history.sqlite", {});
        const auto database = *HistoryDatabase::open(path);
        std::vector<ObjectEvent> events;
        events.reserve(8000);
        for (int job = 0; job < 8000; ++job)
            events.push_back({QByteArray(200, 'x') + QByteArray::number(job), "jobs", "deleted", 0,
                              noon - 10 * 24h + job * 100s, "jobs.batch", "a"});
        QVERIFY(database->write(
            events,
            {{metric::nodeCpu, {{"node", "n0"}}, Observation::Kind::Level, 2, {noon - 10 * 24h, noon}, 5min}},
            {}, noon));
        QVERIFY(database->prune({.surelyReached = noon, .maxBytes = 2 * limits::mebibyte}, noon));

        QVERIFY(Sqlite(path).number("SELECT count(*) FROM events") < 5000);
        const TimeRange all{noon - 10 * 24h, noon};
        QCOMPARE(
            database->query({metric::counting("jobs", "deleted"), SeriesQuery::Mode::Increase}, all, noon)
                ->series.at(0)
                .overall,
            8000);
        QCOMPARE(database->query({metric::nodeCpu}, all, noon)->series.at(0).values.at(1), 2);
    }

    void mergingKeepsTheStoriesMomentsAndSamplesOfBothFiles()
    {
        const auto write = [](const QString &name, Timestamp from, std::vector<StoryUpdate> stories) {
            const auto database = *HistoryDatabase::open(writeFile(name, {}));
            MomentRows moments = MomentTracker().take(Analysis(), from, false);
            moments.stories = std::move(stories);
            return database->write({},
                                   {{metric::nodeCpu,
                                     {{"node", "n0"}},
                                     Observation::Kind::Level,
                                     2,
                                     {from, from + 1h},
                                     5min}},
                                   {}, noon, {.jobs = {{.uid = "job", .ended = noon}}}, {}, moments) &&
                   database->prune({.surelyReached = noon}, noon);
        };
        QVERIFY(write("ours.sqlite", noon - 12h, {}));
        QVERIFY(write("other.sqlite", noon - 10h, {{.job = "job", .step = {.nodes = {"n0"}}}}));
        const auto ours = *HistoryDatabase::open(pathInHome("ours.sqlite"));
        QCOMPARE(errorOf(ours->merge(pathInHome("other.sqlite"), noon)), "(no error)");

        QCOMPARE(ours->jobs({"job"})->at(0).story.nodes(), QStringList{"n0"});
        for (const Timestamp at : {noon - 12h, noon - 10h})
            QCOMPARE(ours->moment(at, noon)->value_or(RecordedMoment()).loads.value("n0").cores, 2);
    }

    void aTextGoesWithTheLastRowThatHasIt()
    {
        const QString path = writeFile("history.sqlite", {});
        const auto database = *HistoryDatabase::open(path);
        const auto runOf = [](const char *owner, Timestamp ended) {
            return JobRun{.uid = owner, .namespaceName = "shared", .ended = ended, .owner = owner};
        };
        QVERIFY(
            database->write({}, {}, {}, noon, {.jobs = {runOf("old", noon - 40 * 24h), runOf("new", noon)}}));
        QVERIFY(database->prune({noon, 30 * 24h}, noon));
        QCOMPARE(Sqlite(path).number("SELECT count(*) FROM texts WHERE text = 'old'"), 0);
        QCOMPARE(
            Sqlite(path).number("SELECT count(*) FROM runs WHERE owner = 'new' AND namespace = 'shared'"), 1);
    }
};

BATCHSCOPE_TEST_MAIN(TestPacks)
#include "tst_packs.moc"
