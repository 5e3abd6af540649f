#include "tests/fixtures/fakekueue.h"
#include "tests/fixtures/objects.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/charts/timecard.h"
#include "widgets/kit/twolinelist.h"

#include <QAction>
#include <QComboBox>
#include <QDir>
#include <QInputDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>

using namespace batchscope;
using namespace batchscope::test;

namespace {

QStringList shownBy(const OpenWindow &ui)
{
    const auto *card = ui.visible<TimeCard>();
    return card && card->feed().data() ? describeTotals(*card->feed().data()) : QStringList();
}

void chooseMetric(OpenWindow &ui, const QString &name)
{
    ui.goTo("Metrics");
    if (!eventually(
            [&] { return ui.session().analysis() && ui.session().analysis()->metrics.contains(name); }))
        abandon(name + " is not offered.");
    QTest::keyClicks(ui.visible<QLineEdit>(), name.toLower());
    QTest::keyClick(ui.visible<QLineEdit>(), Qt::Key_Return);
}

/// Chooses the entry of a menu within that widget.
void trigger(const QWidget *within, const QString &text)
{
    if (!within)
        abandon("What should offer " + text + " is not shown.");
    const QList<QAction *> actions = within->findChildren<QAction *>();
    const auto found = std::ranges::find(actions, text, &QAction::text);
    if (found == actions.end() || !eventually([&] { return (*found)->isEnabled(); }))
        abandon("There is no entry " + text);
    (*found)->trigger();
}

QString savedBoards()
{
    QStringList lines;
    const ContextSettings settings = *Settings().forContext("test");
    for (const Board &board : settings.boards) {
        QStringList charts;
        for (const Pin &pin : board.pins)
            charts.append(pin.chart + (pin.isWide ? " (wide)" : ""));
        lines.append(board.name + ": " + charts.join(", "));
    }
    return lines.join('\n');
}

} // namespace

