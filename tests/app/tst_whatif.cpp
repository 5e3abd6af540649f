#include "models/schedulers/kueue/kueuenames.h"
#include "tests/fixtures/busycluster.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/kit/detailcard.h"

#include <QClipboard>
#include <QDialog>
#include <QDropEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>

using namespace batchscope;
using namespace batchscope::test;

namespace {

using Busy = BusyCluster;

QString writeManifest()
{
    return writeFile(
        "new.yaml",
        u"{apiVersion: batch/v1, kind: Job, metadata: {name: fresh, namespace: %1}, spec: {template: {%2}}}"_s
            .arg(Busy::team(3), podSpec("nvidia.com/gpu: 2"))
            .toUtf8());
}

/// From the menu of the detail that is shown.
bool chooseChange(const OpenWindow &ui, const QString &text)
{
    return eventually([&] {
        for (QMenu *menu : ui.visible<DetailCard>()->findChildren<QMenu *>("whatIfMenu")) {
            emit menu->aboutToShow();
            const QList<QAction *> actions = menu->actions();
            if (const auto found = std::ranges::find(actions, text, &QAction::text); found != actions.end()) {
                (*found)->trigger();
                return true;
            }
        }
        return false;
    });
}

QString outcomeOf(const OpenWindow &ui, const QString &job)
{
    return ui.column("After", "whatIf").value(ui.column("Job", "whatIf").indexOf(job));
}

MonitorOptions forecasting()
{
    MonitorOptions options = quickOptions();
    options.forecasts = true;
    return options;
}

} // namespace

