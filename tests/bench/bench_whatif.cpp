#include "models/monitor/forecaster.h"
#include "models/simulation/remedies.h"
#include "tests/fixtures/measuring.h"
#include "tests/fixtures/playedcluster.h"

#include <QRandomGenerator>

#include <ctime>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr int nodes = 2000;
constexpr int queues = 100;
constexpr int waitingJobs = 10'000;
constexpr int quota = nodes / 2 * 8 / queues; ///< Of each queue in each flavor.
const std::array<QString, 2> flavors{"h100", "a100"};

QString queueOf(int number)
{
    return u"team-%1"_s.arg(number % queues);
}

} // namespace

class BenchWhatIf : public QObject
{
    Q_OBJECT

    GpuJob nextJob(int queue, int pods, int gpus, int priority)
    {
        return {u"kind%1-%2"_s.arg(m_random.bounded(50)).arg(++m_jobs), queueOf(queue), pods, gpus, priority};
    }

    GpuJob nextWaiting(int queue)
    {
        const int pods = 1 + m_random.bounded(4);
        const int gpus = 1 << m_random.bounded(4);
        return nextJob(queue, pods, gpus, 100 * m_random.bounded(3));
    }

    PlayedCluster m_cluster;
    QRandomGenerator m_random{22};
    QList<GpuJob> m_running;
    Recollection m_past;
    int m_jobs = 0;

private slots:
    void initTestCase()
    {
        for (const QString &flavor : flavors)
            m_cluster.addGpuNodes(nodes / 2, flavor);
        for (int queue = 0; queue < queues; ++queue)
            m_cluster.addQueue(
                {queueOf(queue),
                 {{flavors[0], quota}, {flavors[1], quota}},
                 u"cohortName: cohort-%1, queueingStrategy: %2, preemption: {reclaimWithinCohort: Any, withinClusterQueue: LowerPriority}"_s
                     .arg(queue / 10)
                     .arg(queue % 10 == 0 ? "StrictFIFO" : "BestEffortFIFO")});
        // Large pods come first, so that the nodes fill without gaps.
        for (const int gpus : {8, 4, 2, 1}) {
            for (int job = 0; job < queues * 2 * (gpus == 8 ? 2 : 8 / gpus); ++job) {
                const GpuJob running = nextJob(job, 2, gpus, 200);
                QVERIFY(m_cluster.addRunning(running, systemNow() - 1min * m_random.bounded(120),
                                             flavors.at(size_t(job / queues % 2))));
                m_running.append(running);
            }
        }
        for (int job = 0; job < waitingJobs; ++job)
            m_cluster.addWaiting(nextWaiting(job));
        for (int run = 0; run < 50'000; ++run)
            m_past.runs.push_back({{"jobs.batch", "a", nextWaiting(run).name, queueOf(run)},
                                   1s * qint64(600 * std::pow(50, m_random.generateDouble()))});
        qInfo("%lld jobs run", m_running.size());
        QCOMPARE(m_cluster.after({}), QString());
    }

    void eachKindOfChange()
    {
        m_cluster.addJobPriority("urgent", 1000);
        const WhatIfChanges each{
            FinishJob{PlayedCluster::named(m_running.first().name)},
            gpuQuota("team-1", 10 * quota),
            SetPriority{PlayedCluster::named(m_running.first().name), -1},
            DrainNode{"node-0"},
            AddNodes{100, "node-1"},
            manifestOf({{"big", "team-2", 8, 8}}, "kueue.x-k8s.io/priority-class: urgent")};
        std::vector<WhatIfChanges> all{each};
        for (const WhatIfChange &change : each)
            all.push_back({change});
        for (const WhatIfChanges &changes : all) {
            QElapsedTimer timer;
            timer.start();
            const Result<WhatIfOutcome> outcome = m_cluster.play(changes);
            const double seconds = double(timer.elapsed()) / 1000;
            QVERIFY2(outcome.has_value(), outcome ? "" : qPrintable(outcome.error().message));
            const auto changed = std::ranges::count_if(outcome->jobs, &JobFate::changes);
            qInfo("%.2f s, %td jobs change: %s", seconds, changed,
                  qPrintable(asArguments(changes).join(' ')));
            expectAtMost("The seconds of a what-if", seconds, 1);
        }
    }

    /// Quota can help the last in line. The end of some of the idle jobs can also help the first.
    void theSmallestChangeThatHelps()
    {
        std::vector<Uid> idle;
        for (qsizetype job = 0; job < m_running.size(); job += 7)
            idle.push_back("a/" + m_running[job].name.toUtf8());
        GpuJob first = nextJob(1, 1, 8, 200);
        first.created = systemNow() - 48h;
        for (const auto &[job, expected] : {std::pair(nextJob(1, 1, 8, 0), 1), {first, 2}}) {
            m_cluster.addWaiting(job);
            QElapsedTimer timer;
            timer.start();
            const std::vector<Remedy> remedies =
                findRemedies(m_cluster.snapshot(), "a/" + job.name.toUtf8(), idle, systemNow());
            const double seconds = double(timer.elapsed()) / 1000;
            for (const Remedy &remedy : remedies)
                qInfo("%.2f s: %s", seconds, qPrintable(remedy.description));
            QCOMPARE(std::ssize(remedies), expected);
            expectAtMost("The seconds of a search", seconds, 5);
        }
    }

    /// The processor time is that of the whole process, so it includes the changes and the snapshot's copies.
    void forecastsWithOneChangeASecond()
    {
        Forecaster forecaster(
            m_cluster.snapshot(), [this]() -> const JobIndex & { return m_cluster.jobs().index(); },
            [this] { return m_cluster.input(); }, Pacing());
        forecaster.setPast([this](Timestamp) { return m_past; });
        const std::shared_ptr<const Forecasts> &forecasts = m_cluster.snapshot().forecasts;
        forecaster.refreshSoon();
        secondsUntil([&] { return forecasts != nullptr; });

        constexpr int changes = 180;
        const std::clock_t before = std::clock();
        const Timestamp begin = systemNow();
        Duration oldest{};
        for (int change = 0; change < changes; ++change) {
            m_cluster.addWaiting(nextWaiting(change));
            forecaster.refreshSoon();
            idleFor(1s);
            oldest = std::max(oldest, systemNow() - forecasts->madeAt + 1s);
        }
        const double percent =
            100 * double(std::clock() - before) / CLOCKS_PER_SEC / toSeconds(systemNow() - begin);
        qInfo("%.1f%% of a core; at most %.0f s old; %lld jobs have a forecast", percent, toSeconds(oldest),
              forecasts->starts.size());
        expectAtMost("Percent of a core", percent, 5);
        expectAtMost("The seconds of the oldest forecast", toSeconds(oldest), 30);
        expectAtMost("The waiting jobs without a forecast", double(waitingJobs - forecasts->starts.size()),
                     waitingJobs / 10.0);
    }
};

BATCHSCOPE_TEST_MAIN(BenchWhatIf)
#include "bench_whatif.moc"
