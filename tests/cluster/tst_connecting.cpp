#include "models/api/tunnel.h"
#include "models/kubeconfig/kubeconfig.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/followed.h"
#include "tests/fixtures/keyring.h"
#include "tests/fixtures/testserver.h"

#include <QFileInfo>

#include <httplib.h>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr auto works = "";

void row(const char *name, const QByteArray &config, const char *cause = works,
         const QStringList &environment = {})
{
    QTest::newRow(name) << config << cause << environment;
}

QString inData(const KeyPair &pair)
{
    return u"client-certificate-data: %1, client-key-data: %2"_s.arg(base64Of(pair.certificate),
                                                                     base64Of(pair.key));
}

QString plugin(const QString &name, const QString &version, const QJsonObject &status,
               const QString &more = {})
{
    const QString full = "client.authentication.k8s.io/" + version;
    const QString answer = writeFile(
        name + ".json", toBytes({{"apiVersion", full}, {"kind", "ExecCredential"}, {"status", status}}));
    writeScript("bin/" + name, "cat " + answer);
    return u"exec: {apiVersion: %1, command: bin/%2, %3}"_s.arg(full, name, more);
}

Outcome kubectlGetNodes(const QString &file, const QStringList &environment = {})
{
    return run("kubectl", {"--kubeconfig", file, "--request-timeout=10s", "get", "nodes"}, environment);
}

} // namespace

/// Where kubectl connects, Batchscope does; where kubectl refuses, Batchscope refuses and names the cause.
class TestConnecting : public QObject
{
    Q_OBJECT

    QByteArray asUser(const QString &user) const { return kubeconfig(m_cluster.cluster(), user); }
    QByteArray toCluster(const QString &cluster) const { return kubeconfig(cluster, m_token); }

    /// Stands in for Rancher, or for `kubectl proxy`: signs in itself, and passes on what is below a path.
    void forward(const httplib::Request &request, httplib::Response &response) const
    {
        const std::string prefix = "/k8s/clusters/c-1";
        httplib::SSLClient upstream("127.0.0.1", ControlPlane::port);
        upstream.set_ca_cert_path(m_cluster.authority().certificate.toStdString());
        upstream.set_bearer_token_auth(ControlPlane::tokenOf("admin").toStdString());
        const bool leaksCredential =
            request.get_header_value("Host").ends_with(std::to_string(m_plainFront.url()->port())) &&
            request.has_header("Authorization");
        response.status = 400;
        if (!request.path.starts_with(prefix) || leaksCredential)
            return;
        if (const httplib::Result answer = upstream.Get(request.target.substr(prefix.size()))) {
            response.status = answer->status;
            response.set_content(answer->body, "application/json;charset=utf-8");
        }
    }

