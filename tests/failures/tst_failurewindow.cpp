#include "models/analysis/news.h"
#include "tests/fixtures/failingjobs.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/charts/figureview.h"
#include "widgets/kit/textview.h"

#include <QClipboard>
#include <QLineEdit>
#include <QScrollBar>

using namespace batchscope;
using namespace batchscope::test;

namespace {

QString textOf(const OpenWindow &ui, const QString &name)
{
    const auto *view = ui.visible<LogView>(name);
    return !view ? QString() : view->document()->isEmpty() ? view->placeholderText() : view->toPlainText();
}

} // namespace

class TestFailureWindow : public QObject
{
    Q_OBJECT

    std::optional<FakeServer> m_server;
    QString m_kubeconfig;

private slots:
    void init()
    {
        resetHome();
        ObjectApi &api = m_server.emplace().api();
        m_kubeconfig = writeFile(".kube/config", kubeconfig(m_server->cluster()));
        api.put(nodesResource(), gpuNode("n0"));
        api.put(nodesResource(), gpuNode("n1", conditionAt("KernelDeadlock", "DockerHung", 30)));
        api.put(jobsResource(), jobThatIs("Failed", "a/llm"));
        api.put(podsResource(), podOf("a/llm", "llm-0", {exited(1, "Error", 10.5)}));
        api.put(podsResource(), podOf("a/llm", "llm-1", {.node = "n1"}));
        serveLogs(*m_server, {{"llm-0", {200, "Connection closed by peer\n"}},
                              {"llm-1",
                               {200, QByteArray("step\n").repeated(300) +
                                         "\x1b[31m<b>uncorrectable ECC error</b>\x1b[0m\nlast words\n"}},
                              {"loop-0", {200, "loading\n"}},
                              {"loop-0/previous", {200, "FileNotFoundError\n"}}});
    }

    void theFirstFailuresLogIsOneClickFromTheOverview()
    {
        const OpenWindow ui({m_kubeconfig});
        QVERIFY(ui.clickRow("attention", "1 existing job failed"));
        EVENTUALLY(textOf(ui, "logTail").endsWith("<b>uncorrectable ECC error</b>\nlast words"));
        EVENTUALLY(ui.text("why").contains(
            "pod llm-1 on n1 exited with code 1. Its output shows that a GPU's memory had an error"));
        EVENTUALLY(ui.column("Why it failed") == QStringList{"GPU fault"});
        const QScrollBar *bar = ui.visible<LogView>("logTail")->verticalScrollBar();
        QVERIFY(bar->maximum() > 0 && bar->value() == bar->maximum());
    }

    void anyLogCanBeSearchedAndSaved()
    {
        const OpenWindow ui({m_kubeconfig});
        QVERIFY(ui.clickRow("attention", "1 existing job failed"));
        EVENTUALLY(textOf(ui, "logTail").endsWith("last words"));
        QVERIFY(ui.click("Logs"));
        EVENTUALLY(ui.text("logState") == "302 lines");
        QTest::keyClicks(ui.visible("logSearch"), "STEP");
        QTest::keyClick(ui.visible("logSearch"), Qt::Key_Return);
        QCOMPARE(ui.text("logStatus"), "2 of 300");

        ui.pick("logPod", "llm-0");
        EVENTUALLY(textOf(ui, "log") == "Connection closed by peer");
        QVERIFY(ui.click("Save…"));
        QVERIFY(ui.chooseFile(pathInHome("saved.log")));
        EVENTUALLY(contentOf("saved.log") == "Connection closed by peer\n");
    }

    void aCrashLoopOpensAtItsPreviousRun()
    {
        m_server->api().put(jobsResource(), jobThatIs({}, "a/loop"));
        m_server->api().put(podsResource(),
                            podOf("a/loop", "loop-0", {runningFor(0), exited(1, "Error", 0), 5}));
        const OpenWindow ui({m_kubeconfig});
        QVERIFY(ui.clickRow("attention", "1 job keeps crashing"));
        EVENTUALLY(textOf(ui, "logTail") == "FileNotFoundError");
        QVERIFY(ui.click("Logs"));
        EVENTUALLY(textOf(ui, "log") == "FileNotFoundError");
        QVERIFY(ui.click("Previous run"));
        EVENTUALLY(textOf(ui, "log") == "loading");
        QCOMPARE(m_server->count([](const SeenRequest &request) { return request.query.contains("follow"); }),
                 1);
    }

