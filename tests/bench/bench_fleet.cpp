#include "models/session/contexthistory.h"
#include "models/session/periodreports.h"
#include "tests/fixtures/measuring.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/testing.h"

#include <ctime>

using namespace batchscope;
using namespace batchscope::test;

class BenchFleet : public QObject
{
    Q_OBJECT

private slots:
    void fiftyContexts()
    {
        const SimulatedCluster cluster(200, 0);
        OpenWindow ui(cluster.kubeconfigs(50), {.history = HistoryUse::Record});
        ui.goTo("Fleet");
        StallMeter stalls;
        const double first = secondsUntil([&] { return ui.text("count").endsWith("50 of 50 clusters"); });
        qInfo("%s after %.1f s: %.0f MB", qPrintable(ui.text("count")), first, ownMegabytes());
        idleFor(130s);
        qInfo("after two more rounds: %.0f MB, peak %.0f; %s", ownMegabytes(), ownMegabytes("VmHWM"),
              stalls.take().describe().constData());
        expectAtMost("peak memory in MB", ownMegabytes("VmHWM"), 600);
    }

    void fiftyContextsChosenForRecording()
    {
        resetHome();
        const SimulatedCluster cluster(200, 0);
        for (int i = 0; i < 50; ++i)
            QVERIFY(Settings().changeContext(
                u"cluster-%1"_s.arg(i), [](ContextSettings &settings) { settings.keepsRecording = true; }));
        OpenWindow ui(cluster.kubeconfigs(50), {.history = HistoryUse::Record, .yields = true});
        const auto recorded = [&] {
            return std::ranges::count_if(ui.session().directory().contexts, isBeingRecorded);
        };
        idleFor(60s);
        const std::clock_t start = std::clock();
        idleFor(60s);
        qInfo("%td are recorded: %.0f MB, and %.1f%% of a core", recorded(), ownMegabytes(),
              double(std::clock() - start) / CLOCKS_PER_SEC / 60 * 100);
        ui.goTo("Fleet");
        secondsUntil([&] { return ui.text("count").endsWith("50 of 50 clusters"); });
        idleFor(130s);
        qInfo("after three rounds of the Fleet page: %.0f MB, peak %.0f", ownMegabytes(),
              ownMegabytes("VmHWM"));
        QVERIFY(recorded() > 1);
        expectAtMost("peak memory in MB", ownMegabytes("VmHWM"), 600);
    }
};

BATCHSCOPE_TEST_MAIN(BenchFleet)
#include "bench_fleet.moc"
