#include "tests/fixtures/measuring.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/testing.h"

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
};

BATCHSCOPE_TEST_MAIN(BenchFleet)
#include "bench_fleet.moc"
