#include "models/history/timeset.h"
#include "models/history/usage.h"
#include "models/history/usagerows.h"
#include "models/kubeconfig/kubeconfig.h"
#include "models/monitor/monitoroptions.h"
#include "models/monitor/recorder.h"
#include "tests/fixtures/builtcluster.h"
#include "tests/fixtures/recordedcluster.h"
#include "tests/fixtures/testing.h"
#include "tests/fixtures/usagereading.h"

#include <QRandomGenerator>

#include <algorithm>
#include <bitset>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr Timestamp monday(20'003 * 24h);
constexpr Duration week = 7 * 24h;
constexpr Duration step = 20min;

/// A job with one pod. Both stay for a while after it ends, or are deleted then.
struct Story {
    QString name;
    QString team;
    int gpus = 0;
    Timestamp created, started, ended, deleted;
    bool fails = false;
    std::optional<Timestamp> lastSeen; ///< Running or ended, by a recording.
};

std::vector<Story> inventWeek()
{
    QRandomGenerator random(7);
    std::vector<Story> stories;
    for (int i = 0; i < 300; ++i) {
        Story story{u"team-%1/job-%2"_s.arg(i % 3).arg(i), u"team-%1"_s.arg(i % 3), random.bounded(9),
                    monday - 12h + 1s * random.bounded(int(week / 1s))};
        story.started = story.created + 1s * random.bounded(3600);
        story.ended = story.started + 1s * random.bounded(60, 20 * 3600);
        story.deleted = story.ended + step + 1s * random.bounded(6 * 3600);
        story.fails = random.bounded(5) == 0;
        stories.push_back(story);
    }
    return stories;
}

/// Brings the cluster to how it stands at `now`.
void play(BuiltCluster &cluster, std::vector<Story> &stories, Timestamp now)
{
    for (Story &story : stories) {
        const Uid pod = story.name.toUtf8() + "-pod";
        if (now >= story.deleted) {
            cluster.snapshot().pods.remove(pod);
            cluster.snapshot().jobs[frameworkNamed("Job").index].remove(story.name.toUtf8());
        }
        if (now < story.started || now >= story.deleted)
            continue;
        const std::optional<Timestamp> before = std::exchange(story.lastSeen, now);
        const bool hasEnded = now >= story.ended;
        if (cluster.snapshot().pods.records().contains(pod) && hasEnded == (before >= story.ended))
            continue;
        const QString start = toRfc3339(story.started);
        const QString end = toRfc3339(story.ended);
        const QString outcome =
            hasEnded ? u"conditions: [{type: %1, status: 'True', lastTransitionTime: '%2'}]"_s.arg(
                           story.fails ? "Failed" : "Complete", end)
                     : QString();
        cluster.add("Job", object(story.name, u"status: {startTime: '%1', %2}"_s.arg(start, outcome),
                                  u"creationTimestamp: '%1', labels: {owner: %2-owner}"_s.arg(
                                      toRfc3339(story.created), story.team)));
        const QString status =
            hasEnded
                ? u"phase: Succeeded, containerStatuses: [{state: {terminated: {finishedAt: '%1'}}}]"_s.arg(
                      end)
                : u"phase: Running"_s;
        cluster.add("Pod", object(pod,
                                  podSpec(u"nvidia.com/gpu: %1"_s.arg(story.gpus), "nodeName: gpu") +
                                      u", status: {startTime: '%1', %2}"_s.arg(start, status),
                                  ownedBy("batch/v1", "Job", story.name)));
    }
}

double hoursOf(const Story &story, Timestamp end)
{
    return story.gpus *
           std::max(toSeconds(std::min(end, monday + week) - std::max(story.started, monday)), 0.0) / 3600;
}

JobRun jobRun(const Uid &uid, const QString &queue, Duration from, Duration to,
              MultiKueueRole role = MultiKueueRole::None)
{
    return {uid,  "jobs.batch",         "a",           "train",    queue, {},
            role, monday + from - 1min, monday + from, monday + to};
}

} // namespace