class TestWhatIf : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void theCommandAnswersAsJsonAndAsText()
    {
        const Busy server;
        const QString borrower = Busy::team(1) + '/' + Busy::borrower();
        const QStringList command{"whatif", "--kubeconfig", server.files().first(), "--finish",
                                  borrower, "--submit",     writeManifest()};
        const QJsonValue answer = runBatchscope(command + QStringList{"-o", "json"}).json();
        QCOMPARE(rowWith(answer["admitted"], Busy::starved())["placed"], true);
        QCOMPARE(answer["preempted"], QJsonArray());
        const Outcome text = runBatchscope(command);
        QCOMPARE(text.status, 0);
        VERIFY_CONTAINS(text.out, "2 jobs start");
        VERIFY_CONTAINS(text.out, "kubectl delete jobs.batch " + Busy::borrower());
    }

    void theReportAndExplainHaveTheForecast()
    {
        Busy server;
        const QString borrower = Busy::team(1) + '/' + Busy::borrower();
        const Timestamp started = std::chrono::floor<std::chrono::seconds>(systemNow()) - 3h;
        server.api().put(
            jobsResource(),
            object(
                borrower,
                u"spec: {activeDeadlineSeconds: 14400, template: {%1}}, status: {ready: 1, startTime: '%2'}"_s
                    .arg(podSpec("nvidia.com/gpu: 8"), toRfc3339(started)),
                "labels: {kueue.x-k8s.io/queue-name: main}"));
        const QStringList options{"-o", "json", "--kubeconfig", server.files().first()};
        const QJsonValue reported =
            rowWith(runBatchscope(QStringList{"report"} + options).cluster()["jobs"], Busy::starved());

        QCOMPARE(reported["waiting"]["forecast"]["likely"], toRfc3339(started + 4h));
        QCOMPARE(reported["waiting"]["forecast"]["after"], QJsonArray{borrower});

        const QJsonValue explained =
            runBatchscope(QStringList{"explain", Busy::team(0) + '/' + Busy::starved()} + options)
                .json()["job"];
        QCOMPARE(explained["waiting"]["forecast"]["likely"], toRfc3339(started + 4h));
        QCOMPARE(explained["remedies"][0]["kind"], "more-quota");
        const QStringList remedy = explained["remedies"][0]["whatif"].toVariant().toStringList();
        QCOMPARE(rowWith(runBatchscope(QStringList{"whatif"} + remedy + options).json()["admitted"],
                         Busy::starved())["placed"],
                 true);
    }

    void aMistakeIsNamed_data()
    {
        QTest::addColumn<QString>("change");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("error");
        QTest::newRow("job") << "--finish=a/nobody" << 1 << "a/nobody";
        QTest::newRow("node") << "--drain=nowhere" << 1 << "There is no node nowhere";
        QTest::newRow("queue") << "--quota=none:h100:cpu=1" << 1 << "There is no queue none";
        QTest::newRow("file") << "--submit=missing.yaml" << 1 << "missing.yaml";
        QTest::newRow("form") << "--quota=main=3" << 2 << "QUEUE:FLAVOR:RESOURCE=QUANTITY";
        QTest::newRow("priority") << "--priority=a/b=high" << 2 << "JOB=NUMBER";
    }

    void aMistakeIsNamed()
    {
        QFETCH(const QString, change);
        QFETCH(const QString, error);
        const Busy server;
        const Outcome outcome = runBatchscope({"whatif", "--kubeconfig", server.files().first(), change});
        QTEST(outcome.status, "status");
        VERIFY_CONTAINS(outcome.err, error);
        QCOMPARE(outcome.out, "");
    }

    void aJobsEndIsTriedAndTakenBack()
    {
        const Busy server;
        OpenWindow ui(server.files());
        ui.goTo("Jobs");
        QVERIFY(ui.select("Name", Busy::borrower()));
        QVERIFY(chooseChange(ui, "What if this ended?"));
        QCOMPARE(ui.page(), "What if");
        EVENTUALLY(outcomeOf(ui, Busy::team(0) + '/' + Busy::starved()) == "Starts");
        VERIFY_CONTAINS(ui.text("simulationBanner"), "is a simulation");
        QVERIFY(ui.click("Copy the kubectl lines"));
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(),
                        "kubectl delete jobs.batch " + Busy::borrower());

        QVERIFY(ui.click("Remove"));
        EVENTUALLY(ui.column("Job", "whatIf").isEmpty());
        QCOMPARE(ui.text("outcome"), "Try a change before you make it");
    }

    void aQuotaIsCheckedBeforeItIsTried()
    {
        const Busy server;
        OpenWindow ui(server.files());
        ui.window().follow(Drilldown::toQueue({kueue::info.id, Busy::queue(0)}));
        EVENTUALLY(ui.text("detailTitle") == Busy::queue(0));
        QVERIFY(chooseChange(ui, "Change quota…"));
        ui.visible<QLineEdit>("amount")->setText("lots");
        QVERIFY(ui.click("Simulate"));
        VERIFY_CONTAINS(ui.text("problem"), "not \"lots\"");
        ui.visible<QLineEdit>("amount")->setText("64");
        QVERIFY(ui.click("Simulate"));
        EVENTUALLY(outcomeOf(ui, Busy::team(0) + '/' + Busy::starved()) == "Starts");
        QCOMPARE(ui.column("Used after", "quotaShifts").first(), "4 of 64");
    }

    void aDrainAndADroppedManifestLastUntilTheContextChanges()
    {
        const Busy server;
        OpenWindow ui(server.files());
        ui.window().follow(Drilldown::toNode(Busy::node(2)));
        EVENTUALLY(ui.text("detailTitle") == Busy::node(2));
        QVERIFY(chooseChange(ui, "Drain this node"));
        EVENTUALLY(outcomeOf(ui, Busy::team(1) + '/' + Busy::borrower()) == "Is displaced");

        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(writeManifest())});
        QDragEnterEvent enter({}, Qt::CopyAction | Qt::MoveAction, &dropped, {}, {});
        QDropEvent drop({}, Qt::CopyAction | Qt::MoveAction, &dropped, {}, {});
        QCoreApplication::sendEvent(ui.visible("whatIfPage"), &enter);
        QCoreApplication::sendEvent(ui.visible("whatIfPage"), &drop);
        QCOMPARE(drop.dropAction(), Qt::CopyAction);
        EVENTUALLY(outcomeOf(ui, Busy::team(3) + "/fresh") == "Starts");
        QCOMPARE(ui.visible<QListWidget>("changes")->count(), 2);

        ui.session().openDemo();
        EVENTUALLY(ui.text("outcome") == "Try a change before you make it");
        QCOMPARE(ui.visible<QListWidget>("changes")->count(), 0);
    }

    void theSmallestChangeLeadsToItsSimulation()
    {
        const Busy server;
        OpenWindow ui(server.files());
        ui.goTo("Jobs");
        QVERIFY(ui.select("Name", Busy::starved()));
        EVENTUALLY(ui.text("why").contains("It would start now if the quota of " + Busy::queue(0)));
        QVERIFY(chooseChange(ui, "Add the quota that would let it in"));
        EVENTUALLY(outcomeOf(ui, Busy::team(0) + '/' + Busy::starved()) == "Starts");
    }

    void aFirstRunForecastsFromTheJobsThatHadEnded()
    {
        Busy server;
        const Timestamp end = systemNow() - 1h;
        for (int i = 0; i < 20; ++i) {
            const QString status =
                u"status: {startTime: '%1', conditions: [{type: Complete, status: 'True', lastTransitionTime: '%2'}]}"_s
                    .arg(toRfc3339(end - 5h), toRfc3339(end));
            server.api().put(jobsResource(), object(Busy::team(1) + "/earlier-" + QString::number(i), status,
                                                    "labels: {kueue.x-k8s.io/queue-name: main}"));
        }
        MonitorOptions options = forecasting();
        options.pacing.forecastEvery = 100ms;
        const Followed followed(server.context(), options);
        EVENTUALLY(followed->hasForecasts);
    }

    void theExportedOverviewHasTheLongestWaits()
    {
        QCOMPARE(runBatchscope({"export", "overview", "--demo", "--file", pathInHome("overview.svg")}).status,
                 0);
        QVERIFY(contentOf("overview.svg").contains("Longest forecast waits"));
    }

    void theDemoHasForecastsAndTheirScore()
    {
        const Busy server;
        OpenWindow ui(server.files(), forecasting());
        QVERIFY(!ui.visible("longestWaits"));
        ui.session().openDemo();
        EVENTUALLY(ui.visible<QListWidget>("longestWaits") &&
                   ui.visible<QListWidget>("longestWaits")->count() == 3);
        const QString last = ui.visible<QListWidget>("longestWaits")->item(0)->text();
        QVERIFY(ui.clickRow("longestWaits", last));
        EVENTUALLY(ui.page() == "Jobs" && last.endsWith('/' + ui.text("detailTitle")));
        ui.filterBy({});
        EVENTUALLY(ui.column("Likely start").join(' ').contains("in "));
        ui.goTo("Usage");
        EVENTUALLY(ui.text("forecastScore").contains("started by the latest time"));
    }
};

BATCHSCOPE_TEST_MAIN(TestWhatIf)
#include "tst_whatif.moc"
