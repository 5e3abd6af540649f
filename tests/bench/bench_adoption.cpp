#include "models/session/periodreports.h"
#include "tests/fixtures/madefleet.h"
#include "tests/fixtures/measuring.h"
#include "widgets/charts/figures/adoptionfigure.h"
#include "widgets/charts/figures/imageexport.h"

using namespace batchscope;
using namespace batchscope::test;

class BenchAdoption : public QObject
{
    Q_OBJECT

private slots:
    void twoYearsOfThirtyClusters()
    {
        const QStringList files = writeFleetHistory(30, 10, systemNow());
        qputenv("KUBECONFIG", files.join(':').toUtf8());
        for (const QStringList &command : {QStringList{"integrations", "-o", "json"},
                                           {"export", "adoption", "--file", pathInHome("adoption.png")}}) {
            std::vector<double> seconds(5);
            std::ranges::generate(seconds, [&] {
                return costOf(QStringList{programPath()} + command +
                              QStringList{"--all-contexts", "--since", "730d"})
                    .seconds;
            });
            std::ranges::sort(seconds);
            qInfo("%s: median %.2f s, slowest %.2f s", qPrintable(command.first()), seconds[2],
                  seconds.back());
            expectAtMost(command.first() + " in seconds", seconds[2], 1);
        }

        const Workspace workspace{{files}};
        QElapsedTimer timer;
        timer.start();
        const AdoptionPtr adoption = adoptionOf(workspace, workspace.loadDirectory().contexts,
                                                *parsePeriod("730d", {}, systemNow()), {}, systemNow());
        renderFigure(AdoptionFigure(adoption, AdoptionFigure::Of::Period), Theme::light());
        qInfo("read and drawn, as the window does: %lld ms, of %lld jobs", timer.elapsed(),
              adoption->total.jobs->total());
        expectAtMost("the window's work in ms", double(timer.elapsed()), 1000);
    }
};

BATCHSCOPE_TEST_MAIN(BenchAdoption)
#include "bench_adoption.moc"
