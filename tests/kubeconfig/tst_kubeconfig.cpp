#include "models/kubeconfig/kubeconfig.h"
#include "models/kubeconfig/writer.h"
#include "models/support/limits.h"
#include "tests/fixtures/objects.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr auto server = "server: 'https://example.test'";
constexpr auto secret = "s3cr3t-value";

Kubeconfig load(const QByteArray &content)
{
    return loadKubeconfig({{writeFile("config", content)}, true});
}

} // namespace

class TestKubeconfig : public QObject
{
    Q_OBJECT

private slots:
    void readsLikeTheCleanFile_data()
    {
        const QByteArray clean = kubeconfig(server, "token: abc", "prød/a:b@c");
        const auto encoded = [&](QStringConverter::Encoding encoding) -> QByteArray {
            return QStringEncoder(encoding, QStringConverter::Flag::WriteBom)
                .encode(QString::fromUtf8(clean));
        };
        QTest::addColumn<QByteArray>("content");
        QTest::newRow("JSON") << toBytes(yaml(clean));
        QTest::newRow("JSON with tabs") << QJsonDocument(yaml(clean)).toJson().replace("    ", "\t");
        QTest::newRow("CRLF") << QByteArray(clean).replace("\n", "\r\n");
        QTest::newRow("byte-order mark") << encoded(QStringConverter::Utf8);
        QTest::newRow("UTF-16 LE") << encoded(QStringConverter::Utf16LE);
        QTest::newRow("UTF-16 BE") << encoded(QStringConverter::Utf16BE);
        QTest::newRow("no final newline") << clean.trimmed();
        QTest::newRow("comments and markers") << "# mine\n---\n" + clean + "---\n,\n";
        QTest::newRow("no kind") << QByteArray(clean).replace("kind: Config\n", "");
        QTest::newRow("unknown and null fields")
            << kubeconfig(server + u", later: [1], proxy-url: ~"_s, "token: abc, exec: null", "prød/a:b@c");
        QTest::newRow("repeated key") << kubeconfig(server, "token: old, token: abc", "prød/a:b@c");
        QTest::newRow("merge keys") << "x: &a {token: abc}\ny: &b {token: other}\n" +
                                           kubeconfig(server, "<<: [*a, *b]", "prød/a:b@c");
        QTest::newRow("trailing slash")
            << kubeconfig("server: 'https://example.test/'", "token: abc", "prød/a:b@c");
    }

    void readsLikeTheCleanFile()
    {
        QFETCH(QByteArray, content);
        const Kubeconfig config = load(content);
        for (const Error &problem : config.problems)
            QFAIL(qPrintable(problem.message));
        QCOMPARE(config.currentContext, "prød/a:b@c");
        QVERIFY(config.contexts == load(kubeconfig(server, "token: abc", "prød/a:b@c")).contexts);
        QCOMPARE(config.contexts.at(0).user.token, "abc");
        QCOMPARE(config.contexts.at(0).cluster.server, QUrl("https://example.test"));
    }

