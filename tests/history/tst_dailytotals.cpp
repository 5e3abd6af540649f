#include "models/history/database.h"
#include "models/history/pastadoption.h"
#include "models/history/recorded.h"
#include "models/history/sqlite.h"
#include "models/history/tiers.h"
#include "tests/fixtures/recordedcluster.h"
#include "tests/fixtures/testing.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr Timestamp noon(20'000 * 24h + 12h);
constexpr auto job = "batch/job";

ObjectEvent creation(int number, Timestamp at, Uptake uptake = Uptake::Managed,
                     const QString &inNamespace = "a")
{
    return {.uid = QByteArray::number(number),
            .objects = "jobs",
            .event = "created",
            .at = at,
            .resource = "jobs.batch",
            .namespaceName = inNamespace,
            .uptake = uptake};
}

RecordedConfiguration configured(Timestamp at, const std::optional<QStringList> &enabled)
{
    return {at, true, "v0.19.2", enabled, {{job, "jobs.batch", true, true}}};
}

Period periodUntil(Timestamp until, Duration length)
{
    return {{until - length, until}, {until - 2 * length, until - length}};
}

JobTally countIn(const std::vector<ObjectEvent> &jobs, TimeRange range, const QStringList &namespaces)
{
    JobTally tally;
    for (const ObjectEvent &one : jobs) {
        if (one.at >= range.from && one.at < range.to &&
            (namespaces.isEmpty() || namespaces.contains(one.namespaceName)))
            ++(one.uptake == Uptake::Managed     ? tally.managed
               : one.uptake == Uptake::Unmanaged ? tally.unmanaged
                                                 : tally.unknown);
    }
    return tally;
}

ClusterAdoption read(HistoryDatabase &database, const Period &period)
{
    return pastAdoptionOf({{"test"}, std::vector{*database.adoption(period, {})}}, period);
}

} // namespace