    void addFileRows()
    {
        const QByteArray clean = asUser(m_token);
        row("token", clean);
        row("JSON", toBytes(yaml(clean)));
        row("CRLF and byte-order mark", "\xef\xbb\xbf" + QByteArray(clean).replace("\n", "\r\n"));
        row("UTF-16", QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom)
                          .encode(QString::fromUtf8(clean)));
        row("anchors and merge keys", "x: &base {" + m_token.toUtf8() + "}\n" + asUser("<<: *base"));
        row("merge key after its own key",
            "x: &base {" + m_token.toUtf8() + "}\n" + asUser("token: overridden, <<: *base"));
        row("nulls and unknown fields",
            asUser(m_token + ", exec: null, as-groups: null, later: {a: 1}") + "preferences: null\n");
        row("no kind", QByteArray(clean).replace("apiVersion: v1\nkind: Config\n", ""));
        row("odd names", kubeconfig(m_cluster.cluster(), m_token, "arn:aws:eks/prød@1"));
        row("repeated name", QByteArray(clean).replace("users: [", "users: [{name: test, user: {}}, "),
            "is repeated");
        row("not YAML", clean + "\t[", "line");
        row("quoted flag", toCluster(m_cluster.cluster() + ", disable-compression: 'true'"), "true or false");
        row("missing cluster", QByteArray(clean).replace("{cluster: \"test\"", "{cluster: gone"),
            "cluster \"gone\"");
    }

    void addTlsRows()
    {
        const KeyPair &ca = m_cluster.authority();
        const KeyPair ec = issue(ca, {"ec"});
        const KeyPair rsa = issue(ca, {.name = "rsa", .algorithm = {"-algorithm", "RSA"}});
        const auto traditional = [](const KeyPair &pair, const QByteArray &before) {
            return KeyPair{
                pair.certificate,
                writeFile(pair.key + ".old",
                          before + mustRun("openssl", {"pkey", "-traditional", "-in", pair.key}).toUtf8())};
        };
        row("EC, PKCS#8", asUser(inData(ec)));
        row("EC, SEC1 after its parameters",
            asUser(inData(traditional(ec, mustRun("openssl", {"ecparam", "-name", "prime256v1"}).toUtf8()))));
        row("RSA, PKCS#8", asUser(inData(rsa)));
        row("RSA, PKCS#1", asUser(inData(traditional(rsa, {}))));
        row("Ed25519", asUser(inData(issue(ca, {.name = "ed", .algorithm = {"-algorithm", "ED25519"}}))));
        const KeyPair intermediate =
            issue(ca, {"intermediate", "/CN=intermediate", "basicConstraints=critical,CA:TRUE"});
        const KeyPair leaf = issue(intermediate, {"leaf"});
        row("chain", asUser(inData({writeFile("chain.crt", contentOf(leaf.certificate) +
                                                               contentOf(intermediate.certificate)),
                                    leaf.key})));
        row("relative files", kubeconfig("server: 'https://127.0.0.1:6443', certificate-authority: pki/" +
                                             QFileInfo(ca.certificate).fileName(),
                                         "client-certificate: pki/ec.crt, client-key: ./pki/ec.key"));
        const KeyPair expired = issue(ca, {.name = "expired", .days = -1});
        row("expired certificate", asUser(inData(expired)), "client certificate expired on 20");
        row("expired certificate beside a token", asUser(inData(expired) + ", " + m_token));
        row("another certificate's key", asUser(inData({ec.certificate, rsa.key})), "does not belong");
        row("certificate without key", asUser("client-certificate: pki/ec.crt"), "no client-key");
        row("file beside its twin", asUser(inData(ec) + ", client-key: pki/ec.key"),
            "both client-key and client-key-data");
        row("tilde", asUser("client-certificate: ~/pki/ec.crt, client-key: pki/ec.key"),
            "~/pki/ec.crt does not exist");

        const QString server = "server: 'https://127.0.0.1:6443', ";
        row("system roots", toCluster(server), "not trusted");
        row("another CA", toCluster(server + "certificate-authority: " + makeAuthority("other").certificate),
            "not trusted");
        row("CA that is no certificate", toCluster(server + "certificate-authority-data: bm8gUEVN"),
            "not a PEM certificate");
        row("insecure", toCluster(server + "insecure-skip-tls-verify: true"));
        row("insecure beside a CA", toCluster(m_cluster.cluster() + ", insecure-skip-tls-verify: true"),
            "keep one");
        row("unlisted address", toCluster(m_cluster.cluster("https://127.0.0.2:6443")), "tls-server-name");
        row("tls-server-name",
            toCluster(m_cluster.cluster("https://127.0.0.2:6443") + ", tls-server-name: api.internal.test"));
        row("wrong tls-server-name", toCluster(m_cluster.cluster() + ", tls-server-name: other.test"),
            "other.test");
    }

    /// A cluster entry, without a CA, for a front that has this certificate.
    QString frontWith(const KeyPair &pair)
    {
        const TestServer &front =
            m_fronts.emplace_back(std::bind_front(&TestConnecting::forward, this), pair);
        return "server: '" + front.url()->toString() + "/k8s/clusters/c-1', ";
    }

    void addTrustRows()
    {
        const KeyPair root = makeAuthority("root");
        const auto intermediate = [&](const QString &name, int days = 2) {
            return issue(root, {.name = name,
                                .subject = "/CN=" + name,
                                .extension = "basicConstraints=critical,CA:TRUE",
                                .days = days});
        };
        const auto trusting = [this](const QString &server, const KeyPair &pair) {
            return toCluster(server + "certificate-authority: " + pair.certificate);
        };
        const KeyPair ours = intermediate("ours");
        const KeyPair leaf = issueForServer(ours, "below-ours");
        const QString withChain = frontWith(
            {writeFile("served.crt", contentOf(leaf.certificate) + contentOf(ours.certificate)), leaf.key});
        row("intermediate as the CA", trusting(withChain, ours));
        row("intermediate that the server does not send", trusting(frontWith(leaf), ours));
        row("another intermediate of that root", trusting(withChain, intermediate("theirs")), "not trusted");
        row("the server's own certificate as the CA", trusting(withChain, leaf));
        row("another server's certificate as the CA", trusting(withChain, issueForServer(ours, "sibling")),
            "not trusted");
        const KeyPair ended = intermediate("ended", -1);
        row("expired CA", trusting(frontWith(issueForServer(ended, "below-ended")), ended),
            "checked against expired on");
        const KeyPair noAuthority = issue(root, {"no-authority", "/CN=plain", "basicConstraints=CA:FALSE"});
        row("issuer that is no CA",
            trusting(frontWith(issueForServer(noAuthority, "below-plain")), noAuthority), "not trusted");

        const KeyPair byUsage{
            writeFile("by-usage.crt",
                      mustRun("openssl", {"req", "-x509", "-config", "/dev/null", "-key", root.key, "-subj",
                                          "/CN=by-usage", "-addext", "keyUsage=keyCertSign"})
                          .toUtf8()),
            root.key};
        row("CA by its key usage alone", trusting(frontWith(issueForServer(byUsage, "below-usage")), byUsage),
            "lacks basicConstraints");
        row("name with a last dot", toCluster(m_cluster.cluster() + ", tls-server-name: api.internal.test."));
        for (const char *extension :
             {"extendedKeyUsage=serverAuth", "subjectAltName=DNS:other.test", "subjectAltName=DNS:127.0.0.1"})
            row(qPrintable(u"name only as the common name, with %1"_s.arg(extension)),
                trusting(frontWith(issue(root, {"common", "/CN=127.0.0.1", extension})), root),
                "subject alternative names");

        const QString folder = QFileInfo(writeFile("roots/any name", contentOf(root.certificate))).path();
        writeFile("roots/notes.txt", "no certificate");
        const QString file = "SSL_CERT_FILE=" + root.certificate;
        row("SSL_CERT_FILE", toCluster(withChain), works, {file});
        row("SSL_CERT_DIR", toCluster(withChain), works, {"SSL_CERT_DIR=/gone:" + folder});
        row("both, of which one is gone", toCluster(withChain), works,
            {"SSL_CERT_FILE=/gone", "SSL_CERT_DIR=" + folder});
        row("SSL_CERT_FILE beside a CA", trusting(withChain, m_cluster.authority()), "not trusted", {file});

        const QByteArray pem = contentOf(root.certificate);
        row("base64 tagged as binary",
            toCluster(withChain + "certificate-authority-data: !!binary " + pem.toBase64().toBase64()));
        row("PEM tagged as binary",
            toCluster(withChain + "certificate-authority-data: !!binary " + pem.toBase64()), "is not base64");
    }

    void addPlainHttpRows()
    {
        const auto with = [this](const QString &user) {
            return kubeconfig("server: '" + m_plainFront.url()->toString() + "/k8s/clusters/c-1'", user);
        };
        row("HTTP, deleted user", with({}).replace("user: \"test\"", "user: gone"));
        row("HTTP, gcp", with("auth-provider: {name: gcp}"));
        row("HTTP, missing token file", with("tokenFile: gone"));
        row("HTTP, old plugin", with(plugin("alpha", "v1alpha1", {})));
        row("HTTP, missing certificate file", with("client-certificate: gone, client-key: gone"),
            "does not exist");
        row("HTTP, token with a password", with(m_token + ", username: a, password: wrong-secret"),
            "keep one");
    }

    void addUserRows()
    {
        const QString admin = ControlPlane::tokenOf("admin");
        writeFile("token", ' ' + admin.toUtf8() + '\n');
        row("wrong token", asUser("token: wrong-secret"), "refused the token of the user \"test\"");
        row("token file over token", asUser("token: wrong-secret, tokenFile: token"));
        row("missing token file", asUser("tokenFile: gone"), "gone does not exist");
        row("missing token file beside a token", asUser("tokenFile: gone, " + m_token));
        row("token with a line break", asUser("token: \"" + admin + "\\n\""), "line break");
        row("token with a password", asUser(m_token + ", username: a, password: wrong-secret"), "keep one");
        row("oidc", asUser("auth-provider: {name: oidc, config: {idp-issuer-url: 'https://127.0.0.1:1', "
                           "client-id: a, id-token: " +
                           m_cluster.kubectl({"create", "token", "robot"}).trimmed() + "}}"));
        row("gcp", asUser("auth-provider: {name: gcp}"), "gke-gcloud-auth-plugin");
        row("azure", asUser("auth-provider: {name: azure}"), "kubelogin");

        const KeyPair pair = issue(m_cluster.authority(), {"plugin"});
        const QJsonObject token{{"token", admin}};
        row("exec v1beta1", asUser(plugin("beta", "v1beta1", token, "env: null, provideClusterInfo: true")));
        row("exec v1", asUser(plugin("v1", "v1", token, "interactiveMode: IfAvailable")));
        row("exec with a certificate",
            asUser(plugin("pair", "v1beta1",
                          {{"clientCertificateData", QString(contentOf(pair.certificate))},
                           {"clientKeyData", QString(contentOf(pair.key))}})));
        writeScript("bin/yaml", "printf 'apiVersion: client.authentication.k8s.io/v1beta1\\nkind: "
                                "ExecCredential\\nstatus:\\n  token: " +
                                    admin + "\\n  expirationTimestamp: 2099-01-01T00:00:00Z\\n'");
        row("exec that prints YAML",
            asUser("exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: bin/yaml}"));
        row("exec v1 without a mode", asUser(plugin("v1", "v1", token)), "interactiveMode");
        row("exec that needs a terminal", asUser(plugin("v1", "v1", token, "interactiveMode: Always")),
            "no terminal");
        row("exec v1alpha1", asUser(plugin("alpha", "v1alpha1", token)), "apiVersion");
        row("exec beside a token", asUser(plugin("empty", "v1beta1", {}) + ", " + m_token));
        row("exec beside a certificate", asUser(plugin("empty", "v1beta1", {}) + ", " + inData(pair)));
        row("exec beside a password",
            asUser(plugin("beta", "v1beta1", token) + ", username: a, password: wrong-secret"),
            "system:anonymous");
        row("exec with auth-provider",
            asUser(plugin("beta", "v1beta1", token) + ", auth-provider: {name: oidc}"), "keep one");
        row("exec not installed",
            asUser("exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: no-such-login, "
                   "installHint: Get it.}"),
            "Get it.");

        row("as nobody", asUser(m_token + ", as: dave"), "User \"dave\" cannot list");
        row("as groups", asUser(m_token + ", as: dave, as-uid: '7', as-groups: [first, 'system:masters', "
                                          "last], as-user-extra: {example.com/scope: [a, b]}"));
        row("extra that is not allowed",
            asUser("token: " + ControlPlane::tokenOf("alice") +
                   ", as: admin, as-user-extra: {example.com/scope: [a, b]}"),
            "\"b\" is forbidden");
        row("groups without as", asUser(m_token + ", as-groups: [a]"), "need \"as\"");
    }

    void addRouteRows()
    {
        const auto through = [this](const QString &proxy, const QString &server = "https://127.0.0.1:6443") {
            return toCluster(m_cluster.cluster(server) + ", proxy-url: '" + proxy + "'");
        };
        row("IPv6", toCluster(m_cluster.cluster("https://[::1]:6443")));
        row("no compression", toCluster(m_cluster.cluster() + ", disable-compression: true"));
        row("path prefix", toCluster(m_cluster.cluster(m_front.url()->toString() + "/k8s/clusters/c-1/")));
        row("plain HTTP", toCluster("server: '" + m_plainFront.url()->toString() + "/k8s/clusters/c-1'"));
        row("nothing listens", toCluster(m_cluster.cluster("https://127.0.0.1:1")), "Connection refused");
        row("HTTP proxy", through("http://127.0.0.1:3128", "https://localhost:6443"));
        row("HTTP proxy with a password", through("http://ann:proxy-secret@127.0.0.1:3129"));
        row("HTTP proxy, wrong password", through("http://ann:wrong-secret@127.0.0.1:3129"),
            "proxy 127.0.0.1:3129");
        row("SOCKS proxy", through("socks5://127.0.0.1:1080", "https://localhost:6443"));
        row("SOCKS proxy with a password", through("socks5://ann:p%40ss-secret@127.0.0.1:1081"));
        row("SOCKS proxy, wrong password", through("socks5://ann:wrong-secret@127.0.0.1:1081"),
            "proxy 127.0.0.1:1081");
        row("dead proxy, even for loopback", through("http://127.0.0.1:1"), "proxy 127.0.0.1:1");

        const QByteArray remote = toCluster(m_cluster.cluster("https://192.0.2.10:6443"));
        const QString deadProxy = "HTTPS_PROXY=http://127.0.0.1:1";
        row("HTTPS_PROXY", remote, works, {"https_proxy=ann:proxy-secret@127.0.0.1:3129"});
        row("dead HTTPS_PROXY", remote, "proxy 127.0.0.1:1", {deadProxy, "NO_PROXY=198.51.100.0/24"});
        row("NO_PROXY range", remote, works, {deadProxy, "NO_PROXY=example.test,192.0.2.0/24"});
        row("HTTPS_PROXY spares loopback", asUser(m_token), works, {deadProxy});
    }

    Keyring m_keyring;
    ControlPlane m_cluster;
    QString m_token = "token: " + ControlPlane::tokenOf("admin");
    KeyPair m_frontPair = issueForServer(m_cluster.authority(), "front");
    TestServer m_front{std::bind_front(&TestConnecting::forward, this), m_frontPair};
    HttpServer m_plainFront{std::bind_front(&TestConnecting::forward, this)};
    std::list<TestServer> m_fronts;
    Daemon m_http{"tinyproxy", {"-d", "-c", writeFile("open.conf", "Port 3128\nListen 127.0.0.1\n")}};
    Daemon m_httpWithPassword{
        "tinyproxy",
        {"-d", "-c", writeFile("closed.conf", "Port 3129\nListen 127.0.0.1\nBasicAuth ann proxy-secret\n")}};
    Daemon m_socks{"microsocks", {"-i", "127.0.0.1", "-p", "1080"}};
    Daemon m_socksWithPassword{"microsocks",
                               {"-i", "127.0.0.1", "-p", "1081", "-u", "ann", "-P", "p@ss-secret"}};

