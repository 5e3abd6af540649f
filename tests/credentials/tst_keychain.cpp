#include "models/credentials/keychain.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/keyring.h"
#include "tests/fixtures/openwindow.h"

#include <QMessageBox>
#include <QtConcurrentRun>

#include <deque>

using namespace batchscope;
using namespace batchscope::test;

/// The keychain as users meet it: through the commands and the window, on a real gnome-keyring.
class TestKeychain : public QObject
{
    Q_OBJECT

    QString fileWith(const QString &user, const QString &name = "prod", const QString &file = "source.yaml")
    {
        return writeFile(file, kubeconfig(m_server.cluster(), user, name));
    }

    /// What a report with these arguments signs in with.
    QString sentBy(const QStringList &arguments)
    {
        const qsizetype before = m_server.requests().size();
        const Outcome outcome = runBatchscope(QStringList{"report"} + arguments);
        return m_server.requests().size() > before ? m_server.requests().last().headers.value("Authorization")
                                                   : outcome.err;
    }

    static Outcome import(const QString &file) { return runBatchscope({"contexts", "import", file}); }
    static QJsonValue listed(const QStringList &arguments = {})
    {
        return runBatchscope(QStringList{"contexts", "list", "-o", "json"} + arguments).json();
    }

    Keyring m_keyring;
    FakeServer m_server;

private slots:
    void init()
    {
        resetHome();
        Keyring::clear();
    }

    void importListForget()
    {
        const QString name = "arn:aws:eks:eu/prød@1";
        const QString file = fileWith("tokenFile: " + writeFile("token", "first-secret"), name);
        QCOMPARE(rowWith(listed({"--kubeconfig", file}), name)["stored"], false);
        QCOMPARE(import(file).status, 0);
        QCOMPARE(import(file).status, 0);
        QCOMPARE(listed({"--kubeconfig", file}).toArray().size(), 1);
        QVERIFY(QFile::remove(file) && QFile::remove(pathInHome("token")));

        QCOMPARE(listed()[0]["stored"], true);
        QCOMPARE(listed()[0]["server"], m_server.url());
        QCOMPARE(sentBy({"--context", name}), "Bearer first-secret");
        VERIFY_CONTAINS(Keyring::lookup(name), "first-secret");
        QCOMPARE(ourFilesContaining("first-secret"), QStringList());

        QCOMPARE(runBatchscope({"contexts", "forget", name}).status, 0);
        QCOMPARE(Keyring::lookup(name), QString());
        QCOMPARE(listed(), QJsonArray());
        QCOMPARE(runBatchscope({"contexts", "forget", name}).status, 1);
    }

    void versionOneOpens()
    {
        const QString cluster = toBytes(yaml('{' + m_server.cluster() + '}'));
        Keyring::store("old", R"({"version":1,"namespace":"team","cluster":)" + cluster +
                                  R"(,"user":{"token":"old-secret"}})");
        writeFile(".config/batchscope/contexts.json",
                  R"({"version":1,"contexts":{"old":{"sourceFile":"/gone","sourceName":"old","cluster":)" +
                      cluster.toUtf8() + "}}}");
        QCOMPARE(sentBy({"--context", "old"}), "Bearer old-secret");
        Keyring::store("old", R"({"version":2})");
        VERIFY_CONTAINS(sentBy({"--context", "old"}), "needs a newer Batchscope");
    }

    void namesakesFromTwoFilesAreBothKept()
    {
        const QString first = fileWith("token: first-secret", "default", "a.yaml");
        const QString second = fileWith("token: second-secret", "default", "b.yaml");
        QCOMPARE(import(first).status, 0);
        QCOMPARE(sentBy({"--kubeconfig", second}), "Bearer second-secret");
        VERIFY_CONTAINS(import(second).out, "as \"default-2\"");
        QVERIFY(QFile::remove(first) && QFile::remove(second));
        QCOMPARE(sentBy({"--context", "default"}), "Bearer first-secret");
        QCOMPARE(sentBy({"--context", "default-2"}), "Bearer second-secret");
    }

    void anEntryThatTheListLostIsNotOverwritten()
    {
        QCOMPARE(import(fileWith("token: first-secret")).status, 0);
        resetHome();
        VERIFY_CONTAINS(import(fileWith("token: second-secret")).out, "as \"prod-2\"");
        VERIFY_CONTAINS(runBatchscope({"credential", "prod"}).out, "first-secret");
    }

