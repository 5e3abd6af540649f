#include "models/credentials/credential.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/followed.h"

#include <future>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr auto version = "client.authentication.k8s.io/v1beta1";

QString printing(const QString &status)
{
    return uR"(cat <<END
{"apiVersion": "%1", "kind": "ExecCredential", "status": {%2}}
END)"_s.arg(version, status);
}

ExecPlugin pluginRunning(const QString &script)
{
    return {.apiVersion = version,
            .command = writeScript("plugin", script),
            .env = {{"API_KEY", "s3cr3t-value"}}};
}

/// A user whose plugin counts its runs, and hands out "token-1", "token-2" and so on.
QString countingUser(const QString &moreStatus = {}, const QString &before = {})
{
    writeFile("runs", {});
    const QString script =
        "echo >>~/runs\n" + before + '\n' + printing(R"x("token": "token-$(wc -l <~/runs)")x" + moreStatus);
    return u"exec: {apiVersion: %1, command: '%2'}"_s.arg(version, writeScript("plugin", script));
}

qsizetype runs()
{
    return contentOf("runs").size();
}

FakeServer::Fault accepting(const QString &token)
{
    return [token](const SeenRequest &request) {
        return request.headers.value("Authorization") == "Bearer " + token ? std::nullopt
                                                                           : std::optional(Answer{401});
    };
}

bool sees(const FakeServer &server, qsizetype moreRequests)
{
    const qsizetype before = server.requests().size();
    return eventually([&] { return server.requests().size() >= before + moreRequests; });
}

} // namespace

class TestExecPlugin : public QObject
{
    Q_OBJECT

private slots:
    void getsItsArgumentsEnvironmentAndCluster()
    {
        ExecPlugin plugin =
            pluginRunning("echo \"$KUBERNETES_EXEC_INFO\" >~/info\n" + printing(R"("token": "$1 $API_KEY")"));
        plugin.args = {"$(not run); *"};
        plugin.provideClusterInfo = true;
        const Result<Credential> credential =
            runExecPlugin(plugin, {.server = QUrl("https://a.test"), .execConfig = "x"}, {});
        QCOMPARE(credential->token, "$(not run); * s3cr3t-value");
        QCOMPARE(yaml(contentOf("info")),
                 yaml(u"{apiVersion: %1, kind: ExecCredential, spec: {interactive: false, "
                      "cluster: {server: 'https://a.test', config: x}}}"_s.arg(version)));
    }

