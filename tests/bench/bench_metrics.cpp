#include "models/history/historyfile.h"
#include "models/metrics/exposition.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/followed.h"
#include "widgets/charts/figures/imageexport.h"
#include "widgets/charts/figures/timefigure.h"

#include <QElapsedTimer>
#include <QRandomGenerator>

#include <cmath>

using namespace batchscope;
using namespace batchscope::test;

namespace {

double medianSeconds(int runs, const std::function<void()> &work)
{
    std::vector<double> times;
    for (int i = 0; i < runs; ++i) {
        QElapsedTimer timer;
        timer.start();
        work();
        times.push_back(double(timer.nsecsElapsed()) / 1e9);
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace

class BenchMetrics : public QObject
{
    Q_OBJECT

private slots:
    /// On the file that METRICS_PAGE names, else on a fresh API server's own page.
    void parsing()
    {
        const QString file = qEnvironmentVariable("METRICS_PAGE");
        const QByteArray page =
            file.isEmpty() ? ControlPlane().kubectl({"get", "--raw", "/metrics"}).toUtf8() : contentOf(file);
        const Exposition parsed = *Exposition::parse(page);
        QCOMPARE(parsed.badLines(), 0);
        QVERIFY(!parsed.samples().empty());
        const double megabytes = double(page.size()) / 1e6;
        const double parsing = medianSeconds(
            31, [&] { QCOMPARE(Exposition::parse(page)->samples().size(), parsed.samples().size()); });
        qsizetype labels = 0;
        const double decoding = medianSeconds(11, [&] {
            for (const Sample &sample : parsed.samples())
                labels += sample.labels().size();
        });
        qInfo("%.1f MB, %zu samples: %.0f MB/s; %.0f MB/s with every label also copied into a map", megabytes,
              parsed.samples().size(), megabytes / parsing, megabytes / (parsing + decoding));
    }

    void aThirtyDayChart()
    {
        constexpr int jobsPerDay = 10'000;
        const Timestamp now = systemNow();
        const QString path = pathInHome("month.sqlite");
        {
            HistoryFile file({path}, MonitorOptions().readHistoryLimits);
            file.claim(now);
            QRandomGenerator random(1);
            for (int day = 29; day >= 0; --day) {
                const Timestamp end = now - 24h * day;
                std::vector<ObjectEvent> events;
                events.reserve(size_t(2) * jobsPerDay);
                for (int i = 0; i < 2 * jobsPerDay; ++i) {
                    events.push_back({QByteArray::number(day * jobsPerDay + i / 2),
                                      "jobs",
                                      i % 2 == 0 ? "created" : "started",
                                      0,
                                      end - Duration(random.bounded(86'400'000)),
                                      "kind-" + QString::number(random.bounded(8)),
                                      "team-" + QString::number(random.bounded(25)),
                                      "job",
                                      "true",
                                      {},
                                      i % 2 == 0
                                          ? std::nullopt
                                          : std::optional(1s * qRound(std::exp(random.bounded(7.0))))});
                }
                QVERIFY(file.write({now, now, events, {recording("jobs", {end - 24h, end})}}));
            }
        }
        for (const TimeChart &chart : {activityCharts().at(0), activityCharts().at(4)}) {
            std::shared_ptr<const SeriesSet> data;
            const double seconds = medianSeconds(9, [&] {
                data = std::make_shared<const SeriesSet>(
                    *HistoryFile({path}, {}).query(chart.query, {now - 30 * 24h, now}, now));
                renderFigure(TimeFigure({}, chart, data), Theme::light());
            });
            QCOMPARE(data->series.size(), 8U);
            qInfo("%s, from opening the %lld MB file to the picture: %.0f ms", qPrintable(chart.id),
                  QFileInfo(path).size() / 1'000'000, seconds * 1000);
        }
    }
};

BATCHSCOPE_TEST_MAIN(BenchMetrics)
#include "bench_metrics.moc"