private slots:
    void initTestCase()
    {
        m_http.waitForPort(3128);
        m_httpWithPassword.waitForPort(3129);
        m_socks.waitForPort(1080);
        m_socksWithPassword.waitForPort(1081);
        m_cluster.create("v1", "Node", object("the-node"));
        m_cluster.kubectl({"create", "serviceaccount", "robot"});
        m_cluster.kubectl({"create", "clusterrolebinding", "robot", "--clusterrole=cluster-admin",
                           "--serviceaccount=default:robot"});
        m_cluster.create("rbac.authorization.k8s.io/v1", "ClusterRole",
                         object("pose", "rules: [{verbs: [impersonate], apiGroups: ['*'], resources: [users, "
                                        "userextras/example.com/scope], resourceNames: [admin, a]}]"));
        m_cluster.kubectl({"create", "clusterrolebinding", "pose", "--clusterrole=pose", "--user=alice"});
    }

    void agreesWithKubectl_data()
    {
        QTest::addColumn<QByteArray>("config");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<QStringList>("environment");
        addFileRows();
        addTlsRows();
        addTrustRows();
        addPlainHttpRows();
        addUserRows();
        addRouteRows();
    }

    void agreesWithKubectl()
    {
        QFETCH(QByteArray, config);
        QFETCH(QString, cause);
        QFETCH(QStringList, environment);
        const QString file = writeFile("config", config);
        const Outcome theirs = kubectlGetNodes(file, environment);
        const Outcome ours = runBatchscope({"report", "-o", "json", "--kubeconfig", file}, environment);

        QVERIFY2(theirs.out.contains("the-node") == cause.isEmpty(),
                 qPrintable("kubectl: " + theirs.out + theirs.err));
        // The one stated difference that depends on the build.
        if (QT_VERSION >= QT_VERSION_CHECK(6, 7, 0) && config.contains("scope: [a, b]"))
            cause = "Impersonating several groups or extra values needs";
        QVERIFY2((ours.cluster()["nodes"][0]["name"] == "the-node") == cause.isEmpty(), qPrintable(ours.err));
        VERIFY_CONTAINS(ours.err, cause);
        for (const QString &secret : {ControlPlane::tokenOf("admin"), u"-secret"_s, u"PRIVATE KEY"_s})
            QVERIFY(!(ours.out + ours.err).contains(secret));
    }

    void nothingIsSentToAServerThatIsNamedOnlyInTheCommonName()
    {
        std::atomic_int requests = 0;
        const TestServer server(
            [&](const httplib::Request &, httplib::Response &) { ++requests; },
            issue(m_cluster.authority(), {"stranger", "/CN=127.0.0.1", "extendedKeyUsage=serverAuth"}));
        const Followed followed(
            loadKubeconfig({{writeFile("config", toCluster(m_cluster.cluster(server.url()->toString())))}})
                .contexts.at(0));
        EVENTUALLY(followed->link.isDown());
        VERIFY_CONTAINS(followed->link.message, "subject alternative names");
        QCOMPARE(requests, 0);
    }

    void noTunnelIsOpenedToAServerThatIsNamedOnlyInTheCommonName()
    {
        std::atomic_int requests = 0;
        const TestServer server(
            [&](const httplib::Request &, httplib::Response &) { ++requests; },
            issue(m_cluster.authority(), {"stranger", "/CN=127.0.0.1", "extendedKeyUsage=serverAuth"}));
        ApiClient client(
            loadKubeconfig({{writeFile("config", toCluster(m_cluster.cluster(server.url()->toString())))}})
                .contexts.at(0),
            {}, systemNow);
        // A tunnel takes the credential that an earlier request has prepared.
        QString refusal;
        const auto first = client.send(
            {"/version"}, {[&](const Result<ApiResponse> &answer) { refusal = errorOf(answer); }});
        EVENTUALLY(!refusal.isEmpty());
        refusal.clear();
        const TunnelledGet tunnel(client, {"a", "pod", 8443, "/metrics", "token"},
                                  [&](const Result<QByteArray> &page) { refusal = errorOf(page); });
        EVENTUALLY(!refusal.isEmpty());
        VERIFY_CONTAINS(refusal, "subject alternative names");
        QCOMPARE(requests, 0);
    }

    void aShortKeyIsRefusedByName()
    {
        const KeyPair weak =
            issue(makeAuthority("above"), {"weak",
                                           "/CN=old-ca",
                                           "basicConstraints=critical,CA:TRUE",
                                           {"-algorithm", "RSA", "-pkeyopt", "rsa_keygen_bits:1024"}});
        const QString file = writeFile("config", toCluster(frontWith(issueForServer(weak, "below-weak")) +
                                                           "certificate-authority: " + weak.certificate));
        const Outcome outcome = runBatchscope({"report", "--kubeconfig", file});
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.err, "key of \"old-ca\" has only 1,024 bits");
    }

    void anImportOutlivesItsFilesAndServesKubectl()
    {
        const KeyPair pair = issue(m_cluster.authority(), {"imported"});
        const QByteArray keyLine = contentOf(pair.key).split('\n').at(1);
        const QByteArray keyData = contentOf(pair.key).toBase64();
        const QString ca = writeFile("imported-ca.crt", contentOf(m_cluster.authority().certificate));
        const QString file =
            writeFile("source.yaml",
                      kubeconfig("server: 'https://127.0.0.1:6443', certificate-authority: " + ca,
                                 u"client-certificate: %1, client-key: %2"_s.arg(pair.certificate, pair.key),
                                 "-prod:1"));
        const auto nodeSeenWith = [](const QStringList &arguments) {
            return runBatchscope(QStringList{"report", "-o", "json"} + arguments)
                .cluster()["nodes"][0]["name"]
                .toString();
        };
        QCOMPARE(runBatchscope({"contexts", "import", file}).status, 0);
        for (const QString &path : {pair.key, pair.certificate, ca})
            QVERIFY(QFile::remove(path));
        QCOMPARE(nodeSeenWith({"--kubeconfig", file}), "the-node");

        // As a shell does it, the source is emptied before the export starts.
        mustRun("sh", {"-c", R"("$0" contexts export -- -prod:1 >"$1")", programPath(), file});
        QVERIFY(!contentOf(file).contains("client-key"));
        VERIFY_CONTAINS(kubectlGetNodes(file).out, "the-node");
        QCOMPARE(nodeSeenWith({"--kubeconfig", file}), "the-node");
        QCOMPARE(nodeSeenWith({}), "the-node");
        QCOMPARE(runBatchscope({"contexts", "import", file, "--trust-exec"}).status, 0);
        VERIFY_CONTAINS(Keyring::lookup("-prod:1"), keyData);

        const QString redirected =
            writeFile("redirected.yaml", contentOf(file).replace("127.0.0.1", "localhost"));
        VERIFY_CONTAINS(kubectlGetNodes(redirected).err, "They are not sent");

        QVERIFY(QFile::remove(file));
        QCOMPARE(nodeSeenWith({"--context=-prod:1"}), "the-node");
        QCOMPARE(ourFilesContaining(keyLine) + ourFilesContaining(keyData), QStringList());
    }
};

BATCHSCOPE_TEST_MAIN(TestConnecting)
#include "tst_connecting.moc"