class TestUsage : public QObject
{
    Q_OBJECT

private slots:
    void aWeekWithGapsMatchesAnIndependentSum()
    {
        const QString config = writeFile("week.yaml", kubeconfig("server: 'https://127.0.0.1:1'"));
        const HistoryOwner owner =
            HistoryOwner::of("test", config, loadKubeconfig({{config}}).contexts.at(0).cluster);
        std::vector<Story> stories = inventWeek();
        Timestamp now = monday;
        const MonitorOptions options{
            .history = HistoryUse::Record, .pacing = {.recordEvery = step}, .clock = [&now] { return now; }};
        // The program is closed twice, for 14 and 30 hours, and sleeps once, for 9.
        const std::vector<std::vector<std::pair<int, int>>> runs{
            {{0, 20}}, {{34, 60}, {69, 100}}, {{130, 168}}};
        for (const auto &awake : runs) {
            BuiltCluster cluster;
            now = monday + 1h * awake.front().first;
            const ServerClock clock(options.clock);
            Recorder recorder(cluster.snapshot(), cluster.jobs(), options, owner, clock, {});
            recorder.noteCluster();
            for (const auto &[from, to] : awake) {
                for (now = monday + 1h * from; now <= monday + 1h * to; now += step) {
                    play(cluster, stories, now);
                    recordNow(recorder, cluster, now);
                }
            }
        }

        const auto usage = [&](const QStringList &more) {
            return runBatchscope(QStringList{"usage", "-o", "json", "--kubeconfig", config, "--since",
                                             toRfc3339(monday), "--until", toRfc3339(monday + week)} +
                                 more)
                .json();
        };
        const QJsonValue byTeam = usage({});
        const QJsonValue byLabel = usage({"--team-label", "owner"});
        double lost = 0;
        for (const QString team : {"team-0", "team-1", "team-2"}) {
            double hours = 0;
            int failed = 0;
            std::vector<double> waits;
            for (const Story &story : stories) {
                const double known =
                    story.lastSeen ? hoursOf(story, std::min(story.ended, *story.lastSeen)) : 0;
                if (story.team != team)
                    continue;
                hours += known;
                lost += hoursOf(story, story.ended) - known;
                failed += story.fails && story.lastSeen >= story.ended && story.ended >= monday ? 1 : 0;
                if (story.lastSeen && story.started >= monday)
                    waits.push_back(toSeconds(story.started - story.created));
            }
            std::ranges::sort(waits);
            const QJsonValue row = rowWith(byTeam["rows"], team);
            QCOMPARE(row["gpuHours"].toDouble(), hours);
            QCOMPARE(rowWith(byLabel["rows"], team + "-owner")["gpuHours"].toDouble(), hours);
            QCOMPARE(row["jobsFailed"], failed);
            QCOMPARE(row["waitP95Seconds"].toDouble(),
                     waits.at(size_t(std::ceil(0.95 * double(waits.size()))) - 1));
            QCOMPARE(row["coverage"]["percent"].toDouble(), 100.0 * (168 - 14 - 30 - 9) / 168);
            QVERIFY(row["changePercent"]["gpuHours"].isNull());
        }
        // Pods' own times make up for a good part of the third of the week that nobody saw.
        const double counted = byTeam["total"]["gpuHours"].toDouble();
        QVERIFY2(lost > 0 && lost / (lost + counted) < 53.0 / 168 * 3 / 4,
                 qPrintable(QString::number(lost / (lost + counted))));

        const Outcome unrecorded = runBatchscope(
            {"usage", "--kubeconfig", config, "--since", "2001-01-01", "--until", "2001-01-08"});
        QCOMPARE(unrecorded.status, 1);
        VERIFY_CONTAINS(unrecorded.err, "Nothing was recorded from 1 Jan 2001");
    }

