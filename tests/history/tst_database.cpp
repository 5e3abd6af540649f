#include "models/history/historyfile.h"
#include "models/support/limits.h"
#include "tests/fixtures/followed.h"
#include "tests/fixtures/testing.h"
#include "tests/fixtures/usagereading.h"

#include <QDir>

#include <cmath>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr Timestamp noon(20'000 * 24h + 12h);
constexpr auto created = "batchscope_jobs_created_total";

ObjectEvent creation(int number, Timestamp at)
{
    return {"uid-" + QByteArray::number(number), "jobs", "created", 0, at, "jobs.batch", "a", "job", "false"};
}

using Claim = HistoryFile::Claim;

ReadHistoryLimits keeping(const HistoryLimits &limits)
{
    return [limits] { return limits; };
}

/// For each of the last 28 days, a pod that held 8 GPUs for an hour, and a job's creation.
HistoryEntry fourWeeks()
{
    HistoryEntry entry{noon, noon};
    for (int day = 1; day <= 28; ++day) {
        const Timestamp end = noon - 24h * day;
        entry.usage.holds.push_back({QByteArray::number(day), {}, "a", {}, 8, end - 1h, end, true});
        entry.events.push_back(creation(day, end));
    }
    return entry;
}

qint64 rowsOf(const QString &path, const char *query)
{
    return Sqlite(path).number(query);
}

constexpr TimeRange allTime{Timestamp(), noon + 36'500 * 24h};

QString releasedHistory()
{
    return QDir("tests/released/1faff5b/history").entryInfoList({"*.sqlite"}).at(0).absoluteFilePath();
}

/// Each as "pod GPUs seconds node/model/flavor", from a file that is opened for reading.
QStringList holdsIn(const QString &path)
{
    const Result<UsageRows> rows = HistoryDatabase::open(path, true).and_then([](const auto &database) {
        return usageRowsIn(*database, allTime);
    });
    if (!rows)
        abandon(rows.error().message);
    QStringList lines;
    for (const GpuHold &hold : rows->holds)
        lines.append(u"%1 %2 %3 %4/%5/%6"_s.arg(QString(hold.pod), QString::number(hold.gpus),
                                                QString::number(toSeconds(*hold.end - hold.start)), hold.node,
                                                hold.gpuModel, hold.flavor));
    lines.sort();
    return lines;
}

bool writeHold(const QString &path, const QString &node, const QString &gpuModel, const QString &flavor)
{
    const GpuHold hold{.pod = "pod",
                       .gpus = 8,
                       .start = noon - 1h,
                       .end = noon,
                       .node = node,
                       .gpuModel = gpuModel,
                       .flavor = flavor};
    return (*HistoryDatabase::open(path))->write({}, {}, {}, noon, {.holds = {hold}}).has_value();
}

QStringList columnsIn(const QString &path)
{
    QStringList columns;
    Sqlite(path).run("SELECT t.name || '.' || c.name || ' ' || c.type"
                     " FROM sqlite_master t, pragma_table_info(t.name) c ORDER BY 1",
                     {}, [&](const QSqlQuery &row) { columns.append(row.value(0).toString()); });
    return columns;
}

double createdIn(HistoryFile &file, Duration length = 1h)
{
    const SeriesSet set = *file.query(increaseOf(created), {noon - length, noon}, noon);
    return set.series.empty() ? 0 : set.series.front().overall;
}

} // namespace

class TestDatabase : public QObject
{
    Q_OBJECT

    QString m_path = pathInHome(".local/share/batchscope/history/test.sqlite");

private slots:
    void init() { resetHome(); }

    void anEventCountsOnceAcrossRestarts()
    {
        for (int start = 0; start < 2; ++start) {
            HistoryFile file({m_path}, keeping({}));
            QVERIFY(file.claim(noon) == Claim::New);
            QVERIFY(file.write({noon,
                                noon,
                                {creation(1, noon - 5min), creation(1, noon - 5min),
                                 creation(2, noon - 10 * 24h), creation(3, noon - 40 * 24h)}}));
            QCOMPARE(createdIn(file), 1.0);
            QCOMPARE(createdIn(file, 60 * 24h), 2.0);
        }
    }

