#include "tests/fixtures/builtcluster.h"
#include "tests/fixtures/busycluster.h"
#include "tests/fixtures/fakekueue.h"
#include "tests/fixtures/objects.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/charts/figures/adoptionfigure.h"
#include "widgets/charts/figures/imageexport.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/charts/figures/nodeloadfigure.h"
#include "widgets/charts/figures/timefigure.h"

#include <QAction>
#include <QDir>
#include <QMenuBar>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// As an SVG, whose text can be searched.
QString textOf(const Figure &figure, QSize size = defaultExportSize)
{
    return QString::fromUtf8(captureFigure(figure, Theme::light(), "svg", size)());
}

/// Whether a bar or tile reaches into the last third of the picture, above its legend.
bool isMarkedLowDown(const Figure &figure)
{
    const QImage image = renderFigure(figure, Theme::light());
    const QColor colour = image.pixelColor(image.width() / 4, image.height() * 7 / 10);
    return colour.saturation() > 50;
}

} // namespace

class TestPictures : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void aPictureOfThePastBearsItsOwnDates()
    {
        const QDateTime until = QDateTime::currentDateTime().addDays(-5);
        const QString file = pathInHome("a.png");
        for (const char *chart : {"jobs-created", "usage-by-team", "adoption"}) {
            QCOMPARE(runBatchscope({"export", chart, "--demo", "--since", "1h", "--until",
                                    until.toString(Qt::ISODate), "--file", file})
                         .status,
                     0);
            const QString caption = QImage(file).text("Description");
            QVERIFY2(caption.endsWith(until.toString("'to' d MMM yyyy HH:mm t")), qPrintable(caption));
        }
    }

    void aFewRowsFillTheFrameAndManyAllShow()
    {
        BuiltCluster cluster;
        for (int i = 0; i < 3; ++i) {
            cluster.add("Job", object(u"team-%1/job"_s.arg(i), conditions({"Failed"})));
            cluster.add("Node", object(u"node-%1"_s.arg(i), "status: {allocatable: {cpu: 10, memory: 1Gi}}"));
            cluster.addSample(u"node-%1"_s.arg(i), "5", "0");
        }
        const JobsView byNamespace{.grouping = JobsView::Grouping::Namespace};
        QVERIFY(isMarkedLowDown(JobsFigure(cluster.analyse()->jobSums(), byNamespace)));
        QVERIFY(isMarkedLowDown(NodeLoadFigure(cluster.analyse()->nodeSurvey())));

        for (int i = 3; i < 50; ++i)
            cluster.add("Job", object(u"team-%1/job"_s.arg(i)));
        const JobsFigure many(cluster.analyse()->jobSums(), byNamespace);
        QCOMPARE(textOf(many).count("team-"), 50);
        VERIFY_CONTAINS(textOf(many, {800, 450}), " others");
    }

    void theFleetsCasesAreToldApartAndNoFigureIsCut()
    {
        std::vector<ClusterAdoption> clusters;
        for (int i = 0; i < 30; ++i) {
            ClusterAdoption &cluster = clusters.emplace_back(
                ClusterAdoption{.context = {u"cluster-%1"_s.arg(i)}, .hasKueue = i > 0});
            for (int kind = 0; kind < 15; ++kind)
                cluster.uses.insert(
                    u"kind-%1"_s.arg(kind),
                    {.enabled = i > 1, .jobs = JobTally{i > 3 ? 252 : 0, i == 3 || i + kind == 0 ? 0 : 3}});
        }
        const QString text =
            textOf(AdoptionFigure(std::make_shared<const Adoption>(Adoption::of(clusters, {}, systemNow())),
                                  AdoptionFigure::Of::Present));
        for (const char *part : {"All integrations", "28 of 30", ">cluster-29<", "No Kueue", "Off, with jobs",
                                 "On, but no job managed", "On, no jobs"})
            VERIFY_CONTAINS(text, part);
        QVERIFY(!text.contains(QRegularExpression("\\d…")));
    }

    void savingAllKeepsAnotherContextsPicturesAndWritesNoBlank()
    {
        FakeServer first;
        FakeServer second;
        addJob(first, "a/job", 3h);
        addJob(second, "a/job", 3h);
        const QStringList files{writeFile("first.yaml", kubeconfig(first.cluster(), "token: a", "first")),
                                writeFile("second.yaml", kubeconfig(second.cluster(), "token: b", "second"))};
        const QDir folder(pathInHome("window"));
        QDir().mkpath(folder.path());
        OpenWindow ui(files);
        for (QAction *action : ui.window().menuBar()->findChildren<QAction *>()) {
            if (action->text() == "Dark" || action->text().startsWith("1280"))
                action->trigger();
        }
        for (const QString context : {"first", "second"}) {
            ui.switchTo(context);
            EVENTUALLY(ui.session().analysis() && ui.session().analysis()->context.name == context &&
                       ui.session().analysis()->isSettled());
            ui.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
            QVERIFY(ui.chooseFile(folder.path()));
            EVENTUALLY(ui.text("outcomeBanner").contains("have nothing to show"));
            const QStringList saved = folder.entryList({context + "_*_jobs-per-framework.png"});
            const QImage picture(folder.filePath(saved.value(0)));
            QCOMPARE(picture.size(), QSize(1280, 720));
            QCOMPARE(picture.pixelColor(0, 0), Theme::dark().card);
        }
        QCOMPARE(folder.entryList({"*_jobs-per-framework.png"}).size(), 2);
        QCOMPARE(folder.entryList({"*_jobs-failed.png", "*_node-load.png"}), QStringList());

        const QDir cron(pathInHome("cron"));
        for (const QString &file : {files[0], files[1], files[1]})
            QCOMPARE(runBatchscope({"export", "all", "--kubeconfig", file, "--folder", cron.path()}).status,
                     0);
        QCOMPARE(scopeOfPicture(cron.filePath("jobs-per-framework.png"))->context.name, "second");
        QCOMPARE(cron.entryList({"*_jobs-per-framework*.png"}).size(), 1);
        QCOMPARE(cron.entryList({"first_*_jobs-per-framework.png"}).size(), 1);
        QVERIFY(!cron.exists("jobs-failed.png"));

        writeFile("cron/jobs-failed.png", "not ours");
        QCOMPARE(runBatchscope({"export", "all", "--kubeconfig", files[1], "--folder", cron.path()}).status,
                 0);
        QCOMPARE(contentOf("cron/jobs-failed.png"), "not ours");
        for (const char *other : {"demo-lab", "demo-research-us"})
            QCOMPARE(runBatchscope({"export", "all", "--demo", "--context", "demo-prod-eu", "--context",
                                    other, "--size", "640x360", "--folder", cron.path()})
                         .status,
                     0);
        QCOMPARE(cron.entryList({"demo-lab-demo-prod-eu_*_adoption.png"}).size(), 1);
    }

    void aPictureHasEveryQueueAndNamesTheNodesInTrouble()
    {
        const BusyCluster server({.queues = 200, .nodes = 300});
        const auto svgOf = [&](const QString &chart) {
            mustRun(programPath(),
                    {"export", chart, "--kubeconfig", server.files().first(), "--file", pathInHome("a.svg")});
            return QString::fromUtf8(contentOf(pathInHome("a.svg")));
        };
        const QString queues = svgOf("queues");
        for (int i = 0; i < 200; ++i)
            QVERIFY2(queues.contains(BusyCluster::queue(i).right(5)), qPrintable(BusyCluster::queue(i)));
        const QString nodes = svgOf("node-load");
        for (const int deadOrHot : {0, 2})
            QVERIFY(nodes.contains(BusyCluster::node(deadOrHot).right(5)));
    }

    void aColumnThatIsRecordedInPartIsMarked()
    {
        const auto pictureWith = [](double recordedSeconds) {
            const TimeGrid grid{{Timestamp(), Timestamp(2h)}, Timestamp(), 1h, 2};
            const SeriesSet set{grid, {{{}, {1, 50}}}, {recordedSeconds, 3600}};
            return textOf(TimeFigure({}, activityCharts().front(), std::make_shared<SeriesSet>(set)));
        };
        QVERIFY(pictureWith(300).contains("Incomplete"));
        QVERIFY(!pictureWith(3600).contains("Incomplete"));
    }

    void aChartOfThePresentIsNotDrawnUnderATimeThatWasNotRecorded()
    {
        for (const char *chart : {"jobs-per-framework", "node-load", "queues", "overview"}) {
            const Outcome outcome = runBatchscope(
                {"export", chart, "--demo", "--until", "2020-12-01", "--file", pathInHome("past.png")});
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.err, "not recorded");
        }
        QVERIFY(!QFile::exists(pathInHome("past.png")));
    }
};

BATCHSCOPE_TEST_MAIN(TestPictures)
#include "tst_pictures.moc"
