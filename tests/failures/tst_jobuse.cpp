#include "models/analysis/usewording.h"
#include "models/history/database.h"
#include "models/nodes/gpureadings.h"
#include "models/nodes/jobsamples.h"
#include "tests/fixtures/builtcluster.h"
#include "tests/fixtures/failingjobs.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr double gibibyte = 1 << 30;

/// A job of two pods, each with 4 cores, 64 GiB and 8 GPUs, that started an hour ago.
class WatchedJob : public BuiltCluster
{
public:
    WatchedJob()
    {
        add("Job", jobThatIs({}, "a/job"));
        for (const char *node : {"n0", "n1"})
            add("Pod", podOf("a/job", node, {.state = runningFor(60), .node = node}));
        m_now = *snapshot().pods.records().value("a/n0")->started;
    }

    /// GPU 2 of n1 has the utilization `odd`.
    void watch(int minutes, LoadWindow::Load first, LoadWindow::Load second, double utilization = 90,
               double odd = 90)
    {
        for (int minute = 0; minute < minutes; ++minute) {
            m_now += 1min;
            GpuSamples readings;
            for (int i = 0; i < 16; ++i) {
                const QString node = i < 8 ? "n0" : "n1";
                const Labels labels{{"gpu", QString::number(i % 8)},
                                    {"UUID", QString::number(i)},
                                    {"namespace", "a"},
                                    {"pod", node}};
                readings.add(node, "DCGM_FI_DEV_GPU_UTIL", labels, i == 10 ? odd : utilization, m_now);
                readings.add(node, "DCGM_FI_DEV_FB_USED", labels, 200, m_now);
                readings.add(node, "DCGM_FI_DEV_FB_FREE", labels, 800, m_now);
            }
            takeGpuReadings(snapshot(), JobIndex(snapshot()), readings.take());
            sampleJobs(snapshot(), JobIndex(snapshot()), {{{"a/n0", first}, {"a/n1", second}}}, m_now, 1min);
        }
    }

    void skip(Duration time) { m_now += time; }
    const JobUse &use() { return *snapshot().memory.uses.value("a/job"); }
    QString advice(JobState state = JobState::Succeeded)
    {
        return adviceOnRequests(use(), state, m_now).join(' ');
    }

private:
    Timestamp m_now;
};

constexpr LoadWindow::Load busy{3.6, 60 * gibibyte};
constexpr LoadWindow::Load light{0.4, 8 * gibibyte};

} // namespace

class TestJobUse : public QObject
{
    Q_OBJECT

private slots:
    void aJobThatUsedFarLessIsToldWhatToRequest()
    {
        WatchedJob job;
        job.watch(60, light, {0.8, 16 * gibibyte}, 10, 10);
        QCOMPARE(linesOf(job.use()).at(2).summary, "19% of 128 GiB on average, and at most 25% in any pod");
        VERIFY_CONTAINS(job.advice(), "above 25% of the memory that it requested. Next time, try 35% of that "
                                      "request: 44.8 GiB in all, instead of 128 GiB.");
        VERIFY_CONTAINS(job.advice(), "Try 5 GPUs instead of 16.");
        QCOMPARE(job.advice(JobState::Failed), "");
    }

    void oneBusyPodOrOneSpikeOrAGapForbidsAdvice()
    {
        WatchedJob uneven;
        uneven.watch(60, light, busy);
        QCOMPARE(uneven.advice(), "");

        WatchedJob spiky;
        spiky.watch(30, light, light);
        spiky.watch(1, busy, light);
        spiky.watch(29, light, light);
        QCOMPARE(spiky.advice(), "");

        WatchedJob unwatched;
        unwatched.skip(40min);
        unwatched.watch(20, light, light);
        QCOMPARE(unwatched.advice(), "");
        QVERIFY(std::isnan(unwatched.use().cpu.means[0]));
    }

    void onlyALastingLagIsPointedOut()
    {
        WatchedJob job;
        job.watch(3, busy, busy, 90, 30);
        job.watch(10, busy, busy, 90, 75);
        job.watch(10, busy, busy, 20, 2);
        QCOMPARE(describeLag(job.use(), JobState::Running), "");
        job.watch(11, busy, busy, 90, 30);
        QCOMPARE(describeLag(job.use(), JobState::Running),
                 "GPU 2 of n1 lags behind. It has been 30% busy for 10 min, and the job's other GPUs 90%.");
        job.watch(1, busy, busy);
        VERIFY_CONTAINS(describeLag(job.use(), JobState::Running), "lagged behind");
    }

    void aLifeOfAnyLengthFitsItsSlotsAndSurvivesHistory()
    {
        QRandomGenerator random(20);
        const std::unique_ptr<HistoryDatabase> database = *HistoryDatabase::open({});
        const Timestamp start = floorTo(systemNow() - 400h, 1s);
        for (int round = 0; round < 20; ++round) {
            JobUse use{.life = {start, start}};
            const int minutes = 1 + random.bounded(20'000);
            for (int minute = 1; minute <= minutes; ++minute)
                use.add(start + 1min * minute, {.cpu = {{2 + random.bounded(2.0), 8, 0.5}}}, 1min);
            QVERIFY(use.slotsInUse() <= ResourceUse::slotCount);
            QVERIFY(use.cpu.sampledSlots() + 1 >= use.slotsInUse());
            QVERIFY(use.cpu.mean() > 2 && use.cpu.mean() < 4);

            const Uid uid = QByteArray::number(round);
            UsageRows rows{.jobs = {{.uid = uid}}};
            rows.outcomes.uses.emplace_back(uid, std::make_shared<const JobUse>(use));
            QVERIFY(database->write({}, {}, {}, systemNow(), rows));
            const JobUse stored = *database->jobs({uid})->at(0).use;
            QCOMPARE(stored.cpu.sampledSlots(), use.cpu.sampledSlots());
            QVERIFY(std::abs(*stored.cpu.mean() - *use.cpu.mean()) < 0.02);
            QVERIFY(!stored.memory.mean());
        }
    }
};

BATCHSCOPE_TEST_MAIN(TestJobUse)
#include "tst_jobuse.moc"
