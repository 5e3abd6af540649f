#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/charts/chart.h"
#include "widgets/charts/figurecard.h"
#include "widgets/pages/nodes/rebalancepane.h"
#include "widgets/pages/page.h"

#include <QClipboard>
#include <QHeaderView>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QRandomGenerator>
#include <QTableView>
#include <QToolButton>

using namespace batchscope;
using namespace batchscope::test;

namespace {

QString configFor(const FakeServer &server, const QString &name)
{
    return writeFile(name + ".yaml", kubeconfig(server.cluster(), "token: token-of-" + name, name));
}

void populate(FakeServer &server)
{
    const Resource pytorch{"kubeflow.org", "pytorchjobs", "v1"};
    server.api().put(pytorch, object("vision/llm", conditions({"Running"})));
    server.api().put(pytorch, object("vision/old", conditions({"Failed"})));
    server.api().put(jobsResource(), object("speech/asr", "status: {ready: 1}"));
    server.api().put(nodesResource(), object("gpu-0", "status: {allocatable: {cpu: 10, memory: 8Gi}}"));
    server.api().put(nodesResource(), object("gpu-1", "status: {allocatable: {cpu: 10, memory: 8Gi}}"));
    server.api().put(nodeMetricsResource(), nodeSample("gpu-0", "9", "2Gi"));
}

/// The button's menu runs a loop of its own, so the key is sent from inside that.
void chooseFromExportMenu(const QWidget *card, Qt::Key mnemonic)
{
    auto *button = card->findChild<QToolButton *>("export");
    QTimer::singleShot(0, button, [button, mnemonic] { QTest::keyClick(button->menu(), mnemonic); });
    QTest::mouseClick(button, Qt::LeftButton);
}

} // namespace

