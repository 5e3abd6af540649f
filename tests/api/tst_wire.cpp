#include "models/api/jsoncodec.h"
#include "models/api/proxy.h"
#include "models/cluster/decoders.h"
#include "models/support/limits.h"
#include "tests/fixtures/testing.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

template <typename Decoder>
Result<void> feedInPieces(Decoder &decoder, const QByteArray &bytes, qsizetype size)
{
    for (qsizetype start = 0; start < bytes.size(); start += size) {
        if (Result<void> fed = decoder.feed(viewOf(bytes.mid(start, size))); !fed)
            return fed;
    }
    return {};
}

} // namespace

class TestWire : public QObject
{
    Q_OBJECT

private slots:
    void aListIsCutAtItsItemsWhereverTheChunksEnd()
    {
        const QByteArray list =
            " {\"note\": \"\\\"items\\\": [\", \"other\": [{\"n\": \"no\"}], \"items\" : [\n"
            "            {\"n\": \"a\\\\\", \"items\": [{\"n\": \"inner\"}]}, {\"n\": \"é]},{\\\"\"} , 7, "
            "{\"n\": bad}, {\"n\": \"z\"}\n"
            "        ], \"metadata\": {\"resourceVersion\": \"9\", \"continue\": \"more\"}}";
        for (qsizetype size = 1; size <= list.size(); ++size) {
            QStringList names;
            JsonListDecoder decoder([&](const JsonValue &item) { names.append(item["n"].string()); });
            QVERIFY(feedInPieces(decoder, list, size));
            QCOMPARE(names, (QStringList{"a\\", "é]},{\"", "", "", "z"}));
            QCOMPARE(decoder.finish()->resourceVersion, "9");
            QCOMPARE(decoder.finish()->continueToken, "more");
        }
    }

    void onlyAWholeListIsOne_data()
    {
        QTest::addColumn<bool>("valid");
        QTest::newRow(R"({"items": []})") << true;
        QTest::newRow(R"({"items": null})") << true;
        QTest::newRow(R"({"items": [{"a": 1}, {"a")") << false;
        QTest::newRow(R"({"items": "x"})") << false;
        QTest::newRow(R"({"kind": "Status"})") << false;
        QTest::newRow("<html>Sign in</html>") << false;
    }

    void onlyAWholeListIsOne()
    {
        JsonListDecoder decoder([](const JsonValue &) {});
        QVERIFY(decoder.feed(QTest::currentDataTag()));
        QTEST(decoder.finish().has_value(), "valid");
    }

    void aWatchIsCutAtItsLinesWhereverTheChunksEnd()
    {
        const QByteArray stream = R"({"type": "ADDED", "object": {"n": "日本"}}

{"type": "DELETED", "object": {"n": "b"}}
{"type": "ERROR", "object": {"kind": "Status", "code": 410, "message": "too old"}}
)";
        for (qsizetype size = 1; size <= stream.size(); ++size) {
            QStringList events;
            JsonWatchDecoder decoder([&](EventType type, const JsonValue &object) {
                events.append((type == EventType::Deleted ? '-' : '+') + object["n"].string());
            });
            QCOMPARE(feedInPieces(decoder, stream, size).error().kind, ErrorKind::Expired);
            QCOMPARE(events, (QStringList{"+日本", "-b"}));
        }
    }

    void anObjectOrLinePastTheLimitIsRefused()
    {
        const QByteArray huge = "{\"items\": [{\"a\": \"" + QByteArray(limits::objectBytes, 'x');
        JsonListDecoder list([](const JsonValue &) {});
        JsonWatchDecoder watch([](EventType, const JsonValue &) {});
        VERIFY_CONTAINS(errorOf(feedInPieces(list, huge, limits::mebibyte)), "limit of 16 MiB");
        VERIFY_CONTAINS(errorOf(feedInPieces(watch, huge, limits::mebibyte)), "limit of 16 MiB");
    }

    void noProxy_data()
    {
        QTest::addColumn<QString>("server");
        QTest::addColumn<QString>("exceptions");
        QTest::addColumn<bool>("proxied");
        const auto row = [](const char *server, const char *exceptions, bool proxied) {
            QTest::addRow("%s with %s", server, exceptions) << server << exceptions << proxied;
        };
        row("https://api.corp.test", "", true);
        row("http://api.corp.test", "", false);
        row("https://localhost", "", false);
        row("https://127.0.0.2", "", false);
        row("https://[::1]", "", false);
        row("https://api.corp.test", "*", false);
        row("https://api.corp.test", "other.test, CORP.test", false);
        row("https://corp.test", "corp.test", false);
        row("https://corp.test", ".corp.test", true);
        row("https://api.corp.test", "*.corp.test", false);
        row("https://notcorp.test", "corp.test", true);
        row("https://api.corp.test", "corp.test:443", false);
        row("https://api.corp.test:6443", "corp.test:443", true);
        row("https://192.0.2.10", "192.0.2.0/24", false);
        row("https://192.0.2.10", "198.51.100.0/24,2.10", true);
        row("https://[2001:db8::1]", "2001:db8::/32", false);
        row("https://[2001:db8::1]:6443", "[2001:db8::1]:6443", false);
    }

    void noProxy()
    {
        QFETCH(QString, server);
        QFETCH(QString, exceptions);
        QProcessEnvironment environment;
        environment.insert("https_proxy", "proxy.test:3128");
        environment.insert("NO_PROXY", exceptions);
        QTEST(chooseProxy({QUrl(server)}, environment)->hostName() == "proxy.test", "proxied");
    }

    void aProxyOverTlsIsRefusedWithoutItsPassword()
    {
        const QString error = errorOf(chooseProxy(
            {.server = QUrl("https://a.test"), .proxy = QUrl("https://u:s3cr3t@proxy.test")}, {}));
        VERIFY_CONTAINS(error, "https, which is not supported");
        QVERIFY(!error.contains("s3cr3t"));
    }
};

BATCHSCOPE_TEST_MAIN(TestWire)
#include "tst_wire.moc"
