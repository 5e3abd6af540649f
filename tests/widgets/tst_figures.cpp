#include "models/simulation/forecasting.h"
#include "tests/fixtures/playedcluster.h"
#include "tests/widgets/givencharts.h"
#include "widgets/charts/figures/imageexport.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/charts/figures/nodebarsfigure.h"
#include "widgets/charts/figures/nodeloadfigure.h"
#include "widgets/charts/figures/queuetimelinefigure.h"
#include "widgets/charts/figures/tilelayout.h"
#include "widgets/charts/figures/timefigure.h"

#include <QPainter>

using namespace batchscope;
using namespace batchscope::test;

namespace {

struct Drawing {
    QImage image{600, 300, QImage::Format_RGB32};
    std::vector<HitArea> areas;

    Drawing(const Figure &figure)
    {
        image.fill(Theme::light().card);
        QPainter painter(&image);
        Canvas canvas(painter, Theme::light());
        figure.draw(canvas, image.rect());
        areas = canvas.takeHitAreas();
    }

    /// Off centre, where no text is.
    QColor colourOf(const HitArea &area) const
    {
        return image.pixelColor(int(area.rect.left()) + 4, int(area.rect.center().y()));
    }
};

} // namespace

class TestFigures : public QObject
{
    Q_OBJECT

private slots:
    void queuesOfOneNameHaveABarEach()
    {
        BuiltCluster cluster;
        for (const char *name : {"a/one", "a/two", "b/one"})
            cluster.add("Job",
                        object(name, "spec: {suspend: true}", "labels: {kueue.x-k8s.io/queue-name: main}"));
        const AnalysisPtr analysis = cluster.analyse();
        const Drawing drawing(JobsFigure(analysis->jobSums(), {.grouping = JobsView::Grouping::Queue}));
        QSet<QString> bars;
        for (const HitArea &area : drawing.areas)
            bars.insert(area.explain().section('\n', 0, 0));
        QCOMPARE(bars, (QSet<QString>{"a/main: 2", "b/main: 1"}));
    }

    void aTimelineHasHoldersByTheirEndAndThenWaitersByTheirStart()
    {
        const Timestamp now = std::chrono::floor<std::chrono::seconds>(systemNow());
        PlayedCluster cluster;
        cluster.addGpuNodes(1);
        cluster.addQueue({});
        cluster.addRunning({"endless", "main", 4}, now);
        cluster.addRunning({.name = "short", .pods = 4, .jobSpec = "activeDeadlineSeconds: 3600"}, now);
        cluster.addWaiting({"wide", "main", 8});
        cluster.addWaiting({"narrow", "main", 4});
        const auto timeline = [&] {
            return QueueTimelineFigure(cluster.analyse()->queueMembers.list(), now);
        };
        QVERIFY(Drawing(timeline()).areas.empty());

        cluster.snapshot().forecasts =
            std::make_shared<const Forecasts>(forecast(JobIndex(cluster.snapshot()), {}, now));
        const std::vector<ForecastWait> longest = cluster.analyse()->longestWaits;
        QCOMPARE(longest.size(), 1);
        QCOMPARE(longest.front().job->name, "narrow");
        const QueueTimelineFigure figure = timeline();
        const Drawing drawing(figure);
        QCOMPARE(drawing.areas.size(), 4);
        QCOMPARE(drawing.areas.at(0).explain(), "a/short. It is likely to end in 60 min.");
        QCOMPARE(drawing.areas.at(1).explain(), "a/endless. Nothing tells when it ends.");
        VERIFY_CONTAINS(drawing.areas.at(2).explain(),
                        "a/narrow. If the jobs before it run to their time limits, it starts in 60 min.");
        QCOMPARE(drawing.areas.at(3).explain(), "a/wide. There is no forecast of its start.");
    }

