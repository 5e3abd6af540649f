#include "models/items/tablemodel.h"
#include "tests/fixtures/measuring.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/testing.h"
#include "widgets/kit/rowsview.h"

#include <QEventLoop>

#include <algorithm>

using namespace batchscope;
using namespace batchscope::test;

/// Kubernetes' largest size, from a simulated server in a process of its own.
class BenchScale : public QObject
{
    Q_OBJECT

    static constexpr double longestWorkMs = 50;
    static constexpr double longestArrangingMs = 100;

    /// Memory settles in the first two minutes, and after that varies by up to a twentieth.
    static void expectFlat(const std::vector<double> &megabytesByMinute)
    {
        constexpr size_t firstSettled = 2;
        if (megabytesByMinute.size() > firstSettled)
            expectAtMost("last memory in MB, against the third minute's and a tenth",
                         megabytesByMinute.back(), 1.1 * megabytesByMinute[firstSettled]);
    }

    static TableModel &rowsOf(const OpenWindow &ui) { return static_cast<RowsView *>(ui.table())->rows(); }

    /// From the action to the view's having its new rows.
    static double millisecondsFor(TableModel &rows, const std::function<void()> &action)
    {
        std::vector<double> runs;
        for (int i = 0; i < 5; ++i) {
            rows.setFilter({});
            rows.sort(-1, Qt::AscendingOrder);
            idleFor(400ms);
            QEventLoop loop;
            connect(&rows, &TableModel::refreshed, &loop, &QEventLoop::quit);
            QElapsedTimer timer;
            timer.start();
            action();
            loop.exec();
            runs.push_back(double(timer.nsecsElapsed()) / 1e6);
        }
        std::ranges::sort(runs);
        return runs[runs.size() / 2];
    }

    static void waitUntilLive(const OpenWindow &ui)
    {
        secondsUntil([&] { return ui.text("freshness").startsWith("Live"); });
    }

    /// Where the page has a table, it also shows the detail of a row.
    static void lookAround(const OpenWindow &ui)
    {
        idleFor(1500ms);
        RowsView *table = ui.visible<RowsView>() ? ui.table() : nullptr;
        if (table && table->rows().rowCount() > 0)
            table->choose(table->rows().key(table->rows().rowCount() / 2));
        idleFor(1s);
        if (table)
            table->choose({});
    }

