#include "models/history/recorded.h"
#include "models/items/csv.h"
#include "models/items/tables.h"
#include "models/monitor/monitoroptions.h"
#include "tests/fixtures/allsaid.h"
#include "tests/fixtures/failingjobs.h"
#include "tests/fixtures/playedcluster.h"
#include "tests/fixtures/recordedcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

const Timestamp begin = floorTo(systemNow() - 6h, 1s);

/// A cluster in which jobs come, wait, run, fail and go, and nodes and quotas change.
class Story
{
public:
    explicit Story(quint32 seed) : m_random(seed)
    {
        cluster.addGpuNodes(3);
        for (const char *queue : {"main", "other"})
            setQuota(queue);
    }

    void step()
    {
        const QString name = "job-" + QString::number(++m_made);
        const GpuJob job{.name = name,
                         .queue = m_random.bounded(3) == 0   ? "other"
                                  : m_random.bounded(9) == 0 ? "missing"
                                                             : "main",
                         .pods = 1 + m_random.bounded(2),
                         .gpus = 1 << m_random.bounded(5),
                         .priority = m_random.bounded(3)};
        switch (m_random.bounded(9)) {
        case 0:
        case 1:
        case 2:
            cluster.addWaiting(job);
            m_jobs.append(name);
            break;
        case 3:
            if (job.queue != "missing" && cluster.addRunning(job))
                m_jobs.append(name);
            break;
        case 4:
        case 5:
            if (!m_jobs.isEmpty())
                cluster.remove(m_jobs.takeAt(m_random.bounded(int(m_jobs.size()))));
            break;
        case 6:
            setQuota(m_random.bounded(2) == 0 ? "main" : "other");
            break;
        case 7:
            cluster.addJob(name, {1, "GPU: " + QString::number(job.gpus) + ", cpu: 250m"});
            cluster.addPods(name, {1, "GPU: " + QString::number(job.gpus) + ", cpu: 250m"},
                            unschedulable("0/3 nodes are available"));
            break;
        default:
            cluster.addNode("spare", "GPU: 4", m_random.bounded(2) == 0 ? "unschedulable: true" : "");
            cluster.add("Job", jobThatIs("Failed", "b/" + name));
            cluster.add(
                "Pod", podOf("b/" + name, name + "-0", {.state = exited(137, "OOMKilled"), .node = "spare"}));
        }
    }

    PlayedCluster cluster;

private:
    void setQuota(const QString &queue)
    {
        cluster.addQueue(
            {queue,
             {{.nominal = 4 * (1 + m_random.bounded(4))}},
             m_random.bounded(2) == 0 ? "cohortName: all" : "cohortName: all, queueingStrategy: StrictFIFO"});
    }

    QRandomGenerator m_random;
    QStringList m_jobs;
    int m_made = 0;
};

qint64 bytesOfMoments()
{
    return Sqlite(Recording::place().path).number("SELECT total(length(changes)) FROM moments");
}

QStringList timelineOf(const QString &job, Timestamp until = Timestamp::max())
{
    QStringList lines;
    const PastJob past = recordedJobs(Recording::place(), {.namespaceName = "a", .name = job})->at(0);
    JobDetail detail;
    past.addStoryTo(detail, until);
    for (const JobDetail::Moment &moment : detail.timeline)
        lines.append(QString(moment.title + ' ' + moment.detail).trimmed());
    return lines;
}

/// The records are 15 s apart, and the first is 50 s before five minutes end.
AnalysisPtr lastMomentOfHotNodes(int records)
{
    constexpr int nodes = 201;
    Timestamp now = floorTo(systemNow() - 1h, 5min) - 50s;
    const Timestamp last = now + 15s * (records - 1);
    BuiltCluster cluster;
    for (int i = 0; i < nodes; ++i) {
        const QString name = "n" + QString::number(i);
        cluster.add("Node", object(name, "status: {allocatable: {cpu: 10, memory: 10Gi}}"));
        cluster.addSample(name, "9", "1Gi", systemNow() - now);
    }
    {
        const MonitorOptions options{.history = HistoryUse::Record, .clock = [&now] { return now; }};
        const ServerClock clock(options.clock);
        Recorder recorder(cluster.snapshot(), cluster.jobs(), options, Recording::owner(), clock, {});
        recorder.noteCluster();
        for (; now <= last; now += 15s)
            recordNow(recorder, cluster, now);
    }
    return *Recording::momentAt(last);
}

} // namespace

