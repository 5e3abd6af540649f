#include "models/support/pageserver.h"

#include "models/support/limits.h"

#include <QHostInfo>
#include <QTcpSocket>
#include <QTimer>

namespace batchscope {
namespace {

QByteArray head(const QByteArray &status, qsizetype length = 0, const QByteArray &type = "text/plain")
{
    return "HTTP/1.1 " + status + "\r\nContent-Type: " + type +
           "\r\nContent-Length: " + QByteArray::number(length) + "\r\nConnection: close\r\n\r\n";
}

} // namespace

/// The state of one connection. The connection's socket owns this object.
struct PageServer::Client : QObject {
    explicit Client(QTcpSocket *connection) : QObject(connection), socket(connection) {}

    QTcpSocket *socket;
    QTimer deadline;
    QByteArray request;
    bool isAnswered = false;
};

PageServer::PageServer(Page page, Duration requestTime) : m_page(std::move(page)), m_requestTime(requestTime)
{
    connect(&m_listener, &QTcpServer::pendingConnectionAvailable, this, &PageServer::accept);
}

PageServer::~PageServer()
{
    while (!m_clients.empty())
        drop(*m_clients.front());
}

Result<QUrl> PageServer::listen(const ListenAddress &address)
{
    const auto failed = [&](const QString &cause) {
        return fail(
            ErrorKind::Unavailable,
            tr("Cannot listen on %1, port %2: %3.").arg(address.host, QString::number(address.port), cause));
    };
    QHostAddress host(address.host);
    if (host.isNull())
        host = QHostInfo::fromName(address.host).addresses().value(0);
    if (host.isNull())
        return failed(tr("there is no such host"));
    // Qt's backlog of 50 would make a burst of clients wait for a second.
    constexpr int backlog = 1024;
    m_listener.setListenBacklogSize(backlog);
    if (!m_listener.listen(host, address.port))
        return failed(m_listener.errorString());
    QUrl url;
    url.setScheme(u"http"_s);
    url.setHost(address.host);
    url.setPort(m_listener.serverPort());
    url.setPath(QString::fromLatin1(m_page.path));
    return url;
}

void PageServer::accept()
{
    while (QTcpSocket *socket = m_listener.nextPendingConnection()) {
        if (m_clients.size() >= limits::serveConnections) {
            const auto stillAsking = std::ranges::find(m_clients, false, &Client::isAnswered);
            drop(stillAsking == m_clients.end() ? *m_clients.front() : **stillAsking);
        }
        Client *client = m_clients.emplace_back(new Client(socket));
        socket->setReadBufferSize(limits::serveRequestBytes);
        connect(socket, &QTcpSocket::readyRead, client, [this, client] { read(*client); });
        connect(socket, &QTcpSocket::disconnected, client, [this, client] { drop(*client); });
        client->deadline.callOnTimeout(client, [this, client] { drop(*client); });
        client->deadline.start(m_requestTime);
        // Answer a request that has already arrived. In a burst, its connection could otherwise be dropped as
        // the oldest before it was read.
        socket->waitForReadyRead(0);
    }
}

void PageServer::read(Client &client)
{
    if (client.isAnswered)
        return;
    client.request += client.socket->read(limits::serveRequestBytes - client.request.size());
    const bool isWhole = client.request.contains("\n\r\n") || client.request.contains("\n\n");
    if (!isWhole && client.request.size() < limits::serveRequestBytes)
        return;
    client.isAnswered = true;
    client.socket->write(isWhole ? answerTo(client.request.first(client.request.indexOf('\n')))
                                 : head("431 Request Header Fields Too Large"));
    client.deadline.start(3 * m_requestTime);
    client.socket->disconnectFromHost();
}

QByteArray PageServer::answerTo(const QByteArray &requestLine) const
{
    const QByteArrayList words = requestLine.trimmed().split(' ');
    if (words.size() != 3 || !words[2].startsWith("HTTP/1."))
        return head("400 Bad Request");
    if (words[0] != "GET" && words[0] != "HEAD")
        return head("405 Method Not Allowed");
    if (words[1].split('?').first() != m_page.path)
        return head("404 Not Found");
    const QByteArray body = m_page.render();
    return head("200 OK", body.size(), m_page.contentType) + (words[0] == "GET" ? body : QByteArray());
}

void PageServer::drop(Client &client)
{
    m_clients.remove(&client);
    client.deadline.stop();
    client.socket->disconnect(&client);
    client.socket->abort();
    client.socket->deleteLater();
}

} // namespace batchscope