    void refusesTheFile_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char *name, const QByteArray &content, const char *cause) {
            QTest::newRow(name) << content << cause;
        };
        QByteArray bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
        for (int i = 1; i < 12; ++i)
            bomb += u"a%1: &a%1 [%2]\n"_s.arg(i).arg(u"*a%1, "_s.arg(i - 1).repeated(10)).toUtf8();

        row("not YAML", "users:\n- name: a\n user: [s3cr3t-value\n", "line 3");
        row("unclosed quote", "users:\n- user:\n    token: \"s3cr3t-value\nclusters: []\n",
            "line 3: a quote is never closed");
        row("only text", "s3cr3t-value", "must be a map");
        row("only a comma", ",", "line 1");
        row("another kind", "apiVersion: v1\nkind: Secret\n", "line 2: its kind is \"Secret\"");
        row("wrong type", "kind: Config\nusers: s3cr3t-value\n", "line 2: \"users\" must be a list");
        row("number for text", "users:\n- name: a\n  user: {token: 123456}\n",
            "line 3: \"token\" must be text");
        row("bad base64", "users: [{name: a, user: {client-key-data: s3cr3t-value!}}]", "is not base64");
        row("repeated name", "users:\n- {name: a, user: {token: s3cr3t-value}}\n- {name: a}\n",
            "line 3: the name \"a\" is repeated");
        row("binary", QByteArray("\x89PNG\0\1", 6), "not UTF-8");
        row("alias in itself", "a: &a [*a]\n", "contains itself");
        row("alias bomb", bomb, "limit of 500000 values");
        row("too deep", "a: " + QByteArray(5000, '[') + QByteArray(5000, ']'), "limit of 100 levels");
        row("too many values", QByteArray(2 * limits::mebibyte, '['), "limit of 500000 values");
        row("too large", QByteArray(limits::kubeconfigBytes + 1, '#'), "limit of 16 MiB");
    }

    void refusesTheFile()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        const Kubeconfig config = load(content);
        QCOMPARE(config.problems.size(), 1U);
        VERIFY_CONTAINS(config.problems[0].message, cause);
        VERIFY_CONTAINS(config.problems[0].message, pathInHome("config"));
        QVERIFY(!config.problems[0].message.contains(secret));
    }

    void refusesAnEndlessFile()
    {
        VERIFY_CONTAINS(loadKubeconfig({{"/dev/zero"}}).problems.at(0).message, "limit");
    }

    void acceptsAnEmptyFile()
    {
        for (const char *content : {"", "# nothing\n", "users: null\nclusters: []\n"}) {
            QVERIFY(load(content).problems.empty());
            QVERIFY(load(content).contexts.empty());
        }
    }

    void acceptsThousandsOfContexts()
    {
        QByteArray content = "clusters: [{name: c, cluster: {server: 'https://example.test'}}]\ncontexts:\n";
        for (int i = 0; i < 5000; ++i)
            content += "- name: c" + QByteArray::number(i) + "\n  context:\n    cluster: c\n";
        QCOMPARE(load(content).contexts.size(), 5000U);
    }

    void aBrokenContextSpoilsOnlyItself()
    {
        const Kubeconfig config = load(
            kubeconfig(server).replace("contexts: [", "contexts: [{name: a, context: {cluster: gone}}, "
                                                      "{name: b, context: {cluster: test, user: left}}, "));
        VERIFY_CONTAINS(config.find("a")->problem()->message, "cluster \"gone\"");
        VERIFY_CONTAINS(config.find("b")->problem()->message, "user \"left\"");
        QVERIFY(!config.find("test")->problem());
    }

    void theFirstFileToDefineANameWinsWhole()
    {
        const QString first = writeFile("first", "users: [{name: test, user: {token: first}}]");
        const QString second = writeFile("second", kubeconfig(server, "token: second, as: root"));
        const QString third = writeFile("third", kubeconfig(server, {}, "later"));
        qputenv("KUBECONFIG", QStringList{first, "/missing", "", writeFile("bad", "["), second, first, third}
                                  .join(':')
                                  .toUtf8());
        const Kubeconfig config = loadKubeconfig(KubeconfigPaths::choose({}));
        qunsetenv("KUBECONFIG");

        QCOMPARE(config.currentContext, "test");
        QCOMPARE(config.contexts.size(), 2U);
        QCOMPARE(config.find("test")->user.token, "first");
        QCOMPARE(config.find("test")->impersonation.user, QString());
        QCOMPARE(config.problems.size(), 1U);
        QCOMPARE(KubeconfigPaths::choose({}).files, QStringList{pathInHome(".kube/config")});
        VERIFY_CONTAINS(loadKubeconfig(KubeconfigPaths::choose("/missing")).problems.at(0).message,
                        "/missing does not exist");
    }

    void pathsStartAtTheFileOrItsLink()
    {
        const QString exec = "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: ./bin/login}";
        writeFile("linked/~/token", " beside-the-link\n");
        QVERIFY(QFile::link(
            writeFile("real/config", kubeconfig(server, "tokenFile: ~/token, token: inline, " + exec)),
            pathInHome("linked/config")));
        const User user = loadKubeconfig({{pathInHome("linked/config")}}).contexts.at(0).user;
        QCOMPARE(user.token, "beside-the-link");
        QCOMPARE(user.exec->command, pathInHome("linked/bin/login"));
        QVERIFY(!user.usesPlugin());
    }

    void whatIsWrittenReadsBack()
    {
        const Context context =
            load(
                kubeconfig(
                    "server: 'https://[::1]:6443/k8s/c%201', tls-server-name: 'no', proxy-url: "
                    "'socks5://u:p%40@h:1', disable-compression: yes,"
                    "extensions: [{name: client.authentication.k8s.io/exec, extension: {a: [1, true, '2']}}]",
                    "as: '123', as-groups: [a, b], as-user-extra: {k: [v]}, exec: {apiVersion: "
                    "client.authentication.k8s.io/v1,"
                    "interactiveMode: Never, command: login, args: [\"a\\nb\"], env: [{name: A, value: "
                    "'on'}]}",
                    "no", "namespace: team"))
                .contexts.at(0);
        QVERIFY(!context.problem());
        QVERIFY(load(toKubeconfig({context}, context.name)).contexts.at(0) == context);
    }

    void aCommandIsShownWithoutItsSecrets()
    {
        const ExecPlugin plugin{
            .command = "login",
            .args = {"get-token", "--oidc-client-secret=s3cr3t", "--password", "hunter2", "a b"},
            .env = {{"AWS_PROFILE", "prod"}, {"AWS_SECRET_ACCESS_KEY", "abcdef"}}};
        QCOMPARE(plugin.commandLine(), "AWS_PROFILE=… AWS_SECRET_ACCESS_KEY=… login get-token "
                                       "--oidc-client-secret=… --password … 'a b'");
    }
};

BATCHSCOPE_TEST_MAIN(TestKubeconfig)
#include "tst_kubeconfig.moc"
