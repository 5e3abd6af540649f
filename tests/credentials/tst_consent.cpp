#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/keyring.h"
#include "tests/fixtures/openwindow.h"

#include <QDir>
#include <QMessageBox>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// A user whose plugin notes that it ran, under the name that its argument and environment make.
QString plugin(const QString &argument, const QString &variable = {})
{
    const QString script = writeScript("login", R"(touch ~/marks/$1$MARK
echo '{"apiVersion": "client.authentication.k8s.io/v1beta1", "status": {"token": "from-plugin"}}')");
    return u"exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: '%1', args: [%2], env: [{name: MARK, value: '%3'}]}"_s
        .arg(script, argument, variable);
}

QStringList ran()
{
    return QDir(pathInHome("marks")).entryList(QDir::Files);
}

} // namespace

/// No plugin runs that the operator has not chosen or agreed to.
class TestConsent : public QObject
{
    Q_OBJECT

    QString activeFileWith(const QString &user)
    {
        return writeFile(".kube/config", kubeconfig(m_server.cluster(), user, "prod"));
    }

    Keyring m_keyring;
    FakeServer m_server;

private slots:
    void init()
    {
        resetHome();
        Keyring::clear();
        QDir(pathInHome("marks")).removeRecursively();
        QDir().mkpath(pathInHome("marks"));
    }

    void aChangedPluginWaitsForANewImport_data()
    {
        QTest::addColumn<QString>("imported");
        QTest::addColumn<QString>("changed");
        QTest::addColumn<QStringList>("meanwhile");
        QTest::newRow("argument") << plugin("agreed") << plugin("changed") << QStringList{"agreed"};
        QTest::newRow("environment") << plugin("ch") << plugin("ch", "anged") << QStringList{"ch"};
        QTest::newRow("a token before") << "token: stored-token" << plugin("changed") << QStringList();
    }

    void aChangedPluginWaitsForANewImport()
    {
        QFETCH(QString, imported);
        QFETCH(QString, changed);
        const QStringList import{"contexts", "import", activeFileWith(imported), "--trust-exec"};
        QCOMPARE(runBatchscope(import).status, 0);
        activeFileWith(changed);
        const Outcome report = runBatchscope({"report"});
        QCOMPARE(report.status, 0);
        VERIFY_CONTAINS(report.err, "which is not run");
        VERIFY_CONTAINS(runBatchscope({"doctor"}).out, "which is not run");
        {
            const OpenWindow ui({pathInHome(".kube/config")});
            EVENTUALLY(ui.text("freshness").startsWith("Live") &&
                       ui.text("outcomeBanner").contains("which is not run"));
        }
        QTEST(ran(), "meanwhile");

        QCOMPARE(runBatchscope(import).status, 0);
        QCOMPARE(runBatchscope({"report"}).status, 0);
        QVERIFY(ran().contains("changed"));
    }

    void changingTheServerTooIsNoWayAround()
    {
        QCOMPARE(
            runBatchscope({"contexts", "import", activeFileWith(plugin("agreed")), "--trust-exec"}).status,
            0);
        const FakeServer elsewhere;
        writeFile(".kube/config", kubeconfig(elsewhere.cluster(), plugin("changed"), "prod"));
        QCOMPARE(runBatchscope({"report"}).status, 1);
        QCOMPARE(ran(), QStringList());
    }

    void withoutTheKeychainOnlyTheAgreedPluginRuns()
    {
        QCOMPARE(
            runBatchscope({"contexts", "import", activeFileWith(plugin("agreed")), "--trust-exec"}).status,
            0);
        const QStringList noBus{"DBUS_SESSION_BUS_ADDRESS=unix:path=" + pathInHome("no-bus")};
        QCOMPARE(runBatchscope({"report"}, noBus).status, 0);
        activeFileWith(plugin("changed"));
        QCOMPARE(runBatchscope({"report"}, noBus).status, 1);
        QCOMPARE(ran(), QStringList{"agreed"});
    }

    void aPluginThatIsNotListedIsComparedWithTheKeychainOnce()
    {
        QCOMPARE(
            runBatchscope({"contexts", "import", activeFileWith(plugin("agreed")), "--trust-exec"}).status,
            0);
        const QString index = ".config/batchscope/contexts.json";
        writeFile(index, contentOf(index).replace("\"plugin\"", "\"unused\""));
        const QStringList noBus{"DBUS_SESSION_BUS_ADDRESS=unix:path=" + pathInHome("no-bus")};
        QCOMPARE(runBatchscope({"report"}, noBus).status, 1);
        QCOMPARE(runBatchscope({"report"}).status, 0);
        QCOMPARE(runBatchscope({"report"}, noBus).status, 0);
    }

    void aDamagedListOfImportsIsNoWayAround()
    {
        QCOMPARE(
            runBatchscope({"contexts", "import", activeFileWith(plugin("agreed")), "--trust-exec"}).status,
            0);
        writeFile(".config/batchscope/contexts.json", "{");
        activeFileWith(plugin("changed"));
        VERIFY_CONTAINS(runBatchscope({"report"}).err, "cannot be compared");
        QCOMPARE(ran(), QStringList());
    }

