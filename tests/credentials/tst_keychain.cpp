#include "models/credentials/keychain.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/keyring.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/pki.h"

#include <QMessageBox>
#include <QtConcurrentRun>

#include <deque>

using namespace batchscope;
using namespace batchscope::test;

/// The keychain as users meet it: through the commands and the window, on a real gnome-keyring.
class TestKeychain : public QObject
{
    Q_OBJECT

    static QString tokenWith(const QJsonObject &claims)
    {
        return "token: e30." +
               toBytes(claims).toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals) +
               ".unsigned";
    }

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
        QVERIFY(ourFilesContaining(m_server.url().toUtf8())
                    .contains(pathInHome(".config/batchscope/contexts.json")));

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
        VERIFY_CONTAINS(exported.err, "because the file's token could not be tested");
        QCOMPARE(import(file).status, 1);
        VERIFY_CONTAINS(Keyring::lookup("prod"), "first-secret");
    }

    void aPluginsSecretAndAProxysPasswordAreTestedToo_data()
    {
        QTest::addColumn<QString>("content");
        const QString dead = "server: 'https://127.0.0.1:1'";
        QTest::newRow("plugin") << QString(
            kubeconfig(dead,
                       "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: 'false', args: "
                       "[--password=first-secret]}",
                       "prod"));
        QTest::newRow("proxy") << QString(kubeconfig(
            dead + ", proxy-url: 'http://ann:first-secret@127.0.0.1:1'", "token: abcdefgh", "prod"));
    }

    void aPluginsSecretAndAProxysPasswordAreTestedToo()
    {
        QFETCH(QString, content);
        const QStringList arguments{"contexts", "import", writeFile("source.yaml", content.toUtf8()),
                                    "--trust-exec"};
        QCOMPARE(runBatchscope(arguments).status, 0);
        writeFile("source.yaml", content.replace("first-secret", "mistyped").toUtf8());
        VERIFY_CONTAINS(runBatchscope(arguments).err, "The keychain keeps what it has");
        VERIFY_CONTAINS(Keyring::lookup("prod"), "first-secret");
    }

    void aCredentialThatExpiresSoonIsPointedOut()
    {
        const auto importedWith = [this](Duration left) {
            const Outcome outcome =
                import(fileWith(tokenWith({{"exp", qint64((systemNow() + left).time_since_epoch() / 1s)}})));
            return outcome.out + outcome.err;
        };
        VERIFY_CONTAINS(importedWith(-1h), "was not imported. Its credential expired");
        VERIFY_CONTAINS(importedWith(1h), "valid only until");
        QCOMPARE(importedWith(24h * 365), "Imported \"prod\".\n");
    }

    void anotherUsersSecretIsStoredBesideTheFirst_data()
    {
        QTest::addColumn<QByteArray>("first");
        QTest::addColumn<QByteArray>("second");
        const auto as = [this](const QString &name, const QString &user) {
            return u"{current-context: prod, clusters: [{name: c, cluster: {%1}}], users: [{name: %2, user: "
                   u"{%3}}], "
                   "contexts: [{name: prod, context: {cluster: c, user: %2}}]}"_s
                       .arg(m_server.cluster(), name, user)
                       .toUtf8();
        };
        const auto certificateOf = [](const QString &name) {
            const KeyPair pair = makeAuthority(name);
            return u"client-certificate-data: %1, client-key-data: %2"_s.arg(base64Of(pair.certificate),
                                                                             base64Of(pair.key));
        };
        QTest::newRow("name") << as("admin", "token: first-secret") << as("intern", "token: second-secret");
        QTest::newRow("subject") << as("u", tokenWith({{"sub", "admin"}}))
                                 << as("u", tokenWith({{"sub", "intern"}}));
        QTest::newRow("certificate") << as("u", certificateOf("admin")) << as("u", certificateOf("intern"));
        QTest::newRow("a token for a key")
            << as("u", certificateOf("admin")) << as("u", "token: second-secret");
    }

    void anotherUsersSecretIsStoredBesideTheFirst()
    {
        QFETCH(QByteArray, first);
        QFETCH(QByteArray, second);
        const QString file = writeFile(".kube/config", first);
        QCOMPARE(import(file).status, 0);
        const QString stored = Keyring::lookup("prod");
        writeFile(file, second);
        VERIFY_CONTAINS(runBatchscope({"report"}).err, "names another user");
        VERIFY_CONTAINS(import(file).out, "as \"prod-2\"");
        QCOMPARE(runBatchscope({"report"}).err.contains("keychain"), false);
        VERIFY_CONTAINS(runBatchscope({"contexts", "forget", "prod"}).err, "may mean two imports");
        QCOMPARE(Keyring::lookup("prod"), stored);

        QVERIFY(QFile::remove(file));
        QCOMPARE(rowWith(listed(), "prod-2")["current"], true);
    }

    void aNamesakeInTheKeychainNeverBecomesCurrent()
    {
        const FakeServer elsewhere;
        const QString earlier =
            writeFile("earlier.yaml", kubeconfig(elsewhere.cluster(), "token: earlier-secret", "prod"));
        QCOMPARE(import(earlier).status, 0);
        const QString file = fileWith("token: later-secret", "prod", ".kube/config");
        VERIFY_CONTAINS(import(file).out, "as \"prod-2\"");
        const auto exportedCurrent = [] {
            const QByteArray exported = runBatchscope({"contexts", "export", "--all"}).out.toUtf8();
            return loadKubeconfig({{writeFile("exported.yaml", exported)}}).currentContext;
        };
        QCOMPARE(exportedCurrent(), "prod-2");

        QCOMPARE(runBatchscope({"contexts", "use", "prod"}).status, 0);
        {
            const OpenWindow ui({file});
            EVENTUALLY(ui.text("freshness").startsWith("Live"));
        }
        QVERIFY(QFile::remove(file));
        QCOMPARE(sentBy({}), "Bearer later-secret");
        QCOMPARE(Workspace{{{file}}}.loadDirectory().lastOpened, "prod-2");

        fileWith("token: not-imported", "other", ".kube/config");
        QCOMPARE(exportedCurrent(), QString());
    }

    void theWindowsExportReplacesNoFileAndSaysWhatItLacks()
    {
        const QString file =
            writeFile("both.yaml", kubeconfigOfAll(m_server.cluster(),
                                                   {{"prod", "token: prod-secret"},
                                                    {"basic", "username: ann, password: a-password"}}));
        QCOMPARE(import(file).status, 0);
        const QByteArray onlyUsers = "users: [{name: ann, user: {token: only-copy}}]";
        OpenWindow ui({file});
        const auto saveAs = [&](const QString &path) {
            for (QAction *action : ui.window().findChildren<QAction *>()) {
                if (action->text().contains("without secrets"))
                    action->trigger();
            }
            return ui.chooseFile(path);
        };
        QVERIFY(saveAs(writeFile("users.yaml", onlyUsers)));
        EVENTUALLY(ui.text("outcomeBanner").contains("is left as it is"));
        QCOMPARE(contentOf("users.yaml"), onlyUsers);
        QVERIFY(saveAs(pathInHome("fresh.yaml")));
        EVENTUALLY(ui.text("outcomeBanner").contains("\"basic\" has no token"));
        QCOMPARE(loadKubeconfig({{pathInHome("fresh.yaml")}}).contexts.size(), 1);
    }

    void theWindowsExportRefreshesContextsThatWereNotOpened()
    {
        const auto fileOf = [this](const QString &token) {
            return writeFile("both.yaml",
                             kubeconfigOfAll(m_server.cluster(), {{"open", "token: open-secret"},
                                                                  {"unopened", "token: " + token}}));
        };
        QCOMPARE(import(fileOf("first-secret")).status, 0);
        OpenWindow ui({fileOf("rotated-secret")});
        for (QAction *action : ui.window().findChildren<QAction *>()) {
            if (action->text().contains("without secrets"))
                action->trigger();
        }
        QVERIFY(ui.chooseFile(pathInHome("rotated.yaml")));
        EVENTUALLY(ui.text("outcomeBanner").contains("Saved"));
        VERIFY_CONTAINS(Keyring::lookup("unopened"), "rotated-secret");
    }

    void anImportThatCannotLastIsRefused()
    {
        const QString file = writeFile(
            "mixed.yaml",
            kubeconfigOfAll(
                m_server.cluster(),
                {{"oidc", "auth-provider: {name: oidc, config: {id-token: short-lived}}"},
                 {"viewed", "token: REDACTED"},
                 {"viewed-key", "client-certificate-data: DATA+OMITTED, client-key-data: DATA+OMITTED"},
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
        VERIFY_CONTAINS(forgetInTerminal("n\n").out, "held no secret that a kubeconfig does not");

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