    void barsAreWhereTheirLabelsAndClicksAre()
    {
        BuiltCluster cluster;
        for (int i = 0; i < 6; ++i)
            cluster.add("TFJob",
                        object("a/tf" + QString::number(i), conditions({i < 4 ? "Running" : "Failed"})));
        cluster.add("Job", object("a/job", conditions({"Complete"})));
        const AnalysisPtr analysis = cluster.analyse();
        const Drawing drawing(JobsFigure(analysis->jobSums()));

        QStringList segments;
        const double perJob = drawing.areas.at(0).rect.width() / 4;
        for (const HitArea &area : drawing.areas) {
            if (!area.drilldown->state)
                continue;
            QCOMPARE(drawing.colourOf(area), Theme::light().colour(*area.drilldown->state));
            segments.append(u"%1 %2 %3"_s.arg(area.drilldown->framework, keyOf(*area.drilldown->state))
                                .arg(area.rect.width() / perJob));
        }
        QCOMPARE(segments, (QStringList{"TFJob running 4", "TFJob failed 2", "Job succeeded 1"}));
        QCOMPARE(drawing.areas.at(0).explain(), "TFJob: 6\n4 running\n2 failed");
    }

    void finishedJobsHaveNoGpus()
    {
        BuiltCluster cluster;
        for (const char *state : {"Suspended", "Complete", "Failed"})
            cluster.add("Job", object(u"a/"_s + state, "spec: {template: {" + podSpec("nvidia.com/gpu: 4") +
                                                           "}}, " + conditions({state})));
        const Drawing drawing(
            JobsFigure(cluster.analyse()->jobSums(), {JobsView::Grouping::Namespace, true}));
        QCOMPARE(drawing.areas.at(0).explain().section('\n', 0, 0), "a: 4");
    }

    void theOthersDoNotSetTheScale()
    {
        BuiltCluster cluster;
        for (int i = 0; i < 100; ++i)
            cluster.add("Job", object(u"team-%1/job"_s.arg(i), conditions({"Complete"})));
        const Drawing drawing(JobsFigure(cluster.analyse()->jobSums(), {JobsView::Grouping::Namespace}));
        QVERIFY(drawing.areas.at(0).rect.width() > 400);
        VERIFY_CONTAINS(drawing.areas.back().explain(), "others");
    }

    void aNameKeepsItsColourAmongAnyOthers()
    {
        const auto colourOfTheLargest = [](const QStringList &names) {
            const TimeGrid grid{{Timestamp(), Timestamp(1min)}, Timestamp(), 1min, 1};
            SeriesSet set{grid, {}, {60}};
            for (const QString &name : names)
                set.series.push_back({{{"job_namespace", name}}, {name == "interns" ? 99.0 : 0.0}});
            const TimeChart chart = activityCharts({.groupBy = "job_namespace"}).front();
            return Drawing(TimeFigure({}, chart, std::make_shared<SeriesSet>(set)))
                .image.pixelColor(300, 150);
        };
        const QColor first = colourOfTheLargest({"vision", "speech", "interns"});
        QVERIFY(first != Theme::light().card);
        QCOMPARE(colourOfTheLargest({"interns"}), first);
        QCOMPARE(colourOfTheLargest({"labelling", "interns", "vision"}), first);
    }

    void idleUnknownAndHotNodesLookDifferent()
    {
        BuiltCluster cluster;
        for (const char *name : {"hot", "idle", "unknown"})
            cluster.add("Node",
                        object(name, "status: {allocatable: {cpu: 10, memory: 1Gi, nvidia.com/gpu: 1}}"));
        cluster.addSample("hot", "9", "0");
        cluster.addSample("idle", "0", "0");
        cluster.add("Pod", object("a/pod", podSpec("nvidia.com/gpu: 1", "nodeName: hot")));
        const AnalysisPtr analysis = cluster.analyse();

        const Drawing cpu(NodeLoadFigure(analysis->nodeSurvey()));
        QCOMPARE(cpu.colourOf(cpu.areas.at(0)), Theme::light().warning);
        QCOMPARE(cpu.colourOf(cpu.areas.at(1)), Theme::light().scale(0));
        QCOMPARE(cpu.colourOf(cpu.areas.at(2)), Theme::light().card);
        const Drawing gpu(NodeLoadFigure(analysis->nodeSurvey(), {Measure::GpusHeld}));
        QCOMPARE(gpu.colourOf(gpu.areas.at(0)), Theme::light().scale(1));
    }

