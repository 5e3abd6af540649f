#include "models/support/limits.h"
#include "models/support/pageserver.h"
#include "tests/fixtures/serving.h"

#include <QTcpSocket>

#include <deque>

using namespace batchscope;
using namespace batchscope::test;

namespace {

PageServer::Page page()
{
    return {"/metrics", "text/plain", [] { return QByteArray("up 1\n"); }};
}

void send(QTcpSocket &client, const QUrl &url, const QByteArray &start)
{
    client.connectToHost(url.host(), url.port());
    client.waitForConnected();
    client.write(start);
    client.flush();
}

bool isClosed(const QTcpSocket &client)
{
    return client.state() == QAbstractSocket::UnconnectedState;
}

} // namespace

class TestPageServer : public QObject
{
    Q_OBJECT

private slots:
    void eachRequestGetsItsStatus_data()
    {
        QTest::addColumn<QByteArray>("request");
        QTest::addColumn<bool>("hasPage");
        QTest::newRow("200") << QByteArray("GET /metrics?a=b HTTP/1.1\r\nHost: x\r\n\r\n") << true;
        QTest::newRow("200 OK") << QByteArray("HEAD /metrics HTTP/1.0\n\n") << false;
        QTest::newRow("404") << QByteArray("GET / HTTP/1.1\r\n\r\n") << false;
        QTest::newRow("405") << QByteArray("POST /metrics HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n")
                             << false;
        QTest::newRow("400") << QByteArray("hello\r\n\r\n") << false;
        QTest::newRow("431") << QByteArray(limits::serveRequestBytes, 'x') << false;
    }

    void eachRequestGetsItsStatus()
    {
        QFETCH(QByteArray, request);
        PageServer server(page(), 1h);
        QTcpSocket client;
        send(client, *server.listen({}), request);
        EVENTUALLY(isClosed(client));
        const QByteArray answer = client.readAll();
        VERIFY_CONTAINS(answer, "HTTP/1.1 " + QByteArray(QTest::currentDataTag()));
        QTEST(answer.endsWith("\r\n\r\nup 1\n"), "hasPage");
    }

    void aClientThatDripsIsCutOff()
    {
        PageServer server(page(), 200ms);
        QTcpSocket client;
        send(client, *server.listen({}), "GET /metrics HTTP/1.1\r\nX: ");
        EVENTUALLY(isClosed(client) || client.write("x") < 0);
        QCOMPARE(client.readAll(), QByteArray());
    }

    void theOldestUnfinishedClientGivesWay()
    {
        PageServer server(page(), 1h);
        const QUrl url = *server.listen({});
        std::deque<QTcpSocket> slow(limits::serveConnections + 5);
        for (QTcpSocket &client : slow)
            send(client, url, "GET /met");
        QTcpSocket quick;
        send(quick, url, "GET /metrics HTTP/1.1\r\n\r\n");
        EVENTUALLY(isClosed(quick) && std::ranges::count_if(slow, isClosed) == 6);
        QVERIFY(quick.readAll().endsWith("up 1\n"));
        QVERIFY(isClosed(slow[5]) && !isClosed(slow[6]));
    }

    void serveEndsWhateverItsClientsDo()
    {
        Serving serving({"--demo"});
        EVENTUALLY(serving.valueOf("batchscope_source_up", {{"source", "server"}}) == 1);
        QTcpSocket client;
        send(client, QUrl(serving.url()), "GET /met");
        serving.daemon().askToStop();
        EVENTUALLY(client.write("x") < 0 || serving.daemon().exitStatus().has_value());
        EVENTUALLY(serving.daemon().exitStatus() == 0);
    }
};

BATCHSCOPE_TEST_MAIN(TestPageServer)
#include "tst_pageserver.moc"