class TestBoards : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void theDemoHasABoardWithFiguresInEachChart()
    {
        const QString folder = pathInHome("board");
        const auto exported = runBatchscope(
            {"export", "board:Weekly review", "--demo", "--strict", "--folder", folder, "--format", "csv"});
        QCOMPARE(exported.status, 0);
        const QFileInfoList files = QDir(folder).entryInfoList({"*.csv"});
        QCOMPARE(files.size(), 3);
        for (const QFileInfo &file : files)
            QVERIFY2(contentOf(file.filePath()).count('\n') > 5, qPrintable(file.fileName()));
    }

    void aChartThatIgnoresTheTimeRangeStatesItsOwnPeriod()
    {
        OpenWindow ui(Workspace{.demo = std::make_shared<Demo>(), .demoOnly = true});
        ui.goTo("Boards");
        EVENTUALLY(ui.text("subtitle").contains("Kueue managed"));
        QVERIFY2(ui.text("subtitle").contains(QRegularExpression(R"(^\d+ \w+ \d{4}.* to .* · Kueue)")),
                 qPrintable(ui.text("subtitle")));
    }

    void aPinKeepsItsTitleItsPlaceAndItsPast()
    {
        FakeServer server;
        server.api().put(podsResource(), object("volcano/scheduler", "status: {phase: Running}",
                                                "labels: {app: volcano-scheduler}"));
        std::atomic_bool isServed = true;
        server.setFault([&](const SeenRequest &request) {
            const QByteArray page = isServed
                                        ? "depth{queue=\"<b>a\",zone=\"x\"} 1\ndepth{queue=\"b\",zone=\"x\"} "
                                          "2\ndepth{queue=\"b\",zone=\"y\"} 4\n"
                                        : "other 1\n";
            return request.path.endsWith("/proxy/metrics") ? std::optional(Answer{200, page}) : std::nullopt;
        });
        OpenWindow ui({server.context().sourceFile});
        chooseMetric(ui, "depth");
        EVENTUALLY(shownBy(ui) == QStringList{"7"});
        ui.pick("metricAggregation", "Maximum");
        EVENTUALLY(shownBy(ui) == QStringList{"4"});
        ui.pick("metricGroup", "By queue");
        ui.pick("metricFilter", "zone=x");
        const QStringList expected{"<b>a 1", "b 2"};
        EVENTUALLY(shownBy(ui) == expected);

        // From here on nothing more is scraped, so all that the pin can show is from before it was made.
        isServed = false;
        EVENTUALLY(ui.session().analysis()->metrics.contains("other"));
        QVERIFY(ui.click("Pin to a board…"));
        ui.visible<QLineEdit>("pinTitle")->setText("Queue <i>depth</i>");
        ui.visible<QComboBox>("pinBoard")->setCurrentText("Weekly / ops");
        QVERIFY(ui.click("Save"));
        const QStringList exportBoard{"export", "board:Weekly / ops", "--kubeconfig",
                                      server.context().sourceFile};
        EVENTUALLY(runBatchscope(exportBoard + QStringList{"--folder", pathInHome("csv"), "--format", "csv"})
                           .status == 0 &&
                   contentOf(pathInHome("csv/01-Queue-i-depth-i.csv")).contains(",2,1\r\n"));

        ui.session().reconnect();
        ui.goTo("Boards");
        EVENTUALLY(shownBy(ui) == expected);
        QCOMPARE(runBatchscope(exportBoard + QStringList{"--file", pathInHome("board.svg")}).status, 0);
        VERIFY_CONTAINS(contentOf(pathInHome("board.svg")), "Queue &lt;i&gt;depth&lt;/i&gt;");

        QDir().mkpath(pathInHome("all"));
        ui.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(ui.chooseFile(pathInHome("all")));
        EVENTUALLY(ui.text("outcomeBanner").contains("into"));
        QCOMPARE(QDir(pathInHome("all")).entryList({"test_*_board-Weekly-ops*.png"}).size(), 2);
        ui.press(Qt::Key_S);
        QVERIFY(ui.chooseFile(pathInHome("open.png")));
        EVENTUALLY(QImage(pathInHome("open.png")).text("Title") == "Weekly / ops");
    }

    void dcgmsMetricsAreChartedByNodeGpuAndPod()
    {
        FakeServer server;
        for (const QString node : {"n1", "n2"}) {
            server.api().put(nodesResource(), object(node));
            server.api().put(podsResource(),
                             object("gpu/dcgm-" + node,
                                    "spec: {nodeName: " + node + "}, status: {phase: Running}",
                                    "labels: {app: nvidia-dcgm-exporter}"));
        }
        server.setFault([](const SeenRequest &request) {
            const QByteArray heat = request.path.contains("n1") ? "82" : "42";
            const QByteArray page = "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\"} "
                                    "5\nDCGM_FI_DEV_GPU_TEMP{gpu=\"0\",namespace=\"a\",pod=\"at-" +
                                    heat + "\"} " + heat + '\n';
            return request.path.endsWith("/proxy/metrics") ? std::optional(Answer{200, page}) : std::nullopt;
        });
        OpenWindow ui({server.context().sourceFile});
        chooseMetric(ui, "DCGM_FI_DEV_GPU_TEMP");
        EVENTUALLY(shownBy(ui) == QStringList{"62"});
        VERIFY_CONTAINS(ui.text("subtitle"), "Mean of all series, in °C");
        ui.pick("metricGroup", "By node");
        EVENTUALLY(shownBy(ui) == (QStringList{"n1 82", "n2 42"}));
        ui.pick("metricGroup", "By pod");
        EVENTUALLY(shownBy(ui) == (QStringList{"at-42 42", "at-82 82"}));

        ui.visible<QLineEdit>()->setText("no such metric");
        QCOMPARE(ui.visible<TwoLineList>()->item(0)->text(), "No metric matches");
    }

    void builtInChartsArePinnedArrangedAndUnpinned()
    {
        FakeServer server;
        addJob(server, "a/job");
        OpenWindow ui({server.context().sourceFile});
        EVENTUALLY(ui.session().analysis() && ui.session().analysis()->isSettled() &&
                   ui.visible("jobs-per-framework-card"));
        trigger(ui.visible("jobs-per-framework-card"), "&Pin to a board…");
        QVERIFY(ui.click("Save"));
        ui.goTo("Activity");
        QVERIFY(ui.click("By namespace"));
        trigger(ui.visible("jobs-created-card"), "&Pin to a board…");
        QVERIFY(ui.click("Save"));

        ui.goTo("Boards");
        EVENTUALLY(shownBy(ui) == QStringList{"a 1"});
        for (const char *entry : {"Move &earlier", "Full &width"}) {
            trigger(ui.visible<TimeCard>(), entry);
            EVENTUALLY(ui.visible<TimeCard>() != nullptr);
        }
        QCOMPARE(savedBoards(), "My board: jobs-created (wide), jobs-per-framework");
        trigger(ui.visible<TimeCard>(), "&Unpin");
        trigger(&ui.window(), "&Rename…");
        ui.visible<QInputDialog>()->setTextValue("Morning");
        ui.visible<QInputDialog>()->accept();
        QCOMPARE(savedBoards(), "Morning: jobs-per-framework");
        trigger(&ui.window(), "&Delete…");
        QVERIFY(ui.click("Delete"));
        QCOMPARE(savedBoards(), QString());
        VERIFY_CONTAINS(ui.text("emptyBoard"), "Add a chart");
    }

    void aBoardThatCannotBeDrawnSaysWhy()
    {
        const FakeServer server;
        writeFile(".config/batchscope/settings.json",
                  toBytes(yaml("{version: 1, contexts: {test: {boards: [{name: odd, charts: [{query: up}, "
                               "{chart: fleet}, {}]}, {name: bare}]}}}")));
        const auto exported = [&](const QString &board, const QStringList &more) {
            return runBatchscope(
                QStringList{"export", "board:" + board, "--kubeconfig", server.context().sourceFile} + more);
        };
        const QString file = pathInHome("board.png");
        const Outcome odd = exported("odd", {"--file", file});
        QCOMPARE(odd.status, 0);
        for (const char *cause :
             {"This context has no Prometheus", "is no chart of one context", "names no chart"})
            VERIFY_CONTAINS(odd.err, cause);
        QCOMPARE(exported("odd", {"--file", file, "--strict"}).status, 1);
        VERIFY_CONTAINS(exported("other", {"--file", file}).err, "Choose one of: odd, bare.");
        VERIFY_CONTAINS(exported("bare", {"--file", file}).err, "has no charts");
        QCOMPARE(exported("odd", {"--file", pathInHome("board.csv")}).status, 2);
    }
};

BATCHSCOPE_TEST_MAIN(TestBoards)
#include "tst_boards.moc"