class TestDailyTotals : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    /// Whatever the order in which jobs are told, told again and pruned, each counts once, as what it last
    /// was.
    void totalsEqualACountOfTheJobs()
    {
        for (quint32 seed = 1; seed <= 12; ++seed) {
            QRandomGenerator random(seed);
            const auto database = *HistoryDatabase::open({});
            std::vector<ObjectEvent> jobs;
            jobs.reserve(150);
            for (int i = 0; i < 150; ++i)
                jobs.push_back(creation(i, noon - 1s * random.bounded(9 * 86'400), Uptake(random.bounded(3)),
                                        random.bounded(2) == 0 ? "a" : "b"));
            QVERIFY(database->write(jobs, {}, {}, noon));
            std::vector<ObjectEvent> again = jobs;
            for (size_t i = 0; i < jobs.size(); ++i) {
                again[i].uptake = Uptake(random.bounded(3));
                jobs[i].uptake = std::max(jobs[i].uptake, again[i].uptake);
            }
            QVERIFY(database->write(again, {}, {}, noon));
            QVERIFY(database->prune({noon, 4 * 24h}, noon));
            QVERIFY(database->write(jobs, {}, {}, noon));

            for (int round = 0; round < 20; ++round) {
                const Timestamp until = noon - 1ms * random.bounded(6 * 86'400'000);
                const Duration length =
                    1min + 1ms * random.bounded(round % 2 == 0 ? 3 * 86'400'000 : 20'000'000);
                const Period asked = periodUntil(until, length);
                const QStringList namespaces = round % 3 == 0 ? QStringList{"a"} : QStringList();
                const AdoptionRows rows = *database->adoption(asked, namespaces);
                QVERIFY(std::chrono::abs(rows.period.range.from - asked.range.from) <=
                        (asked.range.from < noon - 4 * 24h ? 12h : 0h));

                const JobTally expected = countIn(jobs, rows.period.range, namespaces);
                QVERIFY2(pastAdoptionOf({{}, std::vector{rows}}, asked).use(job).jobs.value_or(JobTally()) ==
                             expected,
                         qPrintable(u"seed %1, round %2"_s.arg(seed).arg(round)));
            }
        }
    }

    void totalsOutliveEventsAndTheSizeLimitForTwoYears()
    {
        const auto database = *HistoryDatabase::open({});
        QVERIFY(database->write(
            {creation(1, noon - 700 * 24h), creation(2, noon - 740 * 24h), creation(3, noon - 1h)}, {}, {},
            noon));
        QVERIFY(database->prune({noon, 30 * 24h, 1}, noon));
        QCOMPARE(read(*database, periodUntil(noon, 730 * 24h)).use(job).jobs->managed, 2);
        QVERIFY(!read(*database, periodUntil(noon - 735 * 24h, 30 * 24h)).use(job).jobs);
    }

    void anHourOfADayThatOnlyHasItsTotalIsNotZero()
    {
        const auto database = *HistoryDatabase::open({});
        QVERIFY(database->write(
            {creation(1, noon - 100 * 24h + 2h)}, {}, {}, noon, {},
            {CountedSpan{{noon - 200 * 24h, noon}}, configured(noon - 200 * 24h, QStringList{job})}));
        QVERIFY(database->prune({noon, 30 * 24h}, noon));
        const ClusterAdoption cluster = read(*database, periodUntil(noon - 100 * 24h + 150min, 1h));
        QVERIFY(!cluster.use(job).jobs);
        VERIFY_CONTAINS(cluster.problem, "Only daily totals are left");
    }

    void onlyARealDifferenceIsAChange()
    {
        const auto database = *HistoryDatabase::open({});
        const std::vector<std::optional<QStringList>> readings{std::nullopt,
                                                               QStringList{job},
                                                               std::nullopt,
                                                               QStringList{job},
                                                               QStringList{job},
                                                               std::nullopt,
                                                               QStringList{"example.com/new"}};
        for (int hour = 0; const std::optional<QStringList> &enabled : readings) {
            const Timestamp at = noon - 10h + 1h * hour++;
            QVERIFY(
                database->write({}, {}, {}, at, {}, {CountedSpan{{at, at + 1h}}, configured(at, enabled)}));
        }
        QStringList changes;
        for (const IntegrationChange &change : read(*database, periodUntil(noon, 24h)).changes)
            changes.append(u"%1 %2 %3"_s.arg(change.name).arg(change.enabled).arg((noon - change.at) / 1h));
        QCOMPARE(changes, (QStringList{"batch/job 0 4", "example.com/new 1 4"}));
        // What is enabled is as at the period's end, even where that is unknown.
        QCOMPARE(read(*database, periodUntil(noon - 330min, 2h)).use(job).enabled, true);
        QVERIFY(!read(*database, periodUntil(noon - 270min, 2h)).use(job).enabled);
        QVERIFY(read(*database, periodUntil(noon, 3h)).changes.empty());
    }

    void onlyAPeriodThatWasRecordedAlikeIsCompared_data()
    {
        QTest::addColumn<int>("hoursBefore");
        QTest::addColumn<bool>("wasWhole");
        QTest::addColumn<bool>("isCompared");
        QTest::newRow("alike") << 22 << true << true;
        QTest::newRow("a third as long") << 8 << true << false;
        QTest::newRow("under a narrow role") << 24 << false << false;
    }

    void onlyAPeriodThatWasRecordedAlikeIsCompared()
    {
        QFETCH(int, hoursBefore);
        QFETCH(bool, wasWhole);
        const auto database = *HistoryDatabase::open({});
        QVERIFY(database->write({creation(1, noon - 25h, Uptake::Unmanaged), creation(2, noon - 1h)}, {}, {},
                                noon, {},
                                {CountedSpan{{noon - 24h - 1h * hoursBefore, noon - 24h}, wasWhole},
                                 configured(noon - 48h, QStringList{job})}));
        QVERIFY(database->write({}, {}, {}, noon, {}, {CountedSpan{{noon - 24h, noon}}}));
        const Period period = periodUntil(noon, 24h);
        const AdoptionRow row = *sumPastAdoption({read(*database, period)}, period, noon).find(job);
        QTEST(row.before.has_value(), "isCompared");
        QTEST(row.change == 100, "isCompared");
    }

    void twoFilesOfOneClusterCountAJobOnce()
    {
        const QString ours = pathInHome("ours.sqlite");
        const QString theirs = pathInHome("theirs.sqlite");
        for (const auto &[path, own] : {std::pair(ours, 3), {theirs, 4}}) {
            const auto database = *HistoryDatabase::open(path);
            QVERIFY(database->write(
                {creation(1, noon - 50 * 24h), creation(2, noon - 2h), creation(own, noon - 3h)}, {}, {},
                noon));
            QVERIFY(database->prune({noon, 30 * 24h}, noon));
            QVERIFY(database->seal(noon));
        }
        const auto database = *HistoryDatabase::open(ours);
        QVERIFY(database->merge(theirs, noon));
        QCOMPARE(read(*database, periodUntil(noon, 90 * 24h)).use(job).jobs->managed, 4);
    }

    void twoFilesThatDisagreeOnAJobKeepWhatIsKnown()
    {
        const QString ours = pathInHome("narrow.sqlite");
        const QString theirs = pathInHome("wide.sqlite");
        for (const auto &[path, uptake] : {std::pair(ours, Uptake::Unknown), {theirs, Uptake::Managed}}) {
            const auto database = *HistoryDatabase::open(path);
            QVERIFY(database->write({creation(1, noon - 50 * 24h, uptake), creation(2, noon - 2h, uptake)},
                                    {}, {}, noon));
            QVERIFY(database->prune({noon, 30 * 24h}, noon));
            QVERIFY(database->seal(noon));
        }
        const auto database = *HistoryDatabase::open(ours);
        QVERIFY(database->merge(theirs, noon));
        QVERIFY(read(*database, periodUntil(noon, 90 * 24h)).use(job).jobs == JobTally{.managed = 2});
    }

    void anOlderFileSeedsOnlyWhatItStillHas()
    {
        const QString path = pathInHome("old.sqlite");
        QVERIFY((*HistoryDatabase::open(path))->write({creation(1, noon - 1h)}, {}, {}, noon));
        turnIntoVersion6(path);
        {
            Sqlite sql(path);
            for (const char *statement :
                 {"DROP TABLE daily", "DROP TABLE counted", "DROP TABLE configurations",
                  "DROP TABLE failures", "DROP TABLE endings", "DROP TABLE uses", "DROP TABLE forecasts",
                  "PRAGMA user_version = 3", "INSERT INTO runs (uid, role) VALUES ('1', 2)"})
                sql.run(statement);
            sql.run("INSERT INTO spans VALUES ('objects', ?, ?, 1)", {seconds(noon - 96h), seconds(noon)});
            sql.run("UPDATE horizon SET time = ?", {seconds(noon - 12h)});
            QVERIFY(sql.takeFailure());
        }
        const ClusterAdoption cluster = read(**HistoryDatabase::open(path), periodUntil(noon, 36h));
        QCOMPARE(qRound(cluster.covered), 33);
        QCOMPARE(cluster.use(job).jobs->copies, 1);
    }

    void aNamespaceThatTheRoleMayNotHaveSeenIsNotZero()
    {
        const Period period = periodUntil(noon, 24h);
        for (const bool isWhole : {true, false}) {
            const auto database = *HistoryDatabase::open({});
            QVERIFY(database->write(
                {creation(1, noon - 1h)}, {}, {}, noon, {},
                {CountedSpan{period.range, isWhole}, configured(noon - 48h, QStringList{job})}));
            QCOMPARE(pastAdoptionOf({{}, std::vector{*database->adoption(period, {"b"})}}, period)
                         .use(job)
                         .jobs.has_value(),
                     isWhole);
        }
    }

    void aMultiKueueJobCountsOnceInTheFleet()
    {
        const Period period = periodUntil(noon, 24h);
        const auto clusterWith = [&](Uptake uptake) {
            const auto database = *HistoryDatabase::open({});
            (void)database->write({creation(1, noon - 1h, uptake), creation(2, noon - 1h)}, {}, {}, noon);
            return read(*database, period);
        };
        const ClusterAdoption worker = clusterWith(Uptake::Copy);
        QCOMPARE(sumPastAdoption({worker}, period, noon).find(job)->jobs->managed, 2);
        QCOMPARE(
            sumPastAdoption({clusterWith(Uptake::Original), worker}, period, noon).find(job)->jobs->managed,
            3);
    }

    void clustersThatDifferFromTheirGroupStandOut()
    {
        const auto cluster = [](const QString &name, const QString &group, const QString &version,
                                bool hasRay) {
            return ClusterAdoption{.context = {.name = name, .groups = {group}},
                                   .hasKueue = !version.isEmpty(),
                                   .kueueVersion = version,
                                   .uses = {{"ray.io/rayjob", {.enabled = hasRay}}}};
        };
        const Adoption adoption = Adoption::of({cluster("a", "prod", "v0.19.2", true),
                                                cluster("b", "prod", "v0.19.2", true),
                                                cluster("old", "prod", "v0.18.0", true),
                                                cluster("off", "prod", "v0.19.2", false),
                                                cluster("bare", "prod", {}, false),
                                                cluster("lab-new", "lab", "v0.10.0", false),
                                                cluster("lab-old", "lab", "v0.9.1", false),
                                                {.context = {"unread"}}},
                                               {}, noon);
        QCOMPARE(adoption.describeDifferences(),
                 (QStringList{"old runs Kueue v0.18.0 rather than v0.19.2", "off does not enable RayJob",
                              "bare has no Kueue", "lab-old runs Kueue v0.9.1 rather than v0.10.0"}));
        QCOMPARE(adoption.find("ray.io/rayjob")->enabledIn, 3);
        QCOMPARE(adoption.find("ray.io/rayjob")->unknownIn, 1);
    }

    void clustersOfOneNameAreToldApart()
    {
        const ContextLabel lab{"gke_lab_europe-west4_train"};
        const Adoption adoption = Adoption::of({{.context = lab, .changes = {{noon, lab, job, true}}},
                                                {.context = {"gke_shop_europe-west4_train"}},
                                                {.context = {"gke_shop_europe-west4_serve"}}},
                                               {}, noon);
        QStringList names;
        for (const ClusterAdoption &cluster : adoption.clusters)
            names << cluster.context.shortName();
        QCOMPARE(names, (QStringList{"train (europe-west4) · lab", "train (europe-west4) · shop",
                                     "serve (europe-west4)"}));
        VERIFY_CONTAINS(adoption.describeChanges().first(), names.first());
    }

    void aShareIsAllOrNoneOnlyWhenItIs()
    {
        QCOMPARE(formatManagedShare(JobTally{9999, 1}.share()) +
                     formatManagedShare(JobTally{1, 9999}.share()) +
                     formatManagedShare(JobTally{5, 0}.share()),
                 "99%1%100%");
    }
};

BATCHSCOPE_TEST_MAIN(TestDailyTotals)
#include "tst_dailytotals.moc"