    void nothingCountsTwiceAcrossContexts()
    {
        const TimeRange day{monday, monday + 24h};
        const std::vector<RecordedSpan> spans{{RecordedSpan::objects, 1, {monday - 24h, day.to}},
                                              {RecordedSpan::gpuUse, 1, {monday, monday + 12h}},
                                              {"quota main", 10, day}};
        const UsageRows worker{
            {jobRun("copy", "main", 1h, 7h, MultiKueueRole::Copy), jobRun("old", "main", -5h, -2h)},
            {{"pod", "copy", "a", {}, 8, monday + 1h, monday + 7h},
             {"old-pod", "old", "a", {}, 8, monday - 5h, monday - 2h},
             {"notebook", {}, "a", {}, 1, monday, day.to}},
            {{"pod", {{monday + 5h, monday + 9h}}}},
            spans,
            {},
            {},
            {},
            "worker-id"};
        const UsageRows manager{.jobs = {jobRun("original", {}, 1h, 7h, MultiKueueRole::Original)},
                                .spans = {spans[0]}};
        const std::vector<ContextUsage> contexts{{{"worker"}, worker},
                                                 {{"worker-by-vpn"}, worker},
                                                 {{"manager"}, manager},
                                                 {{"new"}, UsageRows()}};

        const Usage usage =
            usageFrom(contexts, {{day, {monday - 24h, monday}}, UsageGrouping::Queue}, day.to);
        QCOMPARE(usage.describeCoverage(),
                 "2 of 3 clusters · 67% of the period recorded, 67% of the one before");
        QCOMPARE(usage.total.now.jobsRun, 1.0);
        QCOMPARE(usage.total.now.gpuHours, 72.0);
        const UsageRow &queue = usage.rows.at(0);
        QCOMPARE(queue.name, "main");
        QCOMPARE(queue.now.idleGpuHours, 16.0);
        QCOMPARE(queue.now.quotaPercent, 20.0);
        QCOMPARE(usageFrom({contexts[0]}, {{day, {monday - 24h, monday}}, UsageGrouping::Queue}, day.to)
                     .rows.at(0)
                     .changes.gpuHours,
                 100.0);
        QVERIFY(!queue.before.idleGpuHours && !usage.rows.at(1).now.quotaPercent);

        const Usage byContext =
            usageFrom(contexts, {{day, {monday - 24h, monday}}, UsageGrouping::Context}, day.to);
        QCOMPARE(byContext.rows.size(), 3);
        QCOMPARE(byContext.rows[0].now.idleCovered, 50.0);
        QCOMPARE(byContext.rows[1].now.gpuHours, 0.0);
        QVERIFY(!byContext.rows[2].now.gpuHours);
    }

    void aChangeComparesOnlyTimesThatWereRecordedInBothPeriods()
    {
        const Period period{{monday, monday + 10h}, {monday - 10h, monday}};
        const auto changeWith = [&](const std::vector<TimeRange> &recorded) {
            UsageRows rows{.jobs = {jobRun("steady", "main", -20h, 20h)},
                           .holds = {{"pod", "steady", "a", {}, 8, monday - 20h, recorded.back().to}}};
            for (const TimeRange &span : recorded)
                rows.spans.push_back({RecordedSpan::objects, 1, span});
            return usageFrom({{{"prod"}, rows}}, {period, UsageGrouping::Team}, period.range.to)
                .rows.at(0)
                .changes.gpuHours;
        };
        QCOMPARE(changeWith({{monday - 10h, monday + 9h}}), 0.0);
        QCOMPARE(changeWith({{monday - 9h, monday + 10h}}), 0.0);
        QCOMPARE(changeWith({{monday - 1h, monday + 10h}}), std::nullopt);
        QCOMPARE(changeWith({{monday - 10h, monday + 5h}}), std::nullopt);
    }

    void idleTimeIsComparedOnlyWhileGpusWereRead()
    {
        const Period period{{monday, monday + 10h}, {monday - 10h, monday}};
        const TimeRange read{monday - 9h, monday + 10h};
        const UsageRows rows{.holds = {{"pod", {}, "a", {}, 8, monday - 20h, monday + 10h}},
                             .idle = {{"pod", {{read}}}},
                             .spans = {{RecordedSpan::objects, 1, {monday - 10h, monday + 10h}},
                                       {RecordedSpan::gpuUse, 1, read}}};
        QCOMPARE(usageFrom({{{"prod"}, rows}}, {period, UsageGrouping::Team}, period.range.to)
                     .total.changes.idleGpuHours,
                 0.0);
    }

    void aSetOfTimesAgreesWithCountingItsMinutes()
    {
        QRandomGenerator random(3);
        for (int round = 0; round < 300; ++round) {
            std::array<std::bitset<60>, 2> minutes;
            std::array<std::vector<TimeRange>, 2> spans;
            for (size_t i = 0; i < 8; ++i) {
                const int from = random.bounded(50);
                const int to = from + random.bounded(10);
                spans.at(i % 2).push_back({monday + 1min * from, monday + 1min * to});
                for (int minute = from; minute < to; ++minute)
                    minutes.at(i % 2).set(size_t(minute));
            }
            const int skipped = random.bounded(60);
            const TimeSet both = TimeSet(spans[0]).intersected(TimeSet(spans[1])).shifted(1h);
            QCOMPARE(both.lengthWithin({monday + 1h + 1min * skipped, monday + 2h}) / 1min,
                     qint64(((minutes[0] & minutes[1]) >> size_t(skipped)).count()));
        }
    }