    void thinnedEventsStayInChartsAndAreNotTakenAgain()
    {
        const auto database = *HistoryDatabase::open({});
        const std::vector events{creation(1, noon - 30min), creation(2, noon - 3min),
                                 creation(3, noon - 2min), creation(4, noon - 1min)};
        QVERIFY(database->write(events, {}, {}, noon));
        QVERIFY(database->thinEvents(1, noon - 5min));
        QVERIFY(database->write(events, {}, {}, noon)->empty());
        QCOMPARE(database->write({creation(5, noon - 4min), creation(6, noon - 6min)}, {}, {}, noon)->size(),
                 1U);
        QCOMPARE(database->query(increaseOf(created), {noon - 1h, noon}, noon)->series.at(0).overall, 5.0);
    }

    void gapsAreNotZeroAndTotalsKnowTheirShare()
    {
        const auto database = *HistoryDatabase::open({});
        QVERIFY(
            database->write({creation(1, noon - 90s)}, {recording("jobs", {noon - 15min, noon})}, {}, noon));
        const SeriesSet set = *database->query(increaseOf(created), {noon - 1h, noon}, noon);
        QCOMPARE(set.recordedShare(), 0.25);
        const std::vector<double> &values = set.series.at(0).values;
        QCOMPARE(values.size(), 60U);
        QVERIFY(std::isnan(values[44]));
        QCOMPARE(values[45], 0.0);
        QCOMPARE(values[58], 1.0);
    }

    void samplesKnowWhichNamespacesWereVisible()
    {
        const auto database = *HistoryDatabase::open({});
        QVERIFY(
            database->write({}, {recording("jobs", {noon - 1h, noon}, {{"namespaces", "a,b"}})}, {}, noon));
        const auto seen = [&](const QStringList &namespaces) {
            SeriesQuery query = increaseOf(created);
            query.namespaces = namespaces;
            const SeriesSet set = *database->query(query, {noon - 1h, noon}, noon);
            return std::pair(set.recordedShare(), set.partial);
        };
        QVERIFY(seen({}) == std::pair(1.0, true));
        QVERIFY(seen({"a"}) == std::pair(1.0, false));
        QVERIFY(seen({"c"}) == std::pair(0.0, false));
    }

    void jobsThatWaitForAMinuteDoNotCountForTheWholeStep()
    {
        const auto database = *HistoryDatabase::open({});
        QVERIFY(database->write({},
                                {recording(metric::recordedAs(metric::waitingJobs), {noon - 24h, noon}),
                                 {metric::waitingJobs,
                                  {{"job_namespace", "a"}},
                                  Observation::Kind::Level,
                                  100,
                                  {noon - 1min, noon},
                                  5min}},
                                {}, noon));
        const SeriesSet set = *database->query({metric::waitingJobs}, {noon - 24h, noon}, noon);
        QCOMPARE(set.series.at(0).values.back(), 100.0 * 60 / toSeconds(set.grid.step));
        QCOMPARE(set.series.at(0).values.front(), 0.0);
    }

    void levelsRollUpToMinimumMeanAndMaximum()
    {
        {
            HistoryFile file({m_path}, keeping({}));
            file.claim(noon);
            QVERIFY(file.write({noon,
                                noon,
                                {},
                                {{"g", {}, Observation::Kind::Level, 2, {noon - 4min, noon - 1min}, 5min}}}));
            QVERIFY(file.write(
                {noon, noon, {}, {{"g", {}, Observation::Kind::Level, 10, {noon - 1min, noon}, 5min}}}));
            QCOMPARE(file.query({"g"}, {noon - 7 * 24h, noon}, noon)->series.at(0).overall, 4.0);
        }
        QStringList rows;
        Sqlite(m_path).run("SELECT printf('%d %g %g %g', resolution, low, sum / seconds, high) FROM samples",
                           {}, [&](const QSqlQuery &row) { rows.append(row.value(0).toString()); });
        QCOMPARE(rows, (QStringList{"300 2 4 10", "3600 2 4 10"}));
    }