class TestWindow : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void theDemoSaysSoAndMoves()
    {
        OpenWindow ui(Workspace{.demo = std::make_shared<Demo>(), .demoOnly = true});
        EVENTUALLY(ui.text("freshness").startsWith("Live"));
        QCOMPARE(ui.text("demoBadge"), "Demo");
        VERIFY_CONTAINS(ui.window().windowTitle(), "Demo");
        const AnalysisPtr first = ui.session().analysis();
        for (const JobState state :
             {JobState::Running, JobState::Queued, JobState::Succeeded, JobState::Failed})
            QVERIFY2(first->jobTotals[state] > 0, qPrintable(keyOf(state)));
        QVERIFY(std::ranges::none_of(first->sources, &Source::hasFailed));
        EVENTUALLY(describeJobs(*ui.session().analysis()) != describeJobs(*first));

        ui.switchTo("research");
        QCOMPARE(ui.text("contextButton"), "demo-research-us");
        EVENTUALLY(ui.session().analysis() && ui.session().analysis()->nodeTotals.gpu.allocatable == 80);
    }

    void chartsLeadToTheirRows()
    {
        FakeServer server;
        populate(server);
        OpenWindow ui({configFor(server, "prod")});
        EVENTUALLY(ui.text("freshness").startsWith("Live"));
        QCOMPARE(ui.headline("jobs running"), "2");
        QCOMPARE(ui.headline("CPU used"), "90%");
        QVERIFY(!ui.visible("demoBadge"));

        QVERIFY(ui.clickArea("jobs-per-framework",
                             [](const HitArea &area) { return area.drilldown->state == JobState::Failed; }));
        EVENTUALLY(ui.column("Name") == QStringList{"old"});
        QCOMPARE(ui.text("count"), "1 shown · 3 jobs");

        ui.press(Qt::Key_1);
        QVERIFY(
            ui.clickArea("node-load", [](const HitArea &area) { return area.drilldown->key == "gpu-1"; }));
        EVENTUALLY(ui.visible("nodeDetail") != nullptr);
        QCOMPARE(ui.column("Name").at(ui.table()->currentIndex().row()), "gpu-1");
        QCOMPARE(ui.column("CPU used %").at(ui.table()->currentIndex().row()), "–");
    }

    void aSelectedJobSaysWhyItWaits()
    {
        FakeServer server;
        populate(server);
        server.api().put(jobsResource(), object("vision/stuck"));
        server.api().put(podsResource(),
                         object("vision/stuck-0", podSpec("nvidia.com/gpu: 8") + ", status: {phase: Pending}",
                                ownedBy("batch/v1", "Job", "vision/stuck")));
        OpenWindow ui({configFor(server, "prod")});
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name").contains("stuck"));
        const auto readsEvents = [](const SeenRequest &request) {
            return request.path.endsWith("/vision/events") &&
                   !request.query["fieldSelector"].contains("reason!=");
        };
        QCOMPARE(server.count(readsEvents), 0);
        ui.table()->selectRow(int(ui.column("Name").indexOf("stuck")));
        EVENTUALLY(ui.text("why").contains("pod needs 8 GPUs"));
        EVENTUALLY(server.count(readsEvents) > 0);
        QVERIFY(ui.click("Close"));
        QVERIFY(!ui.visible("why"));
    }

    void aWaitingJobLeadsToWhatIsInItsWay()
    {
        FakeServer server;
        populate(server);
        server.api().put(nodesResource(),
                         object("gpu-2", "status: {conditions: [{type: Ready, status: 'True'}], allocatable: "
                                         "{cpu: 10, nvidia.com/gpu: 8, pods: 9}}"));
        server.api().put(podsResource(), object("speech/asr-0",
                                                podSpec("nvidia.com/gpu: 6", "nodeName: gpu-2") +
                                                    ", status: {phase: Running}",
                                                ownedBy("batch/v1", "Job", "speech/asr")));
        server.api().put(jobsResource(), object("vision/stuck"));
        server.api().put(podsResource(),
                         object("vision/stuck-0", podSpec("nvidia.com/gpu: 4") + ", status: {phase: Pending}",
                                ownedBy("batch/v1", "Job", "vision/stuck")));
        OpenWindow ui({configFor(server, "prod")});
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Why it waits").contains(labelOf(ReasonCode::InsufficientResource)));
        ui.pick("reasonFilter", labelOf(ReasonCode::InsufficientResource) + " (1)");
        EVENTUALLY(ui.column("Name") == QStringList{"stuck"});

        ui.table()->selectRow(0);
        EVENTUALLY(ui.visible("checklist") != nullptr);
        VERIFY_CONTAINS(ui.visible("checklist")->accessibleDescription(), "4 GPUs requested, 2 available");
        const auto *list = ui.visible<QAbstractItemView>("jobDetail");
        EVENTUALLY(list->model()->index(0, 0).data() == "gpu-2");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualRect(list->model()->index(0, 0)).center());
        EVENTUALLY(ui.visible("nodeDetail") != nullptr);
        QCOMPARE(ui.column("Name").at(ui.table()->currentIndex().row()), "gpu-2");
    }

    void tablesSortAndFilter()
    {
        FakeServer server;
        populate(server);
        OpenWindow ui({configFor(server, "prod")});
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name").size() == 3);
        const auto clickName = [&] {
            QTest::mouseClick(ui.table()->horizontalHeader()->viewport(), Qt::LeftButton, {}, {30, 10});
        };
        clickName();
        EVENTUALLY(ui.column("Name") == (QStringList{"asr", "llm", "old"}));
        clickName();
        EVENTUALLY(ui.column("Name") == (QStringList{"old", "llm", "asr"}));

        ui.pick("stateFilter", "Running");
        EVENTUALLY(ui.column("Name") == (QStringList{"llm", "asr"}));
        ui.pick("frameworkFilter", "Job");
        EVENTUALLY(ui.column("Name") == QStringList{"asr"});
        ui.pick("frameworkFilter", "All frameworks");
        QTest::keyClicks(ui.visible<QLineEdit>(), "VISION ll");
        EVENTUALLY(ui.column("Name") == QStringList{"llm"});
    }

    void anOpenPreviewFollowsNewThresholds()
    {
        QList<double> asked;
        double hot = 80;
        RebalancePane pane([&] {
            asked.append(hot);
            return readyFuture(Rebalance());
        });
        for (const double percent : {80, 80, 39}) {
            hot = percent;
            pane.setScope(Scope{{"prod"}}, {.hotAbove = {hot, hot}});
        }
        QCOMPARE(asked, (QList<double>{80, 39}));
    }

    void theNamespaceNarrowsJobsAndNotNodes()
    {
        FakeServer server;
        populate(server);
        OpenWindow ui({configFor(server, "prod")});
        EVENTUALLY(ui.headline("jobs running") == "2");
        ui.pick("namespaceFilter", "speech");
        EVENTUALLY(ui.headline("jobs running") == "1");
        ui.goTo("Nodes");
        EVENTUALLY(ui.column("Name").size() == 2);
    }

    void theNodesKeepTheirGroupingWhileTheirRowsAreDropped()
    {
        FakeServer server;
        populate(server);
        server.api().put(nodesResource(), object("racked", {}, "labels: {rack: r1}"));
        OpenWindow ui({configFor(server, "prod")});
        ui.goTo("Nodes");
        EVENTUALLY(ui.column("Name").size() == 3);
        ui.pick("nodeGrouping", "By rack");
        ui.visible<Page>()->dropRows();
        ui.goTo("Overview");
        ui.goTo("Nodes");
        EVENTUALLY(ui.column("Name").size() == 3);
        QCOMPARE(ui.visible<QComboBox>("nodeGrouping")->currentText(), "By rack");
    }

    void everyChartSavesAndCopies()
    {
        FakeServer server;
        populate(server);
        OpenWindow ui({configFor(server, "prod")});
        EVENTUALLY(ui.text("freshness").startsWith("Live"));
        const QList<FigureCard *> cards = ui.visible<Page>()->findChildren<FigureCard *>();
        QCOMPARE(cards.size(), 3);
        for (const FigureCard *card : cards) {
            QApplication::clipboard()->clear();
            chooseFromExportMenu(card, Qt::Key_C);
            QCOMPARE(QApplication::clipboard()->image().size(), QSize(1600, 900));

            chooseFromExportMenu(card, Qt::Key_S);
            QVERIFY(ui.chooseFile(pathInHome(card->objectName())));
            EVENTUALLY(ui.text("outcomeBanner") == "Saved " + pathInHome(card->objectName() + ".png") + '.');
            VERIFY_CONTAINS(QImage(pathInHome(card->objectName() + ".png")).text("Description"), "prod");
        }
        chooseFromExportMenu(cards.first(), Qt::Key_S);
        QVERIFY(ui.chooseFile("/proc/chart.png"));
        EVENTUALLY(ui.text("outcomeBanner").contains("Cannot write /proc/chart.png"));
    }

    void allChartsAreSavedUntilTheContextCloses()
    {
        FakeServer server;
        populate(server);
        OpenWindow ui({configFor(server, "prod")});
        EVENTUALLY(ui.text("freshness").startsWith("Live"));
        const auto saveAllInto = [&ui](const QString &name) {
            QDir().mkpath(pathInHome(name));
            const QList<QAction *> actions = ui.window().findChildren<QAction *>();
            (*std::ranges::find(actions, u"Save &all charts…"_s, &QAction::text))->trigger();
            return ui.chooseFile(pathInHome(name));
        };

        QVERIFY(saveAllInto("whole"));
        EVENTUALLY(ui.text("outcomeBanner").startsWith("Saved"));
        const QDir whole(pathInHome("whole"));
        const qsizetype saved = whole.entryList(QDir::Files).size();
        const auto all = std::ranges::count_if(
            allCharts(), [](const Chart &chart) { return !chart.id.startsWith("fleet"); });
        QCOMPARE(ui.text("outcomeBanner"),
                 u"Saved %1 charts into %2. %3 others have nothing to show."_s.arg(saved)
                     .arg(whole.path())
                     .arg(all - saved));
        for (const char *chart : {"jobs-per-framework", "overview"})
            VERIFY_CONTAINS(QImage(whole.filePath(whole.entryList({u"prod_*_%1.png"_s.arg(chart)}).value(0)))
                                .text("Description"),
                            "prod");

        QVERIFY(saveAllInto("cut"));
        ui.session().open("no-such-context");
        EVENTUALLY(ui.text("outcomeBanner").startsWith("The context was closed after"));
    }

    void aTableIsSavedAsItWasShownOnTheClick()
    {
        FakeServer server;
        populate(server);
        OpenWindow ui({configFor(server, "prod")});
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name").size() == 3);
        QVERIFY(ui.click("Export CSV"));
        server.api().put(jobsResource(), object("speech/later", "status: {ready: 1}"));
        EVENTUALLY(ui.column("Name").size() == 4);
        QVERIFY(ui.chooseFile(pathInHome("jobs.csv")));
        EVENTUALLY(ui.text("outcomeBanner").startsWith("Saved"));
        QCOMPARE(contentOf(pathInHome("jobs.csv")).count('\n'), 4);
        QVERIFY(!contentOf(pathInHome("jobs.csv")).contains("later"));
    }

    void everyPageKeepsItsShortcutAndNoShortcutIsUsedTwice()
    {
        const FakeServer server;
        OpenWindow ui({configFor(server, "prod")});
        QMultiMap<QString, QString> uses;
        for (const QAction *action : ui.window().findChildren<QAction *>()) {
            for (const QKeySequence &keys : action->shortcuts())
                uses.insert(keys.toString(), action->text());
        }
        QCOMPARE(uses.keys(), uses.uniqueKeys());

        QStringList pages;
        for (const QChar digit : u"1234567890"_s)
            pages.append(uses.value(u"Ctrl+"_s + digit));
        QCOMPARE(pages, (QStringList{"Overview", "Jobs", "Activity", "Integrations", "Queues", "Nodes",
                                     "Metrics", "Fleet", "Usage", "Sources"}));
    }

    void afterASwitchNothingOfTheOldContextIsLeft()
    {
        FakeServer old;
        FakeServer next;
        populate(old);
        next.api().put(jobsResource(), object("other/only"));
        const QString file = configFor(old, "old");
        const QByteArray before = contentOf(file);
        OpenWindow ui({file, configFor(next, "next & <b>more")});
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name").size() == 3);
        ui.pick("namespaceFilter", "vision");

        ui.switchTo("NEXT");
        QCOMPARE(ui.text("contextButton"), "next && <b>more");
        for (const QTableView *table : ui.window().findChildren<QTableView *>())
            QCOMPARE(table->model()->rowCount(), 0);
        EVENTUALLY(ui.column("Name") == QStringList{"only"});

        const qsizetype sentToOld = old.requests().size();
        const qsizetype sentToNext = next.requests().size();
        EVENTUALLY(next.requests().size() > sentToNext + 10);
        QCOMPARE(old.requests().size(), sentToOld);
        QCOMPARE(contentOf(file), before);
    }

    void twoHundredSwitchesMixNoCredentials()
    {
        // Two contexts share each server, which is where a reused connection or header would hide.
        std::array<FakeServer, 2> servers;
        QStringList files;
        for (size_t i = 0; i < 4; ++i) {
            const QString name = "c" + QString::number(i);
            FakeServer &server = servers.at(i % 2);
            server.api().put(jobsResource(), object("a/on-" + QString::number(i % 2)));
            server.setFault([](const SeenRequest &) {
                QThread::msleep(QRandomGenerator::global()->bounded(15));
                return std::nullopt;
            });
            files.append(writeFile(
                name, kubeconfig(server.cluster(), u"token: token-of-%1, as: %1"_s.arg(name), name)));
        }
        OpenWindow ui(files);
        int foreignAnalyses = 0;
        connect(&ui.session(), &Session::analysisChanged, [&] {
            foreignAnalyses += ui.session().analysis()->context.name == ui.session().label().name ? 0 : 1;
        });

        QRandomGenerator random(1);
        for (int i = 1; i <= 200; ++i) {
            const QString name = "c" + QString::number(i % 4);
            const auto isOwn = [&](const SeenRequest &request) {
                return request.headers.value("Impersonate-User") == name;
            };
            const FakeServer &server = servers.at(size_t(i % 2));
            const qsizetype inFlight = server.count(isOwn) + 1 + random.bounded(6);
            ui.session().open(name);
            EVENTUALLY(server.count(isOwn) >= inFlight);
        }

        QCOMPARE(foreignAnalyses, 0);
        for (size_t i = 0; i < servers.size(); ++i) {
            for (const SeenRequest &request : servers.at(i).requests()) {
                const QString name = request.headers.value("Impersonate-User");
                QCOMPARE(request.headers.values("Authorization"), QStringList{"Bearer token-of-" + name});
                QCOMPARE(name.sliced(1).toULong() % 2, i);
            }
        }
    }

    void aReplacedKubeconfigIsPickedUp()
    {
        FakeServer server;
        server.setFault([](const SeenRequest &request) {
            return request.headers.value("Authorization").contains("renewed") ? std::nullopt
                                                                              : std::optional(Answer{401});
        });
        QVERIFY(QFile::link(writeFile("real/config", kubeconfig(server.cluster(), "token: expired")),
                            pathInHome("link")));
        OpenWindow ui({pathInHome("link")});
        EVENTUALLY(ui.text("reason").contains("refused the token"));

        writeFile("real/config", kubeconfig(server.cluster(), "token: renewed"));
        EVENTUALLY(ui.text("freshness").startsWith("Live"));
        writeFile("real/config", "clusters: [");
        EVENTUALLY(ui.text("filesBanner").contains("line 1"));
        QVERIFY(ui.text("freshness").startsWith("Live"));
        writeFile("real/config", kubeconfig(server.cluster(), "token: renewed-again"));
        EVENTUALLY(server.requests().last().headers.value("Authorization") == "Bearer renewed-again");
    }

    void signInRunsAFailedPluginAgain()
    {
        const FakeServer server;
        const QString plugin =
            writeScript("login", R"([ -e ~/session ] || { echo '<b>Not logged in' >&2; exit 1; }
            echo '{"apiVersion": "client.authentication.k8s.io/v1beta1", "status": {"token": "t"}}')");
        OpenWindow ui({writeFile(
            "config", kubeconfig(server.cluster(),
                                 "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: " +
                                     plugin + '}'))});
        EVENTUALLY(ui.text("freshness") == "Login required");
        VERIFY_CONTAINS(ui.text("reason"), "<b>Not logged in");
        writeFile("session", {});
        QVERIFY(ui.click("Sign in"));
        EVENTUALLY(ui.text("freshness").startsWith("Live"));
    }

    void aNarrowRoleCanNameItsNamespaces()
    {
        FakeServer server;
        populate(server);
        server.setFault([](const SeenRequest &request) {
            return request.path.endsWith("jobs") && !request.path.contains("/namespaces/")
                       ? std::optional(Answer{403})
                       : std::nullopt;
        });
        OpenWindow ui({configFor(server, "prod")});
        EVENTUALLY(ui.headline("jobs running").endsWith("(partial)"));
        ui.goTo("Sources");
        EVENTUALLY(ui.column("State").value(0) == "Partial");
        VERIFY_CONTAINS(ui.text("fix"), "list and watch jobs.batch");

        QVERIFY(ui.click("Namespaces to read…"));
        auto *field = ui.visible<QLineEdit>("namespaces");
        QTest::keyClicks(field, "vision, speech");
        QTest::keyClick(field, Qt::Key_Return);
        ui.goTo("Overview");
        EVENTUALLY(ui.headline("jobs running") == "2 (partial)");
        QCOMPARE(Settings().forContext("prod")->namespaces, (QStringList{"vision", "speech"}));
    }

    void skippedVerificationIsMarked()
    {
        const FakeServer server;
        const OpenWindow ui({writeFile(
            "config", kubeconfig("insecure-skip-tls-verify: true, server: '" + server.url() + "'"))});
        EVENTUALLY(ui.text("freshness").startsWith("Live"));
        QCOMPARE(ui.text("insecureBadge"), "TLS not verified");
    }

    void aMalformedKubeconfigIsExplained()
    {
        const OpenWindow ui({writeFile("config", "users:\n\t- name: a")});
        VERIFY_CONTAINS(ui.text("reason"), "line 2");
    }
};

BATCHSCOPE_TEST_MAIN(TestWindow)
#include "tst_window.moc"

#include <QComboBox>
