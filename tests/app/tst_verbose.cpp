#include "models/support/settings.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/keyring.h"
#include "tests/fixtures/pki.h"

#include <QRegularExpression>

#include <httplib.h>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Every secret in this file contains it.
constexpr auto secret = "s3cr3t";

QStringList requestLines(const Outcome &outcome)
{
    return outcome.err.split('\n').filter(QRegularExpression(R"(^batchscope: GET \S+ .+ in \d+ ms$)"));
}

bool hasLogged(const Outcome &outcome, const QString &part)
{
    return !requestLines(outcome).filter(part).isEmpty();
}

Outcome reportVerbosely(const QString &kubeconfigFile)
{
    return runBatchscope({"report", "-v", "--kubeconfig", kubeconfigFile});
}

/// Refuses the list of pods, and quotes the request's credential wherever it can.
std::optional<Answer> echoCredential(const SeenRequest &request)
{
    if (!request.isListOf("pods"))
        return std::nullopt;
    const QString credential = request.headers.value("Authorization");
    return Answer{403, toBytes({{"kind", "Status"}, {"message", credential}}), {{"Warning", credential}}};
}

} // namespace

class TestVerbose : public QObject
{
    Q_OBJECT

    Keyring m_keyring;

private slots:
    void init() { resetHome(); }

    void everyCommandTakesIt_data()
    {
        QTest::addColumn<QString>("command");
        for (const char *command :
             {"report", "export", "doctor", "contexts", "credential", "metrics", "serve", "usage"})
            QTest::newRow(command) << command;
    }

    void everyCommandTakesIt()
    {
        QFETCH(QString, command);
        VERIFY_CONTAINS(runBatchscope({"-v", command, "--verbose", "--help"}).out, "-v, --verbose");
    }

    void eachRequestIsLoggedAndOnlyWhenAskedFor()
    {
        const FakeServer server;
        const QString file = server.context().sourceFile;
        const Outcome verbose = runBatchscope({"report", "--verbose", "-o", "json", "--kubeconfig", file});
        QCOMPARE(verbose.status, 0);
        QVERIFY(verbose.cluster().isObject());
        QVERIFY(hasLogged(verbose, server.url() + "/api/v1/pods?limit=100 200 in"));
        QVERIFY(hasLogged(verbose, "/namespaces/kube-system 404 in"));
        for (const SeenRequest &request : server.requests())
            QVERIFY2(hasLogged(verbose, server.url() + request.path), qPrintable(request.path));

        QCOMPARE(requestLines(runBatchscope({"report", "--kubeconfig", file})), QStringList());
    }

    void noCredentialIsLogged_data()
    {
        QTest::addColumn<QString>("user");
        QTest::addColumn<QString>("sent");
        const QString plugin = writeScript(
            "login",
            R"(echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "'$KEY-$1-s3cr3t'"}}')");
        const QString idToken =
            "e30." + QByteArray(R"({"exp": 99999999999})").toBase64(QByteArray::OmitTrailingEquals) +
            ".s3cr3t";
        QTest::newRow("token") << "token: s3cr3t-token" << "s3cr3t-token";
        QTest::newRow("token file") << "tokenFile: " + writeFile("token", "s3cr3t-file") << "s3cr3t-file";
        QTest::newRow("password") << "username: ann, password: s3cr3t-password"
                                  << QString(QByteArray("ann:s3cr3t-password").toBase64());
        QTest::newRow("exec plugin")
            << "exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: " +
                   plugin + ", args: [s3cr3t-argument], env: [{name: KEY, value: s3cr3t-variable}]}"
            << "s3cr3t-variable-s3cr3t-argument-s3cr3t";
        QTest::newRow("OIDC") << "auth-provider: {name: oidc, config: {client-secret: s3cr3t-client, "
                                 "refresh-token: s3cr3t-refresh, id-token: " +
                                     idToken + "}}"
                              << idToken;
    }

    void noCredentialIsLogged()
    {
        QFETCH(QString, user);
        QFETCH(QString, sent);
        FakeServer server;
        server.setFault(echoCredential);
        const Outcome outcome = reportVerbosely(server.context(user).sourceFile);
        QVERIFY2(hasLogged(outcome, "/api/v1/pods?limit=100 403 in"), qPrintable(outcome.err));
        VERIFY_CONTAINS(server.requests().first().headers.value("Authorization"), sent);
        QVERIFY2(!outcome.err.contains(secret) && !outcome.err.contains(sent), qPrintable(outcome.err));
    }

    void noClientKeyIsLogged()
    {
        const FakeServer server;
        const KeyPair pair = issue(makeAuthority("clients"), {"ann"});
        const Outcome outcome =
            reportVerbosely(server
                                .context(u"client-certificate: %1, client-key-data: %2"_s.arg(
                                    pair.certificate, base64Of(pair.key)))
                                .sourceFile);
        QVERIFY2(hasLogged(outcome, "/api/v1/pods?limit=100 200 in"), qPrintable(outcome.err));
        QVERIFY(!outcome.err.contains(contentOf(pair.key).split('\n').at(1)));
        QVERIFY(!outcome.err.contains(base64Of(pair.key).left(60)));
    }