    void aMonthsQuantileAgreesWithADays()
    {
        std::vector<ObjectEvent> events;
        events.reserve(100);
        for (int i = 1; i <= 100; ++i)
            events.push_back({QByteArray::number(i),
                              "jobs",
                              "started",
                              0,
                              noon - 1min * i,
                              "kind",
                              "team-" + QString::number(i % 7),
                              {},
                              {},
                              {},
                              10s * i});
        const auto database = *HistoryDatabase::open({});
        QVERIFY(database->write(events, {}, {}, noon));
        const auto median = [&](Duration length) {
            return database
                ->query({metric::timeToStart, SeriesQuery::Mode::Quantile, 0.5, true, {}, {"resource"}},
                        {noon - length, noon}, noon)
                ->series.at(0)
                .overall;
        };
        QVERIFY(std::abs(median(24h) - 500) < 15);
        QCOMPARE(median(30 * 24h), median(24h));
    }

    void theOldestGoesToKeepUnderTheCapAndDoesNotReturn()
    {
        std::vector<ObjectEvent> events;
        events.reserve(30'000);
        for (int i = 0; i < 30'000; ++i)
            events.push_back(creation(i, noon - 1min * (i + 1)));
        HistoryFile file({m_path}, keeping({.mebibytes = 1}));
        file.claim(noon);
        QVERIFY(file.write({noon, noon, events}));
        QVERIFY(QFileInfo(m_path).size() <= limits::mebibyte + 8192);
        QCOMPARE(createdIn(file), 60.0);
        const qint64 kept = rowsOf(m_path, "SELECT count(*) FROM events");
        QVERIFY(kept >= 24h / 1min && kept < 30'000);
        QVERIFY(file.write({noon, noon, events}));
        QCOMPARE(rowsOf(m_path, "SELECT count(*) FROM events"), kept);
        // The counts of charts take less room, and outlast their events.
        QCOMPARE(createdIn(file, 30 * 24h), 30'000.0);
    }

    void aDamagedFileIsSetAside()
    {
        const QByteArray damaged(9000, 'x');
        writeFile(m_path, damaged);
        HistoryFile file({m_path}, keeping({}));
        file.claim(noon);
        QVERIFY(!file.write({noon}));
        file.claim(noon);
        QVERIFY(file.write({noon, noon, {creation(1, noon - 1min)}}));
        QCOMPARE(createdIn(file), 1.0);
        const QString aside = QFileInfo(m_path).dir().entryInfoList({"*.damaged-*"}).value(0).filePath();
        QCOMPARE(contentOf(aside), damaged);
        VERIFY_CONTAINS(file.source(noon).detail, aside);
    }

    void aFileOfAnotherVersionIsLeftAlone_data()
    {
        QTest::addColumn<QByteArray>("version");
        QTest::addColumn<QString>("cause");
        QTest::newRow("older") << QByteArray("1") << "format version 1, which is too old";
        QTest::newRow("newer") << QByteArray("8") << "newer Batchscope";
    }

    void aFileOfAnotherVersionIsLeftAlone()
    {
        QFETCH(QByteArray, version);
        QFETCH(QString, cause);
        Sqlite(writeFile(m_path, {})).run(QByteArray("PRAGMA user_version = " + version).constData());
        const QByteArray before = contentOf(m_path);
        HistoryFile file({m_path}, keeping({}));
        VERIFY_CONTAINS(file.source(noon).detail, cause);
        file.claim(noon);
        QVERIFY(!file.write({noon}));
        VERIFY_CONTAINS(file.source(noon).detail, cause);
        QCOMPARE(contentOf(m_path), before);
    }

    void aFileWithNoTablesYetHasNoUsage() { QCOMPARE(holdsIn(writeFile(m_path, {})), QStringList()); }

    void aFileOfVersionTwoShowsItsUsageWithoutBeingChanged()
    {
        const QByteArray before = contentOf(releasedHistory());
        writeFile(m_path, before);
        const auto database = *HistoryDatabase::open(m_path, true);
        const UsageRows rows = *usageRowsIn(*database, allTime);
        QVERIFY(!rows.holds.empty() && !rows.jobs.empty() && !rows.clusterId.isEmpty());
        QCOMPARE(std::ssize(rows.holds), rowsOf(m_path, "SELECT count(*) FROM holds"));
        QCOMPARE(*database->clusterId(), rows.clusterId);
        for (const GpuHold &hold : rows.holds)
            QVERIFY(hold.node.isEmpty() && hold.gpuModel.isEmpty() && hold.flavor.isEmpty());
        QCOMPARE(contentOf(m_path), before);
    }

    void aFileOfVersionTwoIsMigratedWhole()
    {
        writeFile(m_path, contentOf(releasedHistory()));
        QCOMPARE(rowsOf(m_path, "PRAGMA user_version"), 2);
        const QStringList before = holdsIn(m_path);
        QVERIFY(HistoryDatabase::open(m_path));
        QCOMPARE(rowsOf(m_path, "PRAGMA user_version"), 7);
        QCOMPARE(holdsIn(m_path), before);
        QCOMPARE(rowsOf(m_path, "SELECT count(*) FROM holds WHERE coalesce(node, gpu_model, flavor) IS NULL"),
                 before.size());

        const QString fresh = writeFile("fresh.sqlite", {});
        QVERIFY(HistoryDatabase::open(fresh));
        QVERIFY(columnsIn(fresh).contains("hold_rows.gpu_model INTEGER"));
        QCOMPARE(columnsIn(m_path), columnsIn(fresh));

        QVERIFY(writeHold(m_path, "gpu-0", "H100", "spot"));
        QVERIFY(holdsIn(m_path).contains("pod 8 3600 gpu-0/H100/spot"));
    }

    void aHoldKeepsWhatWasFirstKnownOfItsPlacement()
    {
        QVERIFY(writeHold(writeFile(m_path, {}), "gpu-0", {}, "spot"));
        QCOMPARE(rowsOf(m_path, "SELECT count(*) FROM holds WHERE gpu_model IS NULL"), 1);
        QVERIFY(writeHold(m_path, {}, "H100", "reserved"));
        QCOMPARE(holdsIn(m_path), QStringList{"pod 8 3600 gpu-0/H100/spot"});
    }

    void mergingKeepsThePlacementThatEitherFileKnows()
    {
        const QString other = writeFile("other.sqlite", {});
        QVERIFY(writeHold(other, {}, "H100", "spot"));
        QVERIFY(writeHold(writeFile(m_path, {}), "gpu-0", {}, {}));
        QVERIFY((*HistoryDatabase::open(m_path))->merge(other, noon));
        QCOMPARE(holdsIn(m_path), QStringList{"pod 8 3600 gpu-0/H100/spot"});
    }

    void nodeSamplesGiveWayToTheSizeAndUsageNever()
    {
        HistoryEntry entry = fourWeeks();
        for (int node = 0; node < 600; ++node)
            entry.observations.push_back({metric::nodeCpu,
                                          {{"node", QString::number(node)}},
                                          Observation::Kind::Level,
                                          node + 0.1,
                                          {noon - 28 * 24h, noon - 4 * 24h},
                                          5min});
        HistoryFile file({m_path}, keeping({.mebibytes = 1}));
        file.claim(noon);
        QVERIFY(file.write(entry));
        QVERIFY(QFileInfo(m_path).size() <= limits::mebibyte + 8192);
        QCOMPARE(rowsOf(m_path, "SELECT count(*) FROM holds"), 28);
        QCOMPARE(createdIn(file, 30 * 24h), 28.0);
        const auto hasNodes = [&](Duration age) {
            const SeriesSet set = *file.query({metric::nodeCpu}, {noon - age, noon - age + 24h}, noon);
            return !set.series.empty() && !std::ranges::all_of(set.series.front().values,
                                                               [](double one) { return std::isnan(one); });
        };
        QVERIFY(hasNodes(5 * 24h) && !hasNodes(28 * 24h));
        QCOMPARE(file.source(noon).state, SourceState::Ok);
    }

    void usageThatAloneIsTooLargeStaysAndIsReported()
    {
        HistoryEntry entry{noon, noon};
        for (int pod = 0; pod < 3000; ++pod)
            entry.usage.holds.push_back({QByteArray::number(pod),
                                         {},
                                         "a",
                                         QString(600, 'x') + QString::number(pod),
                                         1,
                                         noon - 2h,
                                         noon - 1h,
                                         true});
        HistoryFile file({m_path}, keeping({.mebibytes = 1}));
        file.claim(noon);
        QVERIFY(file.write(entry));
        QCOMPARE(rowsOf(m_path, "SELECT count(*) FROM holds"), 3000);
        QCOMPARE(HistoryFile({m_path}, keeping({.mebibytes = 1})).source(noon).state, SourceState::Partial);
    }

    void eachPruningGoesByTheLimitsAndTheTimeThatAreSureThen()
    {
        std::optional<HistoryLimits> limits = HistoryLimits();
        HistoryFile file({m_path}, [&limits] { return limits; });
        file.claim(noon);
        QVERIFY(file.write(fourWeeks()));
        const auto leftAfter = [&](Timestamp now, std::optional<Timestamp> surelyReached) {
            return file.write({now, surelyReached}) ? rowsOf(m_path, "SELECT count(*) FROM holds") : -1;
        };
        QCOMPARE(leftAfter(noon + 365 * 24h, std::nullopt), 28);
        limits.reset();
        QCOMPARE(leftAfter(noon + 13 * 24h, noon + 13 * 24h), 28);
        limits = HistoryLimits{std::chrono::days(40)};
        QCOMPARE(leftAfter(noon + 14 * 24h, noon + 14 * 24h), 26);
    }

    void aHorizonThatAWrongClockLeftInTheFutureIsUndone()
    {
        QVERIFY(HistoryDatabase::open(writeFile(m_path, {})));
        Sqlite(m_path).run("UPDATE horizon SET time = ?",
                           {qint64((noon + 335 * 24h).time_since_epoch() / 1s)});
        HistoryFile file({m_path}, keeping({}));
        file.claim(noon);
        QVERIFY(file.write({noon, noon, {creation(1, noon - 1min)}}));
        QCOMPARE(createdIn(file), 1.0);
    }

    void anEndIsNoLaterThanItWasFirstSeen()
    {
        const auto database = *HistoryDatabase::open({});
        const auto endAfterListingAt = [&](Timestamp now) {
            const UsageRows rows{.holds = {{"pod", {}, "a", {}, 8, noon - 1h, noon + 3h, true}},
                                 .spans = {{RecordedSpan::objects, 1, {now, now + 1min}}},
                                 .isFullListing = true,
                                 .seenAt = now};
            (void)database->write({}, {}, {}, now, rows);
            return usageRowsIn(*database, {noon - 24h, noon + 24h})->holds.at(0).end;
        };
        QVERIFY(endAfterListingAt(noon) == noon);
        QVERIFY(endAfterListingAt(noon + 1h) == noon);
        QVERIFY(endAfterListingAt(noon + 5h) == noon);
    }

    void aLockCountsOnlyWhileItIsHeld()
    {
        writeFile(m_path + ".lock", "1\nbatchscope\nanother-host\n\n\n");
        HistoryFile writer({m_path}, keeping({}));
        HistoryFile other({m_path}, keeping({}));
        QVERIFY(writer.claim(noon) == Claim::New && other.claim(noon) == Claim::Refused);
        writer.promiseWriteBy(noon + 45s);
        QCOMPARE(other.source(noon + 40s).state, SourceState::Ok);
        QCOMPARE(other.source(noon + 50s).state, SourceState::Unavailable);
        writer.release();
        QVERIFY(other.claim(noon) == Claim::New);
    }
};

BATCHSCOPE_TEST_MAIN(TestDatabase)
#include "tst_database.moc"