    void aVirtualNodesLimitsAreNotDrawnAsCapacity()
    {
        BuiltCluster cluster;
        cluster.add("Node", object("real", "status: {allocatable: {cpu: 10, memory: 1Gi}}"));
        cluster.add("Node", object("cloud", "status: {allocatable: {cpu: 10000, memory: 4Ti}}",
                                   "labels: {type: virtual-kubelet}"));
        cluster.addSample("real", "5", "0");
        const AnalysisPtr analysis = cluster.analyse();

        QCOMPARE(Drawing(NodeLoadFigure(analysis->nodeSurvey())).areas.size(), 1);
        const Drawing bars(NodeBarsFigure(analysis->nodeSurvey()));
        QCOMPARE(bars.areas.size(), 1);
        QCOMPARE(bars.areas.at(0).explain(), "real\n5 used, 0 requested, of 10 allocatable");
    }

    void everyTileFitsWithoutOverlap_data()
    {
        QTest::addColumn<int>("groups");
        QTest::addColumn<int>("each");
        QTest::newRow("3 nodes") << 1 << 3;
        QTest::newRow("5,000 nodes") << 4 << 1250;
        QTest::newRow("300 pools") << 300 << 2;
    }

    void everyTileFitsWithoutOverlap()
    {
        QFETCH(int, groups);
        QFETCH(int, each);
        const QRectF area(10, 10, 560, 180);
        std::vector<QRectF> tiles;
        for (const TileLayout::Group &group :
             TileLayout::fit(std::vector(size_t(groups), size_t(each)), area).groups)
            tiles.insert(tiles.end(), group.tiles.begin(), group.tiles.end());
        QCOMPARE(int(tiles.size()), groups * each);
        for (size_t i = 0; i < tiles.size(); i += 1 + tiles.size() / 100) {
            QVERIFY(area.contains(tiles[i]) && tiles[i].width() >= 2);
            QCOMPARE(
                std::ranges::count_if(tiles, [&](const QRectF &other) { return other.intersects(tiles[i]); }),
                1);
        }
    }

    void subtitlesOwnUpToPartialAndStaleData()
    {
        BuiltCluster cluster;
        QCOMPARE(JobsFigure(cluster.analyse()->jobSums()).subtitle(), "0 jobs in the cluster now, by state");
        cluster.narrow("jobs.batch", {"a"});
        QVERIFY(JobsFigure(cluster.analyse()->jobSums()).subtitle().startsWith("Partial"));
        cluster.withhold(sources::pods, SourceState::Stale);
        QVERIFY(JobsFigure(cluster.analyse()->jobSums()).subtitle().startsWith("Stale"));
    }

    void anExportHasItsSizeAndSaysWhatItShows()
    {
        Analysis analysis = *BuiltCluster().analyse({"vision"});
        analysis.context = {"<b>prod</b>", true};
        GivenCharts source(std::make_shared<const Analysis>(analysis));
        for (const Chart &chart : allCharts()) {
            const FigurePtr figure = chart.load(source).result();
            QCOMPARE(figure->id(), chart.id);
            for (const QSize size : {QSize(200, 200), QSize(3000, 200), defaultExportSize}) {
                const QImage image = renderFigure(*figure, Theme::dark(), size);
                QCOMPARE(image.size(), size);
                VERIFY_CONTAINS(image.text("Description"), "Demo data · <b>prod</b> · ");
                QCOMPARE(image.text("Description").contains("Namespace vision"),
                         figure->followsNamespaceFilter());
            }
        }
    }
};

BATCHSCOPE_TEST_MAIN(TestFigures)
#include "tst_figures.moc"