    void noProxyPasswordIsLogged()
    {
        const FakeServer server;
        // This server knows no CONNECT, so as a proxy it refuses every request.
        const HttpServer proxy([](const httplib::Request &, httplib::Response &) {});
        const QString cluster =
            server.cluster() + u", proxy-url: 'http://ann:s3cr3t-proxy@%1'"_s.arg(proxy.url()->authority());
        const Outcome outcome = reportVerbosely(writeFile("proxied.yaml", kubeconfig(cluster)));
        QVERIFY2(hasLogged(outcome, server.url() + "/version no answer ("), qPrintable(outcome.err));
        QVERIFY2(!outcome.err.contains(secret), qPrintable(outcome.err));
        QVERIFY(!outcome.err.contains(QByteArray("ann:s3cr3t-proxy").toBase64()));
    }

    void noPrometheusTokenIsLogged_data()
    {
        QTest::addColumn<QString>("tokenCommand");
        QTest::newRow("from a command") << "echo s3cr3t-prometheus";
        QTest::newRow("from the keychain") << QString();
    }

    void noPrometheusTokenIsLogged()
    {
        QFETCH(QString, tokenCommand);
        std::atomic_bool hasSeenToken = false;
        const HttpServer prometheus([&](const httplib::Request &request, httplib::Response &response) {
            hasSeenToken = request.get_header_value("Authorization") == "Bearer s3cr3t-prometheus";
            response.status = 403;
            response.set_content(request.get_header_value("Authorization"), "text/plain");
        });
        const PrometheusSettings settings{prometheus.url()->toString(), tokenCommand, tokenCommand.isEmpty()};
        Keyring::store(settings.keychainEntry(), "s3cr3t-prometheus");
        QVERIFY(Settings().changeContext("test", [&](ContextSettings &all) { all.prometheus = settings; }));
        const FakeServer server;
        const Outcome outcome = reportVerbosely(server.context().sourceFile);
        QVERIFY2(hasLogged(outcome, settings.address + "/api/v1/query 403 in"), qPrintable(outcome.err));
        QVERIFY(hasSeenToken);
        QVERIFY2(!outcome.err.contains(secret), qPrintable(outcome.err));
    }

    void noSecretInAServersUrlIsLogged()
    {
        const FakeServer server;
        const QString url = server.url().replace("://", "://ann:s3cr3t-user@") + "?key=s3cr3t-query";
        const Outcome outcome =
            reportVerbosely(writeFile("url.yaml", kubeconfig(server.cluster().replace(server.url(), url))));
        QVERIFY2(hasLogged(outcome, server.url() + "/api/v1/pods?limit=100 200 in"), qPrintable(outcome.err));
        QVERIFY2(!outcome.err.contains(secret), qPrintable(outcome.err));
    }

    void noSecretInAMetricsUrlIsLogged()
    {
        const HttpServer exporter([](const httplib::Request &request, httplib::Response &response) {
            response.set_content(request.get_param_value("key") == "s3cr3t-value" ? "up 1\n" : "",
                                 "text/plain");
        });
        QString url = exporter.url()->toString() + "/metrics";
        const Outcome outcome =
            runBatchscope({"metrics", "-v", url + "?key=s3cr3t-value&s3cr3t-name#s3cr3t"});
        VERIFY_CONTAINS(outcome.out, "up");
        QVERIFY2(hasLogged(outcome, url + " 200 in"), qPrintable(outcome.err));
        QVERIFY2(!outcome.err.contains(secret), qPrintable(outcome.err));

        const Outcome refused = runBatchscope({"metrics", "-v", url.replace("://", "://ann:s3cr3t-user@")});
        QCOMPARE(refused.status, 1);
        QVERIFY2(!refused.err.contains(secret), qPrintable(refused.err));
    }

    void controlCharactersInANameStayText()
    {
        FakeServer server;
        QJsonObject pod = object(
            "a/operator", "spec: {containers: [{name: c}]}, status: {phase: Running, podIP: 127.0.0.1}",
            "labels: {control-plane: kubeflow-training-operator}");
        QJsonObject metadata = pod["metadata"].toObject();
        metadata["name"] = u"red\u001b[31m\nline\u009b"_s;
        pod["metadata"] = metadata;
        server.api().put(podsResource(), pod);
        const Outcome outcome = reportVerbosely(server.context().sourceFile);
        QVERIFY2(hasLogged(outcome, "red%1B%5B31m%0Aline%C2%9B"), qPrintable(outcome.err));
        QVERIFY(!outcome.err.contains(QChar(0x1b)) && !outcome.err.contains(QChar(0x9b)));
    }
};

BATCHSCOPE_TEST_MAIN(TestVerbose)
#include "tst_verbose.moc"