class TestMoments : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void eachMomentIsWhatWasSaidThen_data()
    {
        QTest::addColumn<quint32>("seed");
        for (quint32 seed = 1; seed <= 6; ++seed)
            QTest::addRow("seed %u", seed) << seed;
    }

    void eachMomentIsWhatWasSaidThen()
    {
        QFETCH(quint32, seed);
        Story story(seed);
        QRandomGenerator random(seed);
        Recording recording(story.cluster);
        std::map<Timestamp, QStringList> said;
        QList<Timestamp> inGaps;

        Timestamp now = begin;
        for (int round = 0; round < 70; ++round) {
            for (int changes = random.bounded(4); changes > 0; --changes)
                story.step();
            if (const int luck = random.bounded(12); luck < 2 && round > 0) {
                luck == 0 ? recording.restart() : recording.interrupt();
                inGaps.append(now + 1s);
            }
            // Pruning, which also merges the rows of moments, comes every ten minutes.
            now += 1s * (15 + random.bounded(200));
            said[now] = allSaidBy(*recording.recordAt(now));
        }

        for (const auto &[at, expected] : said) {
            const Result<AnalysisPtr> moment = Recording::momentAt(at);
            QCOMPARE(errorOf(moment), "(no error)");
            QCOMPARE(allSaidBy(**moment), expected);
        }
        QVERIFY(!inGaps.isEmpty());
        for (const Timestamp at : inGaps + QList{begin, now + 1s})
            VERIFY_CONTAINS(errorOf(Recording::momentAt(at)), "was not recorded");
    }

    void aTimeBetweenTwoRecordsShowsTheEarlier()
    {
        PlayedCluster cluster;
        cluster.addQueue({});
        Recording recording(cluster);
        recording.recordAt(begin);
        cluster.addWaiting({.name = "late"});
        recording.recordAt(begin + 15s);
        QCOMPARE((*Recording::momentAt(begin + 14s))->jobs.rows.size(), 0);
        QCOMPARE((*Recording::momentAt(begin + 15s))->jobs.rows.size(), 1);
    }

    void aFilterAndATeamLabelApplyToThePast()
    {
        Story story(3);
        for (int step = 0; step < 40; ++step)
            story.step();
        Recording(story.cluster).recordAt(begin);
        const AnalysisPtr moment = *Recording::momentAt(begin, {.namespaces = {"b"}, .teamLabel = "team"});
        QVERIFY(!moment->jobs.rows.empty());
        QCOMPARE(moment->jobTotals.total(), story.cluster.analyse({"b"})->jobTotals.total());
        QCOMPARE(moment->frameworks.rows.front().jobs, moment->jobTotals);
        QCOMPARE(moment->jobs.rows.front().team, QString());
    }

    void aMomentKeepsTheThresholdsOfItsTime()
    {
        PlayedCluster cluster;
        Recording(cluster).recordAt(begin);
        QCOMPARE((*Recording::momentAt(begin, {.load = {.idleFor = 1min}}))->settings.load.idleFor, 15min);
    }

    void theLastMomentOfALargeClusterHasItsLoad_data()
    {
        QTest::addColumn<int>("records");
        QTest::newRow("just after the start") << 2;
        QTest::newRow("just into the next five minutes") << 5;
    }

    void theLastMomentOfALargeClusterHasItsLoad()
    {
        QFETCH(const int, records);
        const AnalysisPtr moment = lastMomentOfHotNodes(records);
        QCOMPARE(moment->nodeTotals.sampled, 201);
        QCOMPARE(moment->findings.rows.size(), size_t(201));
        QCOMPARE(moment->findings.coverage, Coverage::All);
    }

    void withoutItsLoadAMomentsFindingsArePartial()
    {
        const AnalysisPtr moment = lastMomentOfHotNodes(1);
        QCOMPARE(moment->nodeTotals.sampled, 0);
        QCOMPARE(moment->findings.coverage, Coverage::Some);
    }

    void whatCouldNotBeReadStaysUnknown()
    {
        PlayedCluster cluster;
        cluster.addGpuNodes(1);
        cluster.withhold("nodes");
        Recording(cluster).recordAt(begin);
        const AnalysisPtr moment = *Recording::momentAt(begin);
        QCOMPARE(moment->nodes.coverage, Coverage::None);
        QCOMPARE(moment->source("nodes").state, SourceState::Forbidden);
    }

    void onlyChangesTakeRoom()
    {
        PlayedCluster cluster;
        cluster.addGpuNodes(20);
        cluster.addQueue({.flavors = {{.nominal = 100}}, .spec = "queueingStrategy: StrictFIFO"});
        QVERIFY(cluster.addRunning({.name = "holder", .pods = 12, .gpus = 8}));
        for (int job = 0; job < 400; ++job)
            cluster.addWaiting({.name = "job-" + QString::number(job), .gpus = 8});
        Recording recording(cluster);
        recording.recordAt(begin);
        const qint64 whole = bytesOfMoments();
        recording.recordAt(begin + 15s);
        QCOMPARE(bytesOfMoments(), whole);

        // This changes the position of every job that waits, and the quota that each says is left.
        cluster.remove("job-0");
        QVERIFY(cluster.addRunning({.name = "small"}));
        const AnalysisPtr changed = recording.recordAt(begin + 30s);
        QVERIFY2(bytesOfMoments() - whole < 1500, QByteArray::number(bytesOfMoments() - whole));
        QCOMPARE(allSaidBy(**Recording::momentAt(begin + 30s)), allSaidBy(*changed));
    }

    void aLongRecordingHasNoSeamAndLosesOnlyWhatIsTooOld()
    {
        Story story(5);
        Recording recording(story.cluster);
        const Timestamp first = begin - 35 * 24h;
        for (Timestamp now = first; now <= begin; now += 12h) {
            story.step();
            recording.recordAt(now);
        }
        QVERIFY(Sqlite(Recording::place().path).number("SELECT count(DISTINCT chain) FROM moments") > 5);
        for (Timestamp at = begin - 30 * 24h; at <= begin; at += 5h)
            QCOMPARE(errorOf(Recording::momentAt(at)), "(no error)");
        VERIFY_CONTAINS(errorOf(Recording::momentAt(begin - 31 * 24h)), "The first moment after it is");
        QVERIFY(Sqlite(Recording::place().path).number("SELECT min(chain) FROM moments") >
                first.time_since_epoch() / 1s);
    }

    void aDamagedRecordIsSaidToBe()
    {
        Story story(1);
        Recording(story.cluster).recordAt(begin);
        Sqlite(Recording::place().path).run("UPDATE moments SET changes = substr(changes, 1, 40)");
        VERIFY_CONTAINS(errorOf(Recording::momentAt(begin)), "damaged");
    }

    void aDeletedJobKeepsEachWaitAdmissionAndNode()
    {
        PlayedCluster cluster;
        cluster.addGpuNodes(1);
        Recording recording(cluster);
        const GpuJob job{.name = "train", .gpus = 8};
        cluster.addWaiting(job);
        recording.recordAt(begin);
        cluster.addQueue({});
        QVERIFY(cluster.addRunning({.name = "holder", .gpus = 4}));
        recording.recordAt(begin + 10min);
        recording.recordAt(begin + 40min);
        recording.restart();
        recording.recordAt(begin + 3h);
        cluster.remove("holder");
        QVERIFY(cluster.addRunning(job));
        recording.recordAt(begin + 3h + 10min);
        cluster.remove("train");
        recording.recordAt(begin + 4h);

        const QStringList timeline = timelineOf("train");
        QCOMPARE(timeline.size(), 4);
        QCOMPARE(timeline[0], "Waited: " + labelOf(ReasonCode::UnknownQueue) + " for at least 10 min");
        QCOMPARE(timeline[1], "Waited: " + labelOf(ReasonCode::InsufficientQuota) +
                                  " nvidia.com/gpu, for the 40 min that were recorded of the next 3 h");
        QCOMPARE(timeline[2], "Admitted");
        VERIFY_CONTAINS(timeline[3], "On a node");
    }

    void workloadsThatCannotBeReadAreNoLossOfQuota()
    {
        PlayedCluster cluster;
        cluster.addGpuNodes(1);
        cluster.addQueue({});
        QVERIFY(cluster.addRunning({.name = "train", .gpus = 8}));
        Recording recording(cluster);
        recording.recordAt(begin);
        cluster.withhold(kueue::info.entrySource, SourceState::Unavailable);
        auto &workloads = cluster.stateOf(kueue::info).entries;
        workloads.remove(workloads.records().keys().first());
        recording.recordAt(begin + 1min);
        cluster.remove("train");
        recording.recordAt(begin + 2min);

        const QStringList timeline = timelineOf("train");
        QVERIFY(!timeline.filter("On a node").isEmpty());
        QCOMPARE(timeline.filter("quota"), QStringList());
    }

    void whatHappenedInAGapIsNotDatedAtItsEnd()
    {
        PlayedCluster cluster;
        cluster.addGpuNodes(1);
        cluster.addQueue({.flavors = {{.nominal = 4}}});
        const GpuJob job{.name = "train", .gpus = 4, .created = begin - 5h};
        QVERIFY(cluster.addRunning({.name = "holder", .gpus = 4}));
        cluster.addWaiting(job);
        Recording recording(cluster);
        recording.recordAt(begin);
        recording.recordAt(begin + 10min);
        VERIFY_CONTAINS(timelineOf("train", begin + 10min).join('|'), "for at least 10 min");

        recording.restart();
        cluster.remove("holder");
        QVERIFY(cluster.addRunning(job));
        recording.recordAt(begin + 3h);
        VERIFY_CONTAINS(timelineOf("train").join('|'), "Admitted first seen then");
        const PastJob early = recordedJobs(Recording::place(), {.namespaceName = "a", .name = "train"})
                                  ->at(0)
                                  .asAt(begin + 5min);
        for (const JobDetail::Moment &moment : early.toDetail().timeline)
            QVERIFY2(moment.at <= begin + 5min && moment.until <= begin + 5min, qPrintable(moment.title));
    }

    void aStoryTellsPreemptionsAndStaysSmall()
    {
        using Role = QueueMember::Role;
        JobStory story;
        for (qint64 round = 0; round < 300; ++round) {
            story.add({.seconds = 120 * round,
                       .state = JobState::Running,
                       .role = Role::Holds,
                       .nodes = {"n" + QString::number(round)}});
            story.add(
                {120 * round + 60, JobState::Queued, ReasonCode::InsufficientQuota, {}, Role::Preempted});
        }
        QCOMPARE(story.steps.size(), 100);
        QStringList titles;
        for (const JobDetail::Moment &moment :
             unpack<JobStory>(pack(story)).tell({{}, Timestamp(10h)}, [](TimeRange span) {
                 return span.to - span.from;
             }))
            titles.append(moment.title);
        QCOMPARE(titles.mid(0, 4),
                 (QStringList{"On a node", "Preempted", "Waited: " + labelOf(ReasonCode::InsufficientQuota),
                              "Admitted"}));
        QCOMPARE(titles.count("Steps left out"), 1);
    }

    void amountsAreStoredExactly()
    {
        for (const char *text : {"0", "1n", "-250m", "1.5", "8Ei", "123456789012345678n", "7Ti"}) {
            const std::optional<Quantity> amount = Quantity::parse(text);
            QVERIFY2(amount && unpack<Loan>(pack(Loan{*amount})).amount == amount, text);
        }
    }

    void aZeroIsNotTakenForUnknownOrForADefault()
    {
        const auto node = unpack<NodeRow>(pack(NodeRow{.ready = false, .takesPods = false, .cpu = {0}}));
        QVERIFY(node.ready == false && !node.takesPods && node.cpu.allocatable == 0 &&
                !node.memory.allocatable);
        QVERIFY(fingerprintOf(NodeRow{.ready = false}) != fingerprintOf(NodeRow()));
    }
};

BATCHSCOPE_TEST_MAIN(TestMoments)
#include "tst_moments.moc"