    void queuesOfOneNameInTwoSchedulersStayApart()
    {
        const TimeRange day{monday, monday + 24h};
        UsageRows rows{.spans = {{RecordedSpan::objects, 1, day},
                                 {"quota default Kueue", 10, day},
                                 {"quota default Volcano", 2, day},
                                 {"quota main", 4, {monday, monday + 12h}},
                                 {"quota main Kueue", 4, {monday + 12h, day.to}}}};
        const auto run = [&rows](const Uid &uid, const QString &queue, const QString &scheduler) {
            rows.jobs.push_back(jobRun(uid, queue, 0h, 12h));
            rows.jobs.back().scheduler = scheduler;
            rows.holds.push_back({uid + "-pod", uid, "a", {}, 2, monday, monday + 12h});
        };
        run("one", "default", "Kueue");
        run("two", "default", "Volcano");
        run("recorded-by-version-2", "main", {});
        run("three", "main", "Kueue");

        QStringList found;
        for (const UsageRow &row :
             usageFrom({{{"prod"}, rows}}, {{day, {monday - 24h, monday}}, UsageGrouping::Queue}, day.to)
                 .rows)
            found.append(u"%1: %2 h, %3%"_s.arg(row.name)
                             .arg(row.now.gpuHours.value_or(-1))
                             .arg(row.now.quotaPercent.value_or(-1)));
        QCOMPARE(found, (QStringList{"main: 48 h, 50%", "default (Kueue): 24 h, 10%",
                                     "default (Volcano): 24 h, 50%"}));

        // The morning's quota is one sum, as format version 2 has it, and an old recorder ran on for an hour.
        rows.spans = {{RecordedSpan::objects, 1, day},
                      {"quota default", 12, {monday, monday + 13h}},
                      {"quota default Kueue", 10, {monday + 12h, day.to}},
                      {"quota default Volcano", 2, {monday + 12h, day.to}}};
        const Usage upgraded =
            usageFrom({{{"prod"}, rows}}, {{day, {monday - 24h, monday}}, UsageGrouping::Queue}, day.to);
        QCOMPARE(upgraded.rows.at(0).name, "default");
        QCOMPARE(*upgraded.rows.at(0).now.quotaPercent, 100.0 * 48 / (12 * 24));
        QCOMPARE(*upgraded.total.now.quotaPercent, 100.0 * 48 / (12 * 24));
    }

    void periods_data()
    {
        QTest::addColumn<QString>("since");
        QTest::addColumn<QString>("until");
        QTest::addColumn<QString>(
            "expected"); ///< The start in UTC and both lengths in hours, or part of the error.
        QTest::newRow("autumn") << "7d" << "2026-10-26" << "2026-10-18T22:00:00Z 169 168";
        QTest::newRow("after autumn") << "2026-10-26" << "2026-11-02" << "2026-10-25T23:00:00Z 168 169";
        QTest::newRow("spring") << "2026-03-29" << "2026-03-30" << "2026-03-28T23:00:00Z 23 24";
        QTest::newRow("hours") << "24h" << "2026-03-29 12:00" << "2026-03-28T10:00:00Z 24 24";
        QTest::newRow("two spans") << "14d" << "7d" << "2026-12-11T12:00:00Z 168 168";
        QTest::newRow("into the future")
            << "2026-12-25T10:00:00Z" << "2030-01-01" << "2026-12-25T10:00:00Z 2 2";
        QTest::newRow("skipped") << "2026-03-29T02:30" << "" << "clocks went forward";
        QTest::newRow("reversed") << "1d" << "2d" << "reversed";
        QTest::newRow("empty") << "2026-12-01" << "2026-12-01" << "is empty";
        QTest::newRow("future") << "2027-01-01" << "" << "in the future";
        QTest::newRow("no such day") << "2026-02-30" << "" << "--since cannot be read";
        QTest::newRow("words") << "7d" << "monday" << "--until cannot be read";
    }

    void periods()
    {
        QFETCH(QString, since);
        QFETCH(QString, until);
        QFETCH(QString, expected);
        const Result<Period> period =
            parsePeriod(since, until, *parseRfc3339("2026-12-25T12:00:00Z"), QTimeZone("Europe/Berlin"));
        VERIFY_CONTAINS(period ? u"%1 %2 %3"_s.arg(toRfc3339(period->range.from))
                                     .arg((period->range.to - period->range.from) / 1h)
                                     .arg((period->before.to - period->before.from) / 1h)
                               : period.error().message,
                        expected);
    }
};

BATCHSCOPE_TEST_MAIN(TestUsage)
#include "tst_usage.moc"
