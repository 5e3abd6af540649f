#include "tests/bench/backlogcluster.h"
#include "tests/bench/downloads.h"
#include "tests/fixtures/measuring.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/serving.h"
#include "widgets/charts/figureview.h"

#include <unistd.h>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Of all its threads, in user and in kernel mode.
double processorSecondsOf(qint64 process)
{
    const QStringList fields =
        QString(contentOf(u"/proc/%1/stat"_s.arg(process))).section(") ", -1).split(' ');
    return (fields.at(11).toDouble() + fields.at(12).toDouble()) / double(sysconf(_SC_CLK_TCK));
}

bool isOverviewFull(const OpenWindow &ui)
{
    const QList<FigureView *> views{
        ui.visible<FigureView>("node-load"), ui.visible<FigureView>("jobs-per-framework"),
        ui.visible<FigureView>("integrations"), ui.visible<FigureView>("headlines")};
    return std::ranges::all_of(views, [](const FigureView *view) { return view && view->isDrawn(); }) &&
           views[0]->hitAreas().size() == BacklogCluster::nodes &&
           views[1]->accessibleDescription().contains("30,000 jobs") && ui.visible("attention");
}

} // namespace

class BenchBacklog : public QObject
{
    Q_OBJECT

    static constexpr int changesPerRow = 120;

    QString config() const { return m_cluster.kubeconfigOf("admin"); }

    /// Makes one change a second, and returns the percent of a core that the process took meanwhile.
    double percentOfCoreOverChanges(qint64 process, const std::function<void(int)> &afterEach)
    {
        const double before = processorSecondsOf(process);
        QElapsedTimer timer;
        timer.start();
        for (int change = 0; change < changesPerRow; ++change) {
            m_cluster.change(m_changes++);
            afterEach(change);
            idleFor(std::max((change + 1) * 1s - Duration(timer.elapsed()), 0ms));
        }
        return 100 * (processorSecondsOf(process) - before) / (double(timer.elapsed()) / 1000);
    }

    int queuedJobs() const { return BacklogCluster::waitingJobs - (m_changes + 2) / 3; }

    BacklogCluster m_cluster;
    int m_changes = 0;
    std::optional<double> m_downloadSeconds;

private slots:
    void initTestCase()
    {
        const QStringList report{"report", "-o", "json", "--timeout", "300s", "--kubeconfig", config()};
        // Until the server's watch cache is filled.
        costOf(QStringList{programPath()} + report);
        idleFor(30s);

        const QJsonArray jobs = runBatchscope(report).cluster()["jobs"].toArray();
        QMap<QString, int> seen;
        for (const QJsonValue job : jobs) {
            ++seen[job["waiting"]["reasons"][0]["code"].toString()];
            seen["forecast"] += job["waiting"]["forecast"].isObject() ? 1 : 0;
            seen["failed"] += job["failure"].isObject() ? 1 : 0;
            seen["GPUs"] += job["gpuShare"].toInt();
        }
        qInfo() << seen;
        QCOMPARE(jobs.size(), BacklogCluster::releasedJobs + BacklogCluster::waitingJobs);
        QVERIFY(seen["insufficient-quota"] > BacklogCluster::waitingJobs / 2);
        QVERIFY(seen["forecast"] > 0);
        QCOMPARE(seen["failed"], 200);
        QCOMPARE(seen["GPUs"], 10'000);
    }

    void reportBesideItsDownloads()
    {
        const ReportTimes times = reportBesideDownload(m_cluster, BacklogCluster::lists(), 7);
        m_downloadSeconds = times.downloadSeconds;
        expectAtMost("The report's time over that of the download",
                     times.reportSeconds / times.downloadSeconds, 1.25);
        expectAtMost("The report's megabytes", times.megabytes, 300);
    }

    void serveWithOneChangeASecond()
    {
        // The fixture's interval is a test's, so the default one is given in its place.
        Serving serving({"--kubeconfig", config(), "--interval", u"%1s"_s.arg(Pacing().recordEvery / 1s)});
        const auto isUpToDate = [&] {
            return serving.valueOf("batchscope_jobs", {{"state", "queued"}}) == queuedJobs();
        };
        secondsUntil(isUpToDate);
        idleFor(30s);
        const double percent = percentOfCoreOverChanges(serving.daemon().processId(), [&](int change) {
            // As often as Prometheus would.
            if (change % 15 == 0)
                download(serving.url());
        });
        qInfo("serve: %.1f%% of a core; it was up to date %.1f s later", percent, secondsUntil(isUpToDate));
        expectAtMost("Percent of a core", percent, 5);
    }

    /// This process also serves the node metrics, which is counted against the window.
    void theWindowWithOneChangeASecond()
    {
        const OpenWindow ui(QStringList{config()}, windowOptions());
        secondsUntil([&] { return ui.text("freshness").startsWith("Live"); });
        idleFor(30s);
        int analyses = 0;
        connect(&ui.session(), &Session::analysisChanged, this, [&] { ++analyses; });
        const double percent = percentOfCoreOverChanges(getpid(), [](int) {});
        qInfo("the window: %.1f%% of a core, for %d analyses; %.0f MB", percent, analyses, ownMegabytes());
        ui.session().disconnect(this);
        expectAtMost("Percent of a core", percent, 10);
        // A window could meet its share of a core by showing fewer changes.
        QVERIFY(analyses >= changesPerRow);
    }

    /// The row before it has recorded the cluster.
    void theWindowOpensOnItsHistory()
    {
        const double starting = costOf({programPath(), "--version"}).seconds;
        std::vector<double> runs;
        for (int run = 0; run < 5; ++run) {
            // The window before this one is still being freed on other threads.
            idleFor(3s);
            QElapsedTimer timer;
            timer.start();
            const OpenWindow ui(QStringList{config()}, windowOptions());
            secondsUntil([&] { return isOverviewFull(ui); });
            runs.push_back(starting + double(timer.elapsed()) / 1000);
            qInfo("a full Overview after %.2f s, with \"%s\" on top", runs.back(),
                  qPrintable(ui.text("freshness")));
            secondsUntil([&] { return ui.text("freshness").startsWith("Live"); });
            qInfo("live after %.1f s", double(timer.elapsed()) / 1000);
        }
        expectAtMost("Seconds until the Overview is full", medianOf(runs), 1);
        QVERIFY2(m_downloadSeconds, "The row of the report has not measured the download.");
        expectAtMost("That time over the download's", medianOf(runs) / m_downloadSeconds.value_or(0), 0.2);
    }
};

BATCHSCOPE_TEST_MAIN(BenchBacklog)
#include "bench_backlog.moc"
