#include "models/session/contexthistory.h"
#include "models/session/periodreports.h"
#include "tests/fixtures/fakekueue.h"
#include "tests/fixtures/objects.h"
#include "tests/fixtures/openwindow.h"

#include <QCheckBox>

using namespace batchscope;
using namespace batchscope::test;

namespace {

struct TwoClusters {
    FakeServer first;
    FakeServer second;
    QStringList files{writeFile("first.yaml", kubeconfig(first.cluster(), "token: a", "first")),
                      writeFile("second.yaml", kubeconfig(second.cluster(), "token: b", "second"))};
};

void keepRecording(const QString &context, bool keeps = true)
{
    if (!Settings().changeContext(context,
                                  [keeps](ContextSettings &settings) { settings.keepsRecording = keeps; }))
        abandon("The settings were not saved.");
}

/// By its history file.
qint64 createdIn(const Session &session, const QString &context)
{
    const Timestamp now = systemNow();
    const Activity activity =
        activityOf(session.workspace(), {*session.directory().find(context)}, {now - 1h, now}, {}, now);
    return activity.rows.empty() ? 0 : activity.rows.front().jobs.front().value_or(0);
}

} // namespace

/// The contexts that the window records while it shows another.
class TestUnseen : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void aChosenContextIsRecordedThoughNeverOpened()
    {
        TwoClusters clusters;
        addJob(clusters.second, "a/job");
        OpenWindow ui(clusters.files);
        ui.goTo("Fleet");
        EVENTUALLY(ui.text("unrecorded").startsWith("Nothing records the history of second."));
        QVERIFY(ui.click("Contexts…"));
        QTest::mouseClick(ui.window().findChildren<QCheckBox *>().last(), Qt::LeftButton, {}, {5, 8});
        QVERIFY(ui.click("Save"));
        QVERIFY(Settings().forContext("second")->keepsRecording);
        EVENTUALLY(createdIn(ui.session(), "second") == 1 && ui.text("unrecorded").isEmpty());

        keepRecording("second", false);
        QVERIFY(ui.click("Contexts…"));
        QVERIFY(ui.click("Save"));
        EVENTUALLY(!isBeingRecorded(*ui.session().directory().find("second")));
    }

    void aTypoInAKubeconfigEndsNoRecording()
    {
        TwoClusters clusters;
        keepRecording("second");
        OpenWindow ui(clusters.files);
        const KnownContext second = *ui.session().directory().find("second");
        EVENTUALLY(isBeingRecorded(second));
        writeFile("second.yaml", "clusters: [");
        EVENTUALLY(!ui.session().directory().find("second"));
        addJob(clusters.second, "a/job");
        const Timestamp now = systemNow();
        EVENTUALLY(
            !activityOf(ui.session().workspace(), {second}, {now - 1h, now + 1min}, {}, now).rows.empty());
    }

    void switchingAwayAndBackListsNothingAgain()
    {
        TwoClusters clusters;
        keepRecording("first");
        addJob(clusters.first, "a/early");
        OpenWindow ui(clusters.files);
        EVENTUALLY(createdIn(ui.session(), "first") == 1);
        ui.session().setNamespaceFilter({"other"});
        ui.switchTo("second");
        EVENTUALLY(ui.session().analysis() && ui.session().analysis()->context.name == "second");
        addJob(clusters.first, "a/unseen");
        EVENTUALLY(createdIn(ui.session(), "first") == 2);
        QCOMPARE(ui.text("outcomeBanner"), QString());

        ui.switchTo("first");
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name").size() == 2);
        QCOMPARE(clusters.first.count([](const SeenRequest &request) { return request.isListOf("jobs"); }),
                 1);
        addJob(clusters.first, "a/late");
        EVENTUALLY(ui.column("Name").size() == 3);
    }

    void leavingAContextThatIsNotChosenSaysSoAndOffersToGoOn()
    {
        TwoClusters clusters;
        OpenWindow ui(clusters.files);
        EVENTUALLY(ui.session().link().lastContact.has_value());
        ui.switchTo("second");
        QCOMPARE(ui.text("outcomeBanner"), "This window no longer records first, since it is not open.");
        addJob(clusters.first, "a/job");
        QVERIFY(ui.click("Keep recording it"));
        EVENTUALLY(createdIn(ui.session(), "first") == 1);
    }

    void aChosenContextThatFailsSaysWhy()
    {
        TwoClusters clusters;
        keepRecording("second");
        clusters.second.setFault([](const SeenRequest &) { return Answer{401}; });
        OpenWindow ui(clusters.files);
        EVENTUALLY(ui.text("recordingBanner").startsWith("second is not being recorded."));
        clusters.second.setFault({});
        addJob(clusters.second, "a/job");
        if (ui.visible("recordingBanner"))
            QVERIFY(ui.click("Try again"));
        EVENTUALLY(createdIn(ui.session(), "second") == 1 && ui.text("recordingBanner").isEmpty());
    }

    void aPluginThatWasNeverAllowedDoesNotRun()
    {
        TwoClusters clusters;
        keepRecording("second");
        const QString plugin = writeScript("sign-in", "touch " + pathInHome("ran"));
        writeFile(
            "second.yaml",
            kubeconfig(
                clusters.second.cluster(),
                "exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: '" +
                    plugin + "'}",
                "second"));
        OpenWindow ui(clusters.files);
        EVENTUALLY(ui.text("recordingBanner").contains("Signing in runs a command") &&
                   ui.session().analysis() && ui.session().analysis()->isSettled());
        QVERIFY(!QFile::exists(pathInHome("ran")));
    }

    void aContextPastTheLimitIsDroppedAndSaysSo()
    {
        TwoClusters clusters;
        keepRecording("second");
        addJob(clusters.second, "a/one");
        const Workspace workspace{{clusters.files}};
        Session session(workspace, workspace.loadDirectory(), quickOptions());
        const UnseenRecording unseen(session, 2);
        session.open("first");
        EVENTUALLY(createdIn(session, "second") == 1);
        QVERIFY(unseen.records("second"));

        addJob(clusters.second, "a/two");
        addJob(clusters.second, "a/three");
        EVENTUALLY(!unseen.records("second"));
        VERIFY_CONTAINS(unseen.troubles().at(0).cause, "at most 2 objects");
        EVENTUALLY(!isBeingRecorded(*session.directory().find("second")));
    }
};

BATCHSCOPE_TEST_MAIN(TestUnseen)
#include "tst_unseen.moc"
