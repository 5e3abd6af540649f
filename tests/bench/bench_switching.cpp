#include "tests/fixtures/measuring.h"
#include "tests/fixtures/openwindow.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

class BenchSwitching : public QObject
{
    Q_OBJECT

private slots:
    /// One switch in five waits until the context is live. The others leave it while it loads.
    void twoThousandContextSwitches()
    {
        constexpr int contexts = 7;
        constexpr int perStretch = 200;
        const SimulatedCluster cluster(50, 10);
        OpenWindow ui(cluster.kubeconfigs(contexts), windowOptions());
        const QStringList pages{"Overview", "Jobs", "Queues", "Nodes"};
        QRandomGenerator random(24);
        std::vector<double> medians;
        for (int stretch = 0; stretch < 10; ++stretch) {
            std::vector<double> megabytes;
            for (int i = 0; i < perStretch; ++i) {
                const QString name = u"cluster-%1"_s.arg((stretch * perStretch + i + 1) % contexts);
                ui.switchTo(name);
                QCOMPARE(ui.session().label().name, name);
                if (i % 5 != 0) {
                    idleFor(1ms * random.bounded(100));
                    continue;
                }
                ui.goTo(pages.at(random.bounded(int(pages.size()))));
                secondsUntil([&] { return ui.text("freshness").startsWith("Live"); });
                megabytes.push_back(ownMegabytes());
            }
            medians.push_back(medianOf(megabytes));
            qInfo("up to switch %d: %.1f MB", (stretch + 1) * perStretch, medians.back());
        }
        expectAtMost("The last MB, against those of switches 200 to 400 and a twentieth", medians.back(),
                     1.05 * medians[1]);
    }
};

BATCHSCOPE_TEST_MAIN(BenchSwitching)
#include "bench_switching.moc"