    void whatIsKeptOfConsentTellsNothingOfAPassword()
    {
        const auto keyOf = [](const QString &argument, const QString &password) {
            const ExecPlugin plugin{.command = "login",
                                    .args = {argument, "--password=" + password, "--token", password},
                                    .env = {{"CLOUD_SECRET", password}}};
            return consentKeyOf({.user = {.exec = plugin}});
        };
        QCOMPARE(keyOf("eu", "one"), keyOf("eu", "another"));
        QVERIFY(keyOf("eu", "one") != keyOf("us", "one"));
    }

    void anOpenedFileThatBreaksCanBeMendedOrClosed()
    {
        const QByteArray content = kubeconfig(m_server.cluster());
        const QString file = writeFile("lies.yaml", "clusters: [");
        QVERIFY(ChoiceStore().change([&](Choices &choices) { choices.openedFiles = {file}; }));
        OpenWindow ui(Workspace{{{pathInHome("none")}}});
        VERIFY_CONTAINS(ui.text("filesBanner"), file);
        writeFile(file, content);
        EVENTUALLY(ui.session().directory().contexts.size() == 1 && !ui.visible("filesBanner"));
        writeFile(file, "clusters: [");
        QVERIFY(ui.click("Close the kubeconfig"));
        EVENTUALLY(!ui.visible("filesBanner"));
        QCOMPARE(ChoiceStore().read()->openedFiles, QStringList());
    }

    void theFleetPageAsksOnceAndReadsTheOthersMeanwhile()
    {
        const QString file =
            writeFile("fleet.yaml", kubeconfigOfAll(m_server.cluster(), {{"open", plugin("chosen")},
                                                                         {"other", "token: of-the-other"},
                                                                         {"unopened", plugin("unopened")}}));
        {
            OpenWindow ui({file});
            ui.goTo("Fleet");
            EVENTUALLY(m_server.count([](const SeenRequest &request) {
                return request.isListOf("pods") &&
                       request.headers.value("Authorization") == "Bearer of-the-other";
            }) > 1);
            QCOMPARE(ran(), QStringList{"chosen"});
            VERIFY_CONTAINS(ui.text("consentBanner"), "1 context is left out");
            QVERIFY(ui.click("Review…"));
            VERIFY_CONTAINS(ui.visible<QMessageBox>()->text(), "login unopened");
            QVERIFY(ui.click("Allow"));
            EVENTUALLY(ran().contains("unopened") && !ui.visible("consentBanner"));
        }
        QVERIFY(QFile::remove(pathInHome("marks/unopened")));
        OpenWindow ui({file});
        ui.goTo("Fleet");
        EVENTUALLY(ran().contains("unopened"));
    }

    void withNoKeychainAFileOpensWhereItLies()
    {
        m_keyring.stop();
        const auto restart = qScopeGuard([this] { m_keyring.restart(); });
        const QString file =
            writeFile("lies.yaml", kubeconfigOfAll(m_server.cluster(), {{"cloud", plugin("cloud")},
                                                                        {"plain", "token: plain-secret"}}));
        const Workspace noKubeconfig{{{pathInHome("none")}}};
        {
            OpenWindow ui(noKubeconfig);
            QVERIFY(ui.click("Import a kubeconfig…") && ui.chooseFile(file));
            QVERIFY(ui.click("Open it where it lies") && ui.click("Open the others"));
            EVENTUALLY(ui.text("freshness").startsWith("Live") && ui.session().label().name == "plain");
            QCOMPARE(runBatchscope({"report", "--context", "cloud"}).status, 1);
            QCOMPARE(ran(), QStringList());
            ui.switchTo("cloud");
            QVERIFY(ui.click("Allow"));
            EVENTUALLY(ui.text("freshness").startsWith("Live") && ran().contains("cloud"));
        }
        QCOMPARE(ourFilesContaining("plain-secret"), QStringList());

        OpenWindow ui(noKubeconfig);
        EVENTUALLY(ui.text("freshness").startsWith("Live") && ui.session().label().name == "cloud");
        ui.press(Qt::Key_K);
        QVERIFY(ui.click("Close its file"));
        EVENTUALLY(ui.session().directory().contexts.empty());
    }

    void aPluginEndsWithTheProgram_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::newRow("a command") << QStringList{"report"};
        QTest::newRow("the window") << QStringList();
        QTest::newRow("serve") << QStringList{"serve", "--listen", "127.0.0.1:0"};
    }

    void aPluginEndsWithTheProgram()
    {
        QFETCH(QStringList, arguments);
        // The process that waits is the plugin's own child, as under a wrapper script.
        const QString script = writeScript("waits", "sleep 600 & echo $! >~/marks/child; wait");
        activeFileWith(
            u"exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: '%1'}"_s.arg(script));
        Daemon program(programPath(), arguments);
        EVENTUALLY(contentOf("marks/child").endsWith('\n'));
        const QString commandLine = "/proc/" + contentOf("marks/child").trimmed() + "/cmdline";
        EVENTUALLY(contentOf(commandLine).contains("sleep"));
        program.askToStop();
        EVENTUALLY(program.exitStatus().has_value());
        EVENTUALLY(!contentOf(commandLine).contains("sleep"));
    }
};

BATCHSCOPE_TEST_MAIN(TestConsent)
#include "tst_consent.moc"