    void theFileWinsAndRefreshesTheCopyButRemovesNothing()
    {
        const QString file = fileWith("token: first-secret");
        QCOMPARE(import(file).status, 0);
        fileWith("token: rotated-secret");
        VERIFY_CONTAINS(runBatchscope({"credential", "prod"}).out, "first-secret");
        QCOMPARE(sentBy({"--context", "prod"}), "Bearer rotated-secret");
        VERIFY_CONTAINS(Keyring::lookup("prod"), "rotated-secret");

        fileWith({});
        QCOMPARE(sentBy({"--kubeconfig", file}), "Bearer rotated-secret");
        QCOMPARE(import(file).status, 0);
        fileWith("username: ann, password: a-password");
        VERIFY_CONTAINS(sentBy({"--kubeconfig", file}), "Basic ");
        VERIFY_CONTAINS(Keyring::lookup("prod"), "rotated-secret");
    }

    void aChangedSecretThatCannotBeTestedReplacesNothing()
    {
        const QString dead = "server: 'https://127.0.0.1:1'";
        const QString file = writeFile("offline.yaml", kubeconfig(dead, "token: first-secret", "prod"));
        QCOMPARE(import(file).status, 0);
        QCOMPARE(import(file).status, 0);
        QCOMPARE(runBatchscope({"contexts", "export", "prod"}).err, QString());

        writeFile(file, kubeconfig(dead, "token: untested-secret", "prod"));
        const Outcome exported = runBatchscope({"contexts", "export", "prod"});
        QCOMPARE(exported.status, 0);
        VERIFY_CONTAINS(exported.err, "The keychain keeps what it has");
        QCOMPARE(import(file).status, 1);
        VERIFY_CONTAINS(Keyring::lookup("prod"), "first-secret");
    }

