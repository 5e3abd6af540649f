#include "models/api/tunnel.h"

#include "models/api/failures.h"
#include "models/api/resource.h"
#include "models/api/trust.h"
#include "models/support/format.h"
#include "models/support/limits.h"
#include "models/support/platform/posix.h"

#include <QRegularExpression>
#include <QWebSocketHandshakeOptions>

namespace batchscope {
namespace {

constexpr char dataChannel = 0;
constexpr Duration patience = 10s;

/// Qt gives a refused handshake's status only in its text.
int handshakeStatus(const QString &text)
{
    static const QRegularExpression status(uR"(status code: (\d{3}))"_s);
    return status.match(text).captured(1).toInt();
}

Error handshakeFailure(const QString &text)
{
    const int code = handshakeStatus(text);
    Error error = code > 0 ? httpFailure(code, {}, {}) : Error{ErrorKind::Unavailable, plainLine(text)};
    error.message = tr("The port-forward failed. %1").arg(error.message);
    if (error.kind == ErrorKind::NotFound)
        error.kind = ErrorKind::Unavailable;
    return error;
}

} // namespace

TunnelledGet::TunnelledGet(ApiClient &client, Request request, Done done)
    : m_request(std::move(request)), m_done(std::move(done))
{
    m_timeout.setSingleShot(true);
    m_timeout.start(patience);
    m_timeout.callOnTimeout(this, [this] {
        logEnd(0, "timed out");
        finish(
            fail(ErrorKind::Unavailable, tr("The pod did not answer within %1.").arg(formatAge(patience))));
    });

    const QString pods = Resource{{}, u"pods"_s, u"v1"_s}.path(m_request.namespaceName);
    const Result<Handshake> handshake =
        client.handshakeFor({pods + u'/' + encodeSegment(m_request.pod) + u"/portforward"_s,
                             {{u"ports"_s, QString::number(m_request.port)}}});
    if (handshake)
        open(*handshake, client.context().cluster);
    else
        finish(fail(handshake.error()));
}

TunnelledGet::~TunnelledGet()
{
    logEnd(0, "cancelled");
    for (const QObject *socket : std::initializer_list<QObject *>{&m_socket, &m_tunnelEnd, &m_tls})
        socket->disconnect(this);
    m_socket.abort();
}

void TunnelledGet::open(const Handshake &handshake, const Cluster &cluster)
{
    connect(&m_socket, &QWebSocket::connected, this, &TunnelledGet::startTls);
    connect(&m_socket, &QWebSocket::binaryMessageReceived, this, &TunnelledGet::receive);
    // The end reaches the TLS socket after the last of the data.
    connect(&m_socket, &QWebSocket::disconnected, this, [this] { m_tunnelEnd.disconnectFromServer(); });
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    const auto failed = &QWebSocket::errorOccurred;
#else
    const auto failed = qOverload<QAbstractSocket::SocketError>(&QWebSocket::error);
#endif
    connect(&m_socket, failed, this, [this] {
        if (m_tls.isOpen())
            return;
        logEnd(handshakeStatus(m_socket.errorString()), "from the port-forward");
        finish(fail(handshakeFailure(m_socket.errorString())));
    });
    // QWebSocket ignores the name to verify, and would insist on the URL's.
    connect(&m_socket, &QWebSocket::sslErrors, this, [this, cluster](const QList<QSslError> &errors) {
        if (errors.size() == 1 && errors.first().error() == QSslError::HostNameMismatch &&
            isIssuedFor(errors.first().certificate(), cluster))
            m_socket.ignoreSslErrors();
    });

    QNetworkRequest request = handshake.request;
    QUrl url = request.url();
    url.setScheme(url.scheme() == u"https" ? u"wss"_s : u"ws"_s);
    request.setUrl(url);
    QWebSocketHandshakeOptions options;
    options.setSubprotocols({u"v4.channel.k8s.io"_s});
    m_socket.setMaxAllowedIncomingMessageSize(limits::objectBytes);
    m_socket.setSslConfiguration(handshake.tls);
    m_socket.setProxy(handshake.proxy);
    m_log.emplace("GET", url);
    m_socket.open(request, options);
    // Qt also accepts a common name. The request, with its credential, is sent only after this signal.
    if (cluster.insecure || url.scheme() != u"wss")
        return;
    auto *transport = m_socket.findChild<QSslSocket *>();
    if (!transport) {
        finish(fail(ErrorKind::Unavailable, tr("The server's name cannot be checked for a port-forward.")));
        m_socket.abort();
        return;
    }
    connect(transport, &QSslSocket::encrypted, this, [this, transport, cluster] {
        const QSslCertificate certificate = transport->peerCertificate();
        if (isIssuedFor(certificate, cluster))
            return;
        finish(fail(trustFailure({QSslError(QSslError::HostNameMismatch)}, {certificate}, cluster)));
        transport->abort();
    });
}

void TunnelledGet::logEnd(int status, const char *remark)
{
    if (m_log)
        m_log->note(status, remark);
    m_log.reset();
}

void TunnelledGet::startTls()
{
    const std::optional<std::pair<qintptr, qintptr>> pair = makeSocketPair();
    if (!pair || !m_tunnelEnd.setSocketDescriptor(pair->first) || !m_tls.setSocketDescriptor(pair->second)) {
        finish(fail(ErrorKind::Unavailable, tr("Cannot open a socket for the tunnel.")));
        return;
    }
    connect(&m_tunnelEnd, &QLocalSocket::readyRead, this,
            [this] { m_socket.sendBinaryMessage(dataChannel + m_tunnelEnd.readAll()); });
    connect(&m_tls, &QSslSocket::encrypted, this, [this] {
        // With HTTP/1.0 the answer is not chunked, and ends with the connection.
        m_tls.write("GET " + m_request.path.toUtf8() +
                    " HTTP/1.0\r\nHost: localhost\r\nAccept: text/plain\r\n" + "Authorization: Bearer " +
                    m_request.token.toUtf8() + "\r\n\r\n");
    });
    connect(&m_tls, &QSslSocket::readyRead, this, &TunnelledGet::readAnswer);
    connect(&m_tls, &QSslSocket::errorOccurred, this, &TunnelledGet::finishWithAnswer);
    m_tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    m_tls.startClientEncryption();
}

void TunnelledGet::receive(const QByteArray &message)
{
    if (message.isEmpty() || uchar(message.front()) >= m_prefixLeft.size())
        return;
    int &prefix = m_prefixLeft.at(uchar(message.front()));
    const QByteArray payload = message.mid(1 + prefix);
    prefix -= int(std::min<qsizetype>(prefix, message.size() - 1));
    if (message.front() == dataChannel)
        m_tunnelEnd.write(payload);
    else if (!payload.isEmpty() && m_answer.isEmpty())
        finish(fail(ErrorKind::Unavailable,
                    tr("The port-forward failed: %1").arg(plainLine(QString::fromUtf8(payload), 300))));
}

void TunnelledGet::readAnswer()
{
    m_answer += m_tls.readAll();
    if (m_answer.size() > limits::metricsPageBytes)
        finish(
            fail(tr("The page is larger than the limit of %1.").arg(formatBytes(limits::metricsPageBytes))));
}

void TunnelledGet::finishWithAnswer()
{
    constexpr int ok = 200;
    constexpr std::string_view blankLine = "\r\n\r\n";
    readAnswer();
    const qsizetype headEnd = m_answer.indexOf(blankLine.data());
    const int status = m_answer.left(32).split(' ').value(1).toInt();
    const QByteArray body = m_answer.mid(headEnd + qsizetype(blankLine.size()));
    logEnd(status, "from the pod");
    if (headEnd < 0 || status == 0) {
        finish(fail(ErrorKind::Unavailable,
                    tr("The pod gave no answer over TLS: %1.").arg(m_tls.errorString())));
    } else if (status != ok) {
        Error error = httpFailure(status, body.left(1024), {});
        const bool isRefusal = error.kind == ErrorKind::LoginRequired || error.kind == ErrorKind::Forbidden;
        error.message = (isRefusal ? tr("The pod refused the ServiceAccount's token. %1")
                                   : tr("The pod did not serve the page. %1"))
                            .arg(redacted(error.message, {m_request.token}));
        finish(fail(error));
    } else if (!body.isEmpty() && !body.endsWith('\n')) {
        finish(fail(ErrorKind::Unavailable, tr("The page was cut short.")));
    } else {
        finish(body);
    }
}

void TunnelledGet::finish(const Result<QByteArray> &outcome)
{
    logEnd(0, "abandoned");
    // Queued, since the receiver destroys the sockets that may be signalling now.
    if (m_done)
        QTimer::singleShot(0, this, [done = std::exchange(m_done, {}), outcome] { done(outcome); });
}

} // namespace batchscope