    static void visitThePast(OpenWindow &ui)
    {
        ui.goTo("Overview");
        ui.press(Qt::Key_G);
        QTest::keyClicks(ui.visible("pastTime"), "20s");
        QTest::keyClick(ui.visible("pastTime"), Qt::Key_Return);
        secondsUntil([&] { return ui.text("freshness") == "From history" && ui.visible("headlines"); });
        idleFor(2s);
        ui.press(Qt::Key_F5, Qt::NoModifier);
    }

private slots:
    /// First, so that the process holds nothing else. SOAK_MINUTES shortens it.
    void aThousandChangesASecond()
    {
        const SimulatedCluster cluster(5000, 1000);
        OpenWindow ui(cluster.kubeconfigs(), windowOptions());
        StallMeter stalls;
        waitUntilLive(ui);
        idleFor(5s);
        const Stalls loading = stalls.take();
        qInfo("loaded: %.0f MB, peak %.0f", ownMegabytes(), ownMegabytes("VmHWM"));

        // The server makes a job each second, on the second, and names it after that time.
        ui.goTo("Jobs");
        TableModel &rows = rowsOf(ui);
        qint64 awaited = 0;
        std::vector<qint64> delays;
        connect(&rows, &TableModel::refreshed, this, [&] {
            for (; awaited > 0 && rows.rowOf("probe-" + QByteArray::number(awaited)) >= 0; ++awaited)
                delays.push_back(QDateTime::currentMSecsSinceEpoch() - awaited * 1000);
        });

        const int minutes =
            qEnvironmentVariableIsSet("SOAK_MINUTES") ? qEnvironmentVariableIntValue("SOAK_MINUTES") : 20;
        QMap<QString, Stalls> byPage{{"Loading", loading}};
        const double stolenBefore = stolenSeconds();
        std::vector<double> megabytes;
        QStringList memory;
        for (int minute = 0; minute < minutes; ++minute) {
            ui.goTo("Jobs");
            awaited = QDateTime::currentSecsSinceEpoch() + 1;
            std::vector<double> bySecond;
            for (int second = 0; second < 20; ++second) {
                idleFor(1s);
                bySecond.push_back(ownMegabytes());
            }
            megabytes.push_back(medianOf(bySecond));
            memory.append(QString::number(qRound(megabytes.back())));
            awaited = 0;
            byPage["Jobs"].add(stalls.take());
            for (const QString page :
                 {"Overview", "Jobs", "Queues", "Nodes", "Findings", "What if", "Failures", "Activity",
                  "Usage", "Integrations", "Metrics", "Boards", "Fleet", "Sources"}) {
                ui.goTo(page);
                lookAround(ui);
                byPage[page].add(stalls.take());
            }
            visitThePast(ui);
            byPage["The past"].add(stalls.take());
        }
        rows.disconnect(this);
        std::ranges::sort(delays);
        qInfo("MB on the Jobs page, in each minute: %s; peak %.0f", qPrintable(memory.join(' ')),
              ownMegabytes("VmHWM"));
        qInfo("a change on screen, of %zu: median %lld ms, worst %lld ms, %td over 0.5 s", delays.size(),
              delays.at(delays.size() / 2), delays.back(),
              delays.end() - std::ranges::upper_bound(delays, 500));
        Stalls all;
        for (const auto &[page, onPage] : byPage.asKeyValueRange()) {
            qInfo("%s: %s", qPrintable(page), onPage.describe().constData());
            all.add(onPage);
        }
        qInfo("in all: %s", all.describe().constData());
        expectAtMost("the GUI thread's most work in one turn, in ms", all.mostWorkMs, longestWorkMs);
        expectAtMost("the share of its turns with over 16 ms of work",
                     double(all.longTurns) / double(all.busyTurns), 0.01);
        qInfo("the host withheld the cores for %.1f s", stolenSeconds() - stolenBefore);
        expectAtMost("usual memory in MB", medianOf(megabytes), 500);
        expectAtMost("peak memory in MB", ownMegabytes("VmHWM"), 500);
        expectFlat(megabytes);
        expectAtMost("ms until a new job is on screen", double(delays.back()), 500);
    }

    void filteringAndSorting()
    {
        const SimulatedCluster cluster(5000, 0);
        OpenWindow ui(cluster.kubeconfigs(), MonitorOptions());
        ui.goTo("Jobs");
        waitUntilLive(ui);
        TableModel &rows = rowsOf(ui);
        for (const QString words : {"job-4", "team-1 running", "nothing"}) {
            const double took = millisecondsFor(rows, [&] { rows.setFilter({words.split(' ')}); });
            qInfo("filter \"%s\": %.0f ms", qPrintable(words), took);
            expectAtMost("ms to filter by " + words, took, longestArrangingMs);
        }
        for (int column = 0; column < rows.columnCount(); ++column) {
            const QString title = rows.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
            const double took = millisecondsFor(rows, [&] { rows.sort(column, Qt::DescendingOrder); });
            qInfo("sort %d jobs by %s: %.0f ms", rows.rowCount(), qPrintable(title), took);
            expectAtMost("ms to sort by " + title, took, longestArrangingMs);
        }
    }

    void tenTimesTheObjects()
    {
        std::vector<Cost> costs;
        for (const int nodes : {500, 5000}) {
            const SimulatedCluster cluster(nodes, 0);
            const QStringList report{programPath(), "report",       "-o",
                                     "json",        "--kubeconfig", cluster.kubeconfigs().first()};
            std::array runs{costOf(report), costOf(report), costOf(report)};
            std::ranges::sort(runs, {}, &Cost::seconds);
            costs.push_back(runs[1]);
            qInfo("report on %d nodes: %.2f s, %.0f MB", nodes, runs[1].seconds, runs[1].megabytes);
        }
        qInfo("%.1f times the time, %.1f times the memory", costs[1].seconds / costs[0].seconds,
              costs[1].megabytes / costs[0].megabytes);
        expectAtMost("growth of the time", costs[1].seconds / costs[0].seconds, 11);
        expectAtMost("growth of the memory", costs[1].megabytes / costs[0].megabytes, 11);
    }
};

BATCHSCOPE_TEST_MAIN(BenchScale)
#include "bench_scale.moc"