    void anImportThatCannotLastIsRefused()
    {
        const QString file = writeFile(
            "mixed.yaml",
            kubeconfigOfAll(m_server.cluster(),
                            {{"oidc", "auth-provider: {name: oidc, config: {id-token: short-lived}}"},
                             {"viewed", "token: REDACTED"},
                             {"plain", "token: plain-secret"}}));
        const Outcome outcome = import(file);
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.err, "kubelogin");
        VERIFY_CONTAINS(outcome.err, "--raw");
        QCOMPARE(listed().toArray().size(), 1);
        QCOMPARE(sentBy({"--kubeconfig", file}), "Bearer short-lived");
    }

    void importsAtOnceKeepEverySecret()
    {
        std::deque<Daemon> imports;
        for (int i = 0; i < 6; ++i)
            imports.emplace_back(programPath(), QStringList{"contexts", "import",
                                                            fileWith(u"token: secret-%1"_s.arg(i), "default",
                                                                     u"%1.yaml"_s.arg(i))});
        EVENTUALLY(std::ranges::all_of(imports, [](const Daemon &one) { return one.exitStatus() == 0; }));
        QSet<QString> tokens;
        for (const QJsonValue context : listed().toArray())
            tokens.insert(runBatchscope({"credential", context["name"].toString()})
                              .json()["status"]["token"]
                              .toString());
        QCOMPARE(tokens.size(), 6);
    }

    void commandsGoOnOnceTheFileIsGone()
    {
        const QString file =
            writeFile("three.yaml", kubeconfigOfAll(m_server.cluster(), {{"us", "token: us-secret"},
                                                                         {"eu", "token: eu-secret"},
                                                                         {"lab", "token: lab-secret"}}));
        QCOMPARE(import(file).status, 0);
        QVERIFY(QFile::remove(file));
        QCOMPARE(sentBy({}), "Bearer us-secret");
        QCOMPARE(runBatchscope({"contexts", "use", "eu"}).status, 0);
        QCOMPARE(runBatchscope({"contexts", "use", "nowhere"}).status, 1);
        QCOMPARE(import(fileWith("token: later-secret", "later")).status, 0);
        QCOMPARE(sentBy({}), "Bearer eu-secret");
        QCOMPARE(rowWith(listed(), "eu")["current"], true);

        const QByteArray named = kubeconfig(m_server.cluster(), "token: named-secret");
        writeFile(".kube/config", named);
        VERIFY_CONTAINS(runBatchscope({"contexts", "use", "lab"}).out, "stays current");
        QCOMPARE(sentBy({}), "Bearer named-secret");
        QCOMPARE(contentOf(".kube/config"), named);
    }

    void forgettingTheLastCopyAsksInATerminalAndSaysWhatWasLost()
    {
        const QString file = fileWith("token: last-secret");
        const auto forgetInTerminal = [](const QByteArray &typed) {
            return run("script", {"-qec", shellQuoted(programPath()) + " contexts forget prod", "/dev/null"},
                       {}, typed);
        };
        QCOMPARE(import(file).status, 0);
        VERIFY_CONTAINS(forgetInTerminal("n\n").out, "still holds the same credentials");

        QCOMPARE(import(file).status, 0);
        QVERIFY(QFile::remove(file));
        const Outcome declined = forgetInTerminal("\n");
        QCOMPARE(declined.status, 1);
        VERIFY_CONTAINS(declined.out, "destroys the only known copy of its token");
        VERIFY_CONTAINS(Keyring::lookup("prod"), "last-secret");
        VERIFY_CONTAINS(forgetInTerminal("y\n").out, "now lost");
        QCOMPARE(Keyring::lookup("prod"), QString());
    }

    void aSecretGoesOnlyToItsOwnServer()
    {
        const FakeServer elsewhere;
        const QString file = fileWith("token: bound-secret");
        QCOMPARE(import(file).status, 0);
        const QString exported = runBatchscope({"contexts", "export", "prod"}).out;

        writeFile(file, kubeconfig(elsewhere.cluster(), {}, "prod"));
        QCOMPARE(runBatchscope({"report", "--kubeconfig", file}).status, 0);
        QCOMPARE(rowWith(listed({"--kubeconfig", file}), "prod")["stored"], false);
        QCOMPARE(sentBy({"--kubeconfig", file, "--context", "prod (imported)"}), "Bearer bound-secret");

        writeFile(file,
                  kubeconfig("insecure-skip-tls-verify: true, server: '" + m_server.url() + "'", {}, "prod"));
        QCOMPARE(sentBy({"--kubeconfig", file}), QString());

        writeFile(file, QString(exported).replace(m_server.url(), elsewhere.url()).toUtf8());
        VERIFY_CONTAINS(runBatchscope({"report", "--kubeconfig", file}).err, "They are not sent");

        const QString index = pathInHome(".config/batchscope/contexts.json");
        writeFile(index, contentOf(index).replace(m_server.url().toUtf8(), elsewhere.url().toUtf8()));
        writeFile(file, kubeconfig(elsewhere.cluster(), {}, "prod"));
        VERIFY_CONTAINS(runBatchscope({"report", "--kubeconfig", file}).err, "They are not sent");
        QCOMPARE(elsewhere.count(
                     [](const SeenRequest &request) { return request.headers.contains("Authorization"); }),
                 0);
    }

    void aPluginRunsOnlyAsAgreed()
    {
        const QString answer =
            R"(echo '{"apiVersion":"client.authentication.k8s.io/v1beta1","status":{"token":"'$KEY'"}}')";
        const QString user = "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: '%1', env: "
                             "[{name: KEY, value: env-secret}]}";
        const QString file = fileWith(user.arg(writeScript("login", "touch ~/ran; " + answer)));
        const Outcome refused = import(file);
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.err, pathInHome("login"));
        VERIFY_CONTAINS(refused.err, "--trust-exec");
        QVERIFY(!refused.err.contains("env-secret"));
        QCOMPARE(listed(), QJsonArray());

        QCOMPARE(runBatchscope({"contexts", "import", file, "--trust-exec"}).status, 0);
        QCOMPARE(listed().toArray().size(), 1);
        QVERIFY(!QFile::exists(pathInHome("ran")));
        QCOMPARE(ourFilesContaining("env-secret"), QStringList());

        fileWith(user.arg(writeScript("other", "touch ~/other-ran; " + answer)));
        QCOMPARE(sentBy({"--context", "prod"}), "Bearer env-secret");
        VERIFY_CONTAINS(runBatchscope({"credential", "prod"}).out, "env-secret");
        QVERIFY(!QFile::exists(pathInHome("other-ran")));
    }

    void aProxyPasswordStaysInTheKeychain()
    {
        const QString file =
            writeFile("proxied.yaml",
                      kubeconfig(m_server.cluster() + ", proxy-url: 'http://ann:proxy-secret@127.0.0.1:1'",
                                 "token: abcdefgh", "prod"));
        QCOMPARE(import(file).status, 0);
        const Outcome exported = runBatchscope({"contexts", "export", "prod"});
        VERIFY_CONTAINS(exported.err, "left out");
        QVERIFY(!exported.out.contains("proxy-secret"));
        QCOMPARE(ourFilesContaining("proxy-secret"), QStringList());

        writeFile(file, exported.out.toUtf8());
        QCOMPARE(import(file).status, 0);
        VERIFY_CONTAINS(Keyring::lookup("prod"), "proxy-secret");
    }

    void theWindowOffersImportsAndForgets()
    {
        const QString file = fileWith("token: window-secret");
        OpenWindow ui({file});
        QVERIFY(ui.click("Store in keychain"));
        EVENTUALLY(ui.text("outcomeBanner").contains("Stored in the keychain: prod"));
        VERIFY_CONTAINS(Keyring::lookup("prod"), "window-secret");
        EVENTUALLY(ui.session().directory().find("prod")->stored.has_value());

        ui.press(Qt::Key_K);
        QVERIFY(ui.click("Forget…"));
        QVERIFY(ui.click("Forget"));
        EVENTUALLY(ui.text("outcomeBanner").contains("Removed"));
        QCOMPARE(Keyring::lookup("prod"), QString());
    }

    void aDeclinedOfferIsNotRepeated()
    {
        OpenWindow ui({fileWith("token: window-secret")});
        QVERIFY(ui.click("No thanks"));
        ui.session().reconnect();
        EVENTUALLY(ui.text("freshness").startsWith("Live"));
        QVERIFY(!ui.visible("offerBanner"));
        QCOMPARE(Keyring::lookup("prod"), QString());
    }

    void theWindowShowsACommandBeforeItImports()
    {
        OpenWindow ui({fileWith({})});
        const QString file = fileWith(
            "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: cloud, args: ['<b>login']}",
            "cloud", "cloud.yaml");
        ui.press(Qt::Key_K);
        QVERIFY(ui.click("Import a kubeconfig…"));
        QVERIFY(ui.chooseFile(file));
        EVENTUALLY(ui.visible<QMessageBox>() != nullptr);
        VERIFY_CONTAINS(ui.visible<QMessageBox>()->text(), "cloud '<b>login'");
        QCOMPARE(ui.visible<QMessageBox>()->textFormat(), Qt::PlainText);
        QCOMPARE(Keyring::lookup("cloud"), QString());
        QVERIFY(ui.click("Allow and import"));
        EVENTUALLY(ui.session().directory().find("cloud") != nullptr);
    }

    void aLockedKeychainLosesNothingAndClaimsNothing()
    {
        const QString file = fileWith("token: locked-secret");
        QCOMPARE(import(file).status, 0);
        QVERIFY(QFile::remove(file));
        Keyring::lock();
        const Daemon bus("dbus-monitor", {"--session"});
        EVENTUALLY(bus.log().contains("member=NameLost"));
        for (const Outcome &outcome :
             {runBatchscope({"contexts", "forget", "prod"}), runBatchscope({"report"}),
              runBatchscope({"credential", "prod"}), runBatchscope({"contexts", "export", "prod"}),
              import(fileWith("token: other-secret", "other", "other.yaml"))}) {
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.err, "locked");
        }
        // With no terminal, nobody is asked to unlock it.
        EVENTUALLY(bus.log().count("string \"Locked\"") >= 5);
        QVERIFY(!bus.log().contains("member=Unlock"));
        m_keyring.restart();
        QCOMPARE(listed().toArray().size(), 1);
        QCOMPARE(sentBy({}), "Bearer locked-secret");
    }

    void aFrozenKeychainHoldsUpNoFile()
    {
        const QString file = fileWith("token: frozen-secret");
        QCOMPARE(import(file).status, 0);
        m_keyring.daemon().freeze();
        const Outcome report = runBatchscope({"report", "--kubeconfig", file});
        const Outcome credential = runBatchscope({"credential", "prod", "--timeout", "500ms"});
        const QFuture<QString> read = QtConcurrent::run([] { return errorOf(Keychain(1s).read("prod")); });
        EVENTUALLY(read.isFinished());
        m_keyring.daemon().thaw();

        QCOMPARE(report.status, 0);
        VERIFY_CONTAINS(report.err, "The keychain did not answer");
        VERIFY_CONTAINS(credential.err, "waiting for the keychain");
        VERIFY_CONTAINS(read.result(), "did not answer within 1 s");
    }

    void withoutAKeychainFilesWorkAndNothingIsStored()
    {
        m_keyring.stop();
        const auto restart = qScopeGuard([this] { m_keyring.restart(); });
        const QString file = fileWith("token: plain-secret");
        for (const QStringList &environment :
             {QStringList(), QStringList{"DBUS_SESSION_BUS_ADDRESS=unix:path=" + pathInHome("no-bus")}}) {
            const Outcome outcome = runBatchscope({"contexts", "import", file}, environment);
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.err, "No usable keychain");
        }
        QCOMPARE(sentBy({"--kubeconfig", file}), "Bearer plain-secret");
        QCOMPARE(listed(), QJsonArray());
        QCOMPARE(ourFilesContaining("plain-secret"), QStringList());
    }
};

BATCHSCOPE_TEST_MAIN(TestKeychain)
#include "tst_keychain.moc"