    void aLogViewKeepsABoundedNumberOfLines()
    {
        LogView view("log");
        for (int round = 0; round < 5; ++round)
            view.addLines(u"round %1\n"_s.arg(round).repeated(4000));
        QCOMPARE(view.blockCount(), 10'000);
        QVERIFY(view.toPlainText().startsWith("round 2\n"));
        view.addLines(QString(QString(4000, 'x') + '\n').repeated(800));
        QVERIFY(view.blockCount() < 530);
    }

    void aRoleWithoutLogsLosesOnlyThemAndIsNotAskedAgain()
    {
        serveLogs(*m_server, {{"*", {403}}});
        const OpenWindow ui({m_kubeconfig});
        EVENTUALLY(ui.session().analysis() &&
                   ui.session().analysis()->source("pods/log").state == SourceState::Forbidden);
        QVERIFY(!ui.session().analysis()->source("pods/log").hasFailed());
        QVERIFY(ui.session().analysis()->wantedLogs.empty());
        QCOMPARE(logRequestsTo(*m_server), 1);
        QVERIFY(ui.clickRow("attention", "1 existing job failed"));
        EVENTUALLY(textOf(ui, "logTail").contains("get on pods/log in a"));
        VERIFY_CONTAINS(ui.text("why"), "Without the logs, this one may be their victim.");
    }

    void theFailuresPageKeepsDeletedJobsAndNarrowsByItsChart()
    {
        m_server->api().put(jobsResource(), jobThatIs("Failed", "b/hungry"));
        m_server->api().put(podsResource(), podOf("b/hungry", "hungry-0", {exited(137, "OOMKilled", 20)}));
        OpenWindow ui({m_kubeconfig});
        QVERIFY(ui.clickArea("headlines",
                             [](const HitArea &area) { return area.explain().contains("jobs failed"); }));
        EVENTUALLY(ui.column("Cause") == (QStringList{"GPU fault", "Out of memory"}));
        QCOMPARE(ui.column("Blame"), (QStringList{"Cluster", "Job"}));
        QCOMPARE(ui.column("GPU-hours lost").first(), "13.3");

        m_server->api().remove(jobsResource(), "b", "hungry");
        m_server->api().remove(podsResource(), "b", "hungry-0");
        QVERIFY(ui.clickArea("failures-by-cause",
                             [](const HitArea &area) { return area.explain().startsWith("Out of memory"); }));
        EVENTUALLY(ui.column("Name") == QStringList{"hungry"});
        QVERIFY(ui.select("Name", "hungry"));
        EVENTUALLY(ui.text("detailSummary").contains("deleted since"));
        VERIFY_CONTAINS(ui.text("why"), "killed for lack of memory");
    }

    void aFaultyNodeColoursTheMapAndOffersItsCordon()
    {
        const OpenWindow ui({m_kubeconfig});
        QVERIFY(ui.click("Health"));
        QVERIFY(ui.clickArea("node-load", [](const HitArea &area) {
            return area.explain().contains("Faulty: Its condition KernelDeadlock is True");
        }));
        QVERIFY(ui.click("Copy the cordon command"));
        QCOMPARE(QApplication::clipboard()->text(), "kubectl cordon n1 --context=test");
        QCOMPARE(ui.column("Health"), (QStringList{"Unknown", "Faulty"}));
    }

    void aNotificationWaitsForTheLogAndQuotesNoneOfIt()
    {
        const Followed followed(m_server->context());
        EVENTUALLY(followed->isSettled());
        News news;
        QVERIFY(!news.take(*followed.operator->(), {}));
        serveLogs(*m_server, {{"*", {200, "CUDA out of memory, with a secret\n"}}});
        m_server->api().put(podsResource(), podOf("a/new", "new-0", {exited(1, "Error", 0)}));
        m_server->api().put(
            jobsResource(),
            object("a/new",
                   u"status: {conditions: [{type: Failed, status: 'True', lastTransitionTime: '%1'}]}"_s.arg(
                       toRfc3339(systemNow()))));
        std::optional<News::Notice> notice;
        EVENTUALLY(notice || (notice = news.take(*followed.operator->(), {.notifiesOfFailures = true})));
        QCOMPARE(notice->body, "a/new failed: Out of GPU memory (the job's fault)");
    }

    void theDemoTellsTheStories()
    {
        const QJsonValue cluster =
            runBatchscope({"report", "--demo", "--context", "demo-prod-eu", "-o", "json"}).cluster();
        for (const char *kind : {"faulty-node", "suspect-node", "crash-loop"})
            QCOMPARE(rowWith(cluster["findings"], kind, "kind")["kind"], kind);
        const QJsonValue looping =
            runBatchscope({"explain", "sandbox/crashes", "--demo", "--context", "demo-prod-eu", "-o", "json"})
                .json()["job"]["failure"];
        QCOMPARE(looping["blame"], "job");
        QVERIFY(!looping["logTail"].toString().isEmpty());

        const QString chart = pathInHome("causes.csv");
        runBatchscope({"export", "failures-by-cause", "--demo", "--context", "demo-prod-eu", "--since", "30d",
                       "--file", chart});
        for (size_t cause = 0; cause < size_t(FailureCause::Unknown); ++cause)
            VERIFY_CONTAINS(QString::fromUtf8(contentOf(chart)), labelOf(FailureCause(cause)));
    }
};

BATCHSCOPE_TEST_MAIN(TestFailureWindow)
#include "tst_failurewindow.moc"