    void failure_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("cause");
        QTest::newRow("exit status") << "echo \"session expired for $API_KEY\" >&2; exit 3"
                                     << "status 3. It said: session expired for [hidden]";
        QTest::newRow("crash") << "kill -KILL $$" << "crashed";
        QTest::newRow("not JSON") << "echo $API_KEY" << "did not print an ExecCredential";
        QTest::newRow("other version")
            << R"(echo '{"apiVersion": "v0", "status": {"token": "s3cr3t-value"}}')" << version;
        QTest::newRow("nothing") << printing({}) << "neither a token nor a certificate";
        QTest::newRow("half a pair") << printing(R"("clientKeyData": "s3cr3t-value")") << "only one of";
        QTest::newRow("bad time") << printing(R"("token": "t", "expirationTimestamp": "soon")")
                                  << "is not a time";
        QTest::newRow("prompts") << "read -r answer || { echo 'no input' >&2; exit 1; }" << "no input";
        QTest::newRow("endless output") << "yes" << "limit of 1 MiB";
        QTest::newRow("endless errors") << "yes >&2" << "limit of 1 MiB";
    }

    void failure()
    {
        QFETCH(QString, script);
        QFETCH(QString, cause);
        const Result<Credential> credential = runExecPlugin(pluginRunning(script), {}, {});
        VERIFY_CONTAINS(errorOf(credential), cause);
        QCOMPARE(credential.error().kind, ErrorKind::LoginRequired);
        QVERIFY(!errorOf(credential).contains("s3cr3t"));
    }

    void aHangingPluginIsHeardAndEndedWithItsChildren()
    {
        QString heard;
        const PluginRun run{.timeout = 2s, .onProgress = [&](const QString &text) { heard = text; }};
        const QString error = errorOf(runExecPlugin(
            pluginRunning("sleep 600 & echo $! >~/child; echo 'Visit the page' >&2; wait"), {}, run));
        VERIFY_CONTAINS(error, "did not finish within 2 s. It said: Visit the page");
        VERIFY_CONTAINS(heard, "Visit the page");
        const QString status = "/proc/" + contentOf("child").trimmed() + "/status";
        EVENTUALLY(!contentOf(status).contains("sleeping"));
    }

    void alwaysNeedsATerminal()
    {
        ExecPlugin plugin = pluginRunning(printing(R"("token": "t")"));
        plugin.interactiveMode = InteractiveMode::Always;
        VERIFY_CONTAINS(errorOf(runExecPlugin(plugin, {}, {})), "no terminal");
        QVERIFY(runExecPlugin(plugin, {}, {.hasTerminal = true}));
    }

    void isFoundOnTheLoginShellsPath()
    {
        writeScript("tools/cloud-login", printing(R"("token": "found")"));
        const ExecPlugin plugin{
            .apiVersion = version, .command = "cloud-login", .installHint = "Get it from your cloud."};
        const QString error = errorOf(runExecPlugin(plugin, {}, {}));
        for (const char *part : {"cloud-login was not found in", "/usr/bin", "Get it from your cloud."})
            VERIFY_CONTAINS(error, part);

        writeFile(".profile", "printf 'Welcome'; PATH=$HOME/tools:$PATH");
        QCOMPARE(runExecPlugin(plugin, {}, {}).value_or(Credential()).token, "found");
    }

    void oneRunsAtATime()
    {
        const ExecPlugin plugin =
            pluginRunning("mkdir ~/turn || exit 1; sleep 0.1; rmdir ~/turn\n" + printing(R"("token": "t")"));
        std::array<std::future<bool>, 4> attempts;
        for (std::future<bool> &attempt : attempts)
            attempt =
                std::async(std::launch::async, [&] { return runExecPlugin(plugin, {}, {}).has_value(); });
        for (std::future<bool> &attempt : attempts)
            QVERIFY(attempt.get());
    }

    void isKeptUntilItIsRefusedAndThenRenewedOnce()
    {
        FakeServer server;
        server.setFault(accepting("token-1"));
        const Followed followed(server.context(countingUser()));
        QVERIFY(sees(server, 20));
        QCOMPARE(runs(), 1);

        server.setFault(accepting("token-2"));
        QVERIFY(sees(server, 20));
        QCOMPARE(runs(), 2);
        QCOMPARE(followed->link.state, LinkState::Live);

        server.setFault(accepting("nothing"));
        EVENTUALLY(followed->link.state == LinkState::LoginRequired);
        VERIFY_CONTAINS(followed->link.message, "refused the token of the user \"test\"");
        QVERIFY(sees(server, 5));
        QCOMPARE(runs(), 3);
    }

    void isRenewedWhenItExpires()
    {
        FakeServer server;
        std::atomic<Duration> ahead{0s};
        MonitorOptions options = quickOptions();
        options.clock = [&] { return systemNow() + ahead.load(); };
        const QString expiry = uR"(, "expirationTimestamp": "%1")"_s.arg(toRfc3339(systemNow() + 1h));
        const Followed followed(server.context(countingUser(expiry)), options);
        QVERIFY(sees(server, 20));
        QCOMPARE(runs(), 1);
        ahead = 2h;
        EVENTUALLY(server.requests().last().headers.value("Authorization") == "Bearer token-2");
    }

    void aFailedPluginIsNotRunAgainUnasked()
    {
        const FakeServer server;
        int failures = 0;
        const Monitor monitor(server.context(countingUser({}, "echo 'Run login first' >&2; exit 1")),
                              quickOptions());
        connect(&monitor, &Monitor::linkChanged, [&](const LinkStatus &link) {
            failures +=
                link.state == LinkState::LoginRequired && link.message.contains("Run login first") ? 1 : 0;
        });
        EVENTUALLY(failures >= 5);
        QCOMPARE(runs(), 1);
        QCOMPARE(server.requests().size(), 0);
    }

    void closingAContextEndsItsPlugin()
    {
        const FakeServer server;
        writeFile("self", {});
        {
            const Followed followed(server.context(countingUser({}, "echo $$ >~/self; sleep 600")));
            EVENTUALLY(contentOf("self").endsWith('\n'));
        }
        QVERIFY(!QFile::exists("/proc/" + contentOf("self").trimmed()));
    }

    void aTokenFileIsReadAgainEachMinute()
    {
        FakeServer server;
        std::atomic<Duration> ahead{0s};
        MonitorOptions options = quickOptions();
        options.clock = [&] { return systemNow() + ahead.load(); };
        const Followed followed(server.context("tokenFile: " + writeFile("token", "first\n")), options);
        EVENTUALLY(followed->isSettled());
        writeFile("token", "second\n");
        ahead = 61s;
        EVENTUALLY(server.requests().last().headers.value("Authorization") == "Bearer second");
    }

    void anExpiredIdTokenIsNotRefreshed()
    {
        const FakeServer server;
        const QString token =
            "e30." + QByteArray(R"({"exp": 86400})").toBase64(QByteArray::OmitTrailingEquals) + ".x";
        const QString error = errorOf(obtainCredential(
            server.context("auth-provider: {name: oidc, config: {id-token: " + token + "}}"), {}));
        VERIFY_CONTAINS(error, "expired on 1970-01-0");
        VERIFY_CONTAINS(error, "Run kubectl once");
    }

    void plainHttpGetsNoCredentialAndRunsNothing()
    {
        const FakeServer server;
        Context context = server.context(countingUser());
        context.cluster.server.setScheme("http");
        QCOMPARE(authorizationOf(*obtainCredential(context, {})), QByteArray());
        QCOMPARE(runs(), 0);
    }

    void aPasswordIsSentAsBasic()
    {
        const FakeServer server;
        QCOMPARE(authorizationOf(*obtainCredential(server.context("username: ann, password: pw"), {})),
                 "Basic YW5uOnB3");
    }
};

BATCHSCOPE_TEST_MAIN(TestExecPlugin)
#include "tst_execplugin.moc"
